extends Node3D
## A pile on the ground, with a beam if the player may take it.

const Props := preload("../props.gd")

## The name of the only player who may, or "". The scene's synchronizer sets it.
var reserved_for := "":
	set(value):
		reserved_for = value
		_pile.get_node(^"Beam").visible = is_for_player()

var _pile := Props.pile()


func _init() -> void:
	add_child(_pile)


func is_for_player() -> bool:
	return reserved_for in ["", Waystone.character]
