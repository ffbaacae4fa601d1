extends Node3D
## A monster built from primitives, facing -Z. In an entity's scene it walks
## when that moves. The shapes are "boar", "wolf" and "golem"; any other is a boar.

const Entity := preload("res://addons/waystone/entity.gd")
const Props := preload("../props.gd")

# The server lands the blow 0.45 s after the swing starts.
const _SWING_SECONDS := 0.55
const _FALL_SECONDS := 0.35
const _EMBER := Color("ff8a30")

var fallen := false
## Of its top, in metres.
var height := 0.0

var _body := Node3D.new()
var _hide: StandardMaterial3D
var _colour: Color
var _legs: Array[Node3D] = []
var _arms: Array[Node3D] = []
var _phase := 0.0
var _pace := 0.0
var _fall := 0.0
var _swing := 1.0 # how much of the swing is done
var _flinch := 0.0


func _init(shape: String, colour: Color, size: float) -> void:
	_colour = colour
	_hide = Props.paint(colour)
	scale = Vector3.ONE * size
	add_child(_body)
	match shape:
		"wolf":
			_build_wolf()
		"golem":
			_build_golem()
		_:
			_build_boar()
	height *= size


func _process(delta: float) -> void:
	var entity := Entity.of(self)
	var speed := Vector2(entity.velocity.x, entity.velocity.z).length() if entity else 0.0
	_phase += speed * delta * 5.0 / scale.y
	_pace = move_toward(_pace, minf(speed / 1.5, 1.0), delta * 6.0)
	_fall = move_toward(_fall, float(fallen), delta / _FALL_SECONDS)
	_swing = minf(_swing + delta / _SWING_SECONDS, 1.0)
	_flinch = move_toward(_flinch, 0.0, delta * 5.0)
	_hide.albedo_color = _colour.lerp(Color("ff5040"), _flinch)

	for i: int in _legs.size():
		_legs[i].rotation.x = sin(_phase) * 0.6 * _pace * (1.0 if i in [0, 3] else -1.0)
	# It draws back slowly, so that the blow can be seen coming, and then lunges.
	var drawn := smoothstep(0.0, 0.55, _swing) - smoothstep(0.55, 0.75, _swing)
	var lunge := smoothstep(0.55, 0.75, _swing) - smoothstep(0.75, 1.0, _swing)
	for arm: Node3D in _arms:
		arm.rotation.x = 2.6 * drawn + 0.9 * lunge
	_body.rotation = Vector3(0.25 * drawn - 0.15 * lunge, 0.0, _fall * _fall * PI / 2.0)
	_body.position = Vector3(0.4 * _fall, 0.22 * _fall, 0.12 * drawn - 0.35 * lunge)


func swing() -> void:
	_swing = 0.0


func flinch() -> void:
	_flinch = 1.0


func _build_boar() -> void:
	height = 0.85
	var dark := Props.paint(_colour.darkened(0.45))
	var ivory := Props.paint(Color("f0e8d0"))
	Props.ball(_body, _hide, Vector3(0.0, 0.48, 0.08), Vector3(0.56, 0.56, 1.0))
	Props.ball(_body, dark, Vector3(0.0, 0.68, -0.02), Vector3(0.14, 0.28, 0.75))
	Props.ball(_body, _hide, Vector3(0.0, 0.47, -0.45), Vector3(0.42, 0.42, 0.5))
	Props.ball(_body, Props.paint(Color("c08878")), Vector3(0.0, 0.4, -0.7), Vector3(0.19, 0.16, 0.16))
	for side: float in [-1.0, 1.0]:
		Props.cone(_body, ivory, Vector3(0.13 * side, 0.44, -0.66), Vector3(0.05, 0.2, 0.05)).rotation = Vector3(-0.4, 0.0, -0.4 * side)
		Props.cone(_body, dark, Vector3(0.14 * side, 0.7, -0.38), Vector3(0.13, 0.17, 0.06)).rotation.z = -0.5 * side
		Props.ball(_body, Props.paint(Color.BLACK), Vector3(0.11 * side, 0.55, -0.62), Vector3.ONE * 0.05)
		for end: float in [-0.22, 0.36]:
			_legs.append(_limb(dark, Vector3(0.16 * side, 0.32, end), Vector3(0.1, 0.32, 0.11)))


func _build_wolf() -> void:
	height = 1.0
	var pale := Props.paint(_colour.lightened(0.3))
	Props.ball(_body, _hide, Vector3(0.0, 0.56, 0.12), Vector3(0.3, 0.32, 0.85))
	Props.ball(_body, pale, Vector3(0.0, 0.6, -0.22), Vector3(0.38, 0.44, 0.48))
	Props.ball(_body, _hide, Vector3(0.0, 0.76, -0.48), Vector3(0.28, 0.26, 0.32))
	Props.box(_body, pale, Vector3(0.0, 0.71, -0.67), Vector3(0.11, 0.1, 0.22))
	Props.ball(_body, Props.paint(Color.BLACK), Vector3(0.0, 0.74, -0.78), Vector3.ONE * 0.06)
	Props.ball(_body, pale, Vector3(0.0, 0.52, 0.66), Vector3(0.12, 0.12, 0.48)).rotation.x = 0.6
	for side: float in [-1.0, 1.0]:
		Props.cone(_body, _hide, Vector3(0.09 * side, 0.93, -0.44), Vector3(0.1, 0.17, 0.06))
		Props.ball(_body, Props.paint(_EMBER, true), Vector3(0.075 * side, 0.8, -0.6), Vector3.ONE * 0.045)
		for end: float in [-0.24, 0.38]:
			_legs.append(_limb(_hide, Vector3(0.1 * side, 0.48, end), Vector3(0.07, 0.48, 0.09)))


func _build_golem() -> void:
	height = 1.15
	var fire := Props.paint(_EMBER, true)
	Props.ball(_body, _hide, Vector3(0.0, 0.72, 0.0), Vector3(0.62, 0.54, 0.42))
	Props.box(_body, _hide, Vector3(0.0, 0.44, 0.0), Vector3(0.34, 0.2, 0.24))
	Props.box(_body, _hide, Vector3(0.0, 1.02, -0.06), Vector3(0.2, 0.18, 0.2))
	Props.ball(_body, fire, Vector3(0.0, 0.74, -0.18), Vector3(0.16, 0.16, 0.1))
	for side: float in [-1.0, 1.0]:
		Props.box(_body, fire, Vector3(0.05 * side, 1.04, -0.16), Vector3(0.05, 0.025, 0.02))
		Props.ball(_body, _hide, Vector3(0.33 * side, 0.88, 0.0), Vector3.ONE * 0.27)
		_legs.append(_limb(_hide, Vector3(0.13 * side, 0.38, 0.0), Vector3(0.17, 0.38, 0.2)))
		_arms.append(_limb(_hide, Vector3(0.39 * side, 0.86, 0.0), Vector3(0.14, 0.5, 0.16)))
		Props.ball(_arms[-1], _hide, Vector3(0.0, -0.52, 0.0), Vector3.ONE * 0.24)


# Returns a joint, from which a limb of this size hangs.
func _limb(material: Material, at: Vector3, size: Vector3) -> Node3D:
	var joint := Node3D.new()
	joint.position = at
	Props.box(joint, material, Vector3(0.0, -size.y / 2.0, 0.0), size)
	_body.add_child(joint)
	return joint
