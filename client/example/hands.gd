extends Node3D
## The player's own right arm, seen from the camera. It shows only while it holds
## something or swings.

const Palette := preload("palette.gd")

const _REST := Vector3(0.36, -0.36, -0.62)
const _SWING_SECONDS := 0.35

var look := 0:
	set(value):
		look = value
		_skin.albedo_color = Palette.skin(look)
		_sleeve.albedo_color = Palette.tunic(look)

var _skin := StandardMaterial3D.new()
var _sleeve := StandardMaterial3D.new()
var _held: Node3D
var _swing := 1.0
var _phase := 0.0


func _init() -> void:
	_add_part(0.06, 0.14, _skin, Vector3.ZERO)
	_add_part(0.062, 0.6, _sleeve, Vector3(0.0, 0.0, 0.33))


func _process(delta: float) -> void:
	_swing = minf(_swing + delta / _SWING_SECONDS, 1.0)
	_phase += Waystone.player.velocity.length() * delta
	visible = _held != null or _swing < 1.0
	var strike := sin(PI * sqrt(_swing))
	var bob := Vector3(sin(_phase), absf(cos(_phase)), 0.0) * 0.012
	position = _REST + bob + Vector3(-0.26, 0.14, -0.2) * strike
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


func _add_part(radius: float, length: float, material: Material, at: Vector3) -> void:
	var capsule := CapsuleMesh.new()
	capsule.radius = radius
	capsule.height = length
	capsule.radial_segments = 10
	capsule.material = material
	var part := MeshInstance3D.new()
	part.mesh = capsule
	part.position = at
	part.rotation.x = PI / 2.0
	part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(part)
