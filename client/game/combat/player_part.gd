extends Node
## Shows a player's wounds, death and swings.

## The share that is left.
var health := 1.0:
	set(value):
		health = value
		get_parent().plate.health = health
		get_parent().fallen = health == 0.0


# The player's own has been shown already, when the button was pressed.
func swing() -> void:
	if not get_parent().is_own:
		get_parent().figure.swing()


func flinch() -> void:
	get_parent().figure.flinch()
