extends Node3D
## The player's own right arm in first person. It shows only while it holds something
## or swings.

const Palette := preload("../palette.gd")

@export_range(0.05, 2.0, 0.01, "suffix:s") var swing_time := 0.35

var look := 0:
	set(value):
		look = value
		%Fist.material_override.albedo_color = Palette.skin(look)
		%Sleeve.material_override.albedo_color = Palette.tunic(look)
var is_in_view := false

var _held: Node3D
var _swing := 1.0
var _phase := 0.0

@onready var _rest := position


func _process(delta: float) -> void:
	_swing = minf(_swing + delta / swing_time, 1.0)
	_phase += Waystone.player.velocity.length() * delta
	visible = is_in_view and (_held != null or _swing < 1.0)
	var strike := sin(PI * sqrt(_swing))
	var bob := Vector3(sin(_phase), absf(cos(_phase)), 0.0) * 0.012
	position = _rest + bob + Vector3(-0.26, 0.14, -0.2) * strike
	rotation = Vector3(lerpf(0.3, -0.3, strike), 0.2 + 0.3 * strike, 0.1 + 0.9 * strike)


## As a figure's hold().
func hold(item: Node3D) -> void:
	if _held:
		_held.queue_free()
	_held = item
	if item:
		item.rotation.x = -0.7
		item.scale *= 0.7
		add_child(item)


func swing() -> void:
	_swing = 0.0
