extends Node3D
## Swings a door's leaf when the door above it opens or closes.

const Door := preload("res://addons/waystone/nodes/door_3d.gd")

const OPEN_ANGLE := deg_to_rad(100.0)
const SECONDS := 0.35

var _swing: Tween

@onready var _door: Door = get_parent()


func _ready() -> void:
	rotation.y = OPEN_ANGLE if _door.open else 0.0
	_door.toggled.connect(_on_toggled)


func _on_toggled(open: bool) -> void:
	if _swing:
		_swing.kill()
	_swing = create_tween().set_trans(Tween.TRANS_SINE)
	_swing.tween_property(self, "rotation:y", OPEN_ANGLE if open else 0.0, SECONDS)
