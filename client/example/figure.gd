extends Node3D
## A person built from primitives: 1.8 m tall, facing -Z, with the feet at the
## origin. In an entity's scene it walks when that moves.
##
## To use a model of your own, replace figure.tscn with a scene whose script has
## [member look], [member fallen], [method hold] and [method swing].

const Entity := preload("res://addons/waystone/entity.gd")
const Palette := preload("palette.gd")

const _RADIANS_A_METRE := 2.1
const _SWING_SECONDS := 0.4
const _FALL_SECONDS := 0.35

## Picks the colours.
var look := 0:
	set(value):
		look = value
		if is_node_ready():
			_paint()
var fallen := false

var _held: Node3D
var _phase := 0.0
var _pace := 0.0 # 0 standing, 1 walking, more when sprinting
var _leap := 0.0
var _fall := 0.0
var _swing := 1.0 # how much of the swing is done
var _breath := randf() * TAU

@onready var _body: Node3D = %Body
@onready var _left_arm: Node3D = %LeftArm
@onready var _right_arm: Node3D = %RightArm
@onready var _left_leg: Node3D = %LeftLeg
@onready var _right_leg: Node3D = %RightLeg


func _ready() -> void:
	_paint()
	_fall = float(fallen)


func _process(delta: float) -> void:
	var entity := Entity.of(self)
	var speed := Vector2(entity.velocity.x, entity.velocity.z).length() if entity else 0.0
	_phase += speed * delta * _RADIANS_A_METRE
	_breath += delta * 1.8
	_pace = move_toward(_pace, minf(speed / 5.0, 1.3), delta * 6.0)
	_leap = move_toward(_leap, float(entity != null and entity.airborne), delta * 8.0)
	_fall = move_toward(_fall, float(fallen), delta / _FALL_SECONDS)
	_swing = minf(_swing + delta / _SWING_SECONDS, 1.0)

	var stride := lerpf(sin(_phase) * 0.75 * _pace, 0.6, _leap)
	_left_leg.rotation.x = stride
	_right_leg.rotation.x = -stride
	var spread := 0.1 + 0.02 * sin(_breath) + 0.6 * maxf(_leap, _fall)
	_left_arm.rotation = Vector3(-stride, 0.0, -spread)
	var carry := 0.55 + stride * 0.3 if _held else stride
	# The arm goes up quickly and comes down through the target.
	_right_arm.rotation = Vector3(lerpf(carry, 2.7, sin(PI * sqrt(_swing))), 0.0, spread)

	var lying := _fall * _fall
	_body.rotation.x = lerpf(-0.1 * _pace, PI / 2.0, lying)
	_body.position.y = 0.2 * lying + 0.05 * _pace * (absf(cos(_phase)) - 0.6)


## Puts [param item] in the right hand, with its grip at its origin and its blade
## along +Y, and frees what was there. Null empties the hand.
func hold(item: Node3D) -> void:
	if _held:
		_held.queue_free()
	_held = item
	if item:
		%Grip.add_child(item)


func swing() -> void:
	_swing = 0.0


func _paint() -> void:
	%Torso.material_override.albedo_color = Palette.tunic(look)
	%Head.material_override.albedo_color = Palette.skin(look)
	%Hair.material_override.albedo_color = Palette.hair(look)
