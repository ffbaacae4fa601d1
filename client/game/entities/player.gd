extends Node3D
## Another player. The scene's synchronizer sets the properties.

const Items := preload("../items.gd")
const Props := preload("../props.gd")

## The share that is left.
var health := 1.0:
	set(value):
		health = value
		$Figure.fallen = health == 0.0
## The id of the weapon in hand.
var held := "":
	set(value):
		held = value
		$Figure.hold(Props.weapon(Items.find(held)) if held else null)
