extends Node3D
## The player's own right arm in first person. It shows only while it holds something,
## swings or casts.

const Figure := preload("../figure/figure.gd")
const Palette := preload("../figure/palette.gd")

@export_range(0.05, 2.0, 0.01, "suffix:s") var swing_time := 0.35

var is_in_view := false

var _figure: Figure
var _held: Node3D
var _swing := 1.0 # how much of the swing is done
var _is_thrust := false
var _raised := 0.0
var _phase := 0.0

@onready var _rest := position


func _process(delta: float) -> void:
	_swing = minf(_swing + delta / swing_time, 1.0)
	_raised = move_toward(_raised, float(is_instance_valid(_figure) and _figure.casting), delta * 6.0)
	_phase += (Waystone.player.velocity.length() + 7.0 * _raised) * delta
	visible = is_in_view and (_held != null or _swing < 1.0 or _raised > 0.0)
	var strike := sin(PI * sqrt(_swing))
	var cut := 0.0 if _is_thrust else strike
	var bob := Vector3(sin(_phase), absf(cos(_phase)), 0.0) * 0.012
	position = _rest + bob + Vector3(-0.26, 0.14, -0.2) * strike + Vector3(-0.08, 0.12, 0.04) * _raised
	rotation = Vector3(lerpf(0.3, -0.3, cut) + 0.3 * _raised, 0.2 + 0.3 * cut, 0.1 + 0.9 * cut)


## From now on it has the colours and the weapon of [param figure], and acts when that does.
func follow(figure: Figure) -> void:
	_figure = figure
	figure.outfit.changed.connect(_dress.bind(figure))
	figure.acted.connect(_on_acted)
	_dress(figure)


func _dress(figure: Figure) -> void:
	Palette.dye($Arm, figure.outfit.colours())
	if _held:
		_held.free()
	_held = figure.outfit.make_piece("weapon")
	if _held:
		$Grip.add_child(_held)
	for part: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _on_acted(action: String) -> void:
	_swing = 0.0
	_is_thrust = action == "release"
