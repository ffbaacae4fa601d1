extends Node3D
## A pile on the ground, with a beam if the player may take it.

## The name of the only player who may, or "". The scene's synchronizer sets it.
var reserved_for := "":
	set(value):
		reserved_for = value
		$Beam.visible = is_for_player()


func is_for_player() -> bool:
	return reserved_for in ["", Waystone.character]
