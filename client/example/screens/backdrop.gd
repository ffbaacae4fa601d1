extends Node3D
## What is behind the screens. It needs no server, since there may be none yet.

## How far the camera swings to either side.
@export_range(0.0, 180.0, 1.0, "radians_as_degrees") var sway := 0.1
@export_range(1.0, 600.0, 1.0, "suffix:s") var sway_time := 70.0

var _time := 0.0

@onready var _middle: float = %Pivot.rotation.y


# A placeholder lets the level leave Godot's cache, so that a new bake of it is read afresh.
func _ready() -> void:
	($Village as InstancePlaceholder).create_instance(true)


func _process(delta: float) -> void:
	_time += delta
	%Pivot.rotation.y = _middle + sway * sin(TAU * _time / sway_time)
