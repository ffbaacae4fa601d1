extends RefCounted
## The clips of all that walks on two legs. Each function gives the pose at a time from 0 to 1.

const Rig := preload("rig.gd")

const _ARMS_AT_EASE := {"arm": Vector3(4, 0, 7), "forearm": Vector3(-24, 0, 0), "arm_r": Vector3(0, 20, 3), "forearm_r": Vector3(-26, 0, 0)}
const _LEGS_AT_EASE := {"thigh": Vector3(-6, 8, 4), "shin": Vector3(11, 0, 0), "foot": Vector3(-5, 0, -4)}
const _LUNGE := {
	"thigh_l": Vector3(-48, 0, 6), "shin_l": Vector3(50, 0, 0), "thigh_r": Vector3(14, 10, 8), "shin_r": Vector3(30, 0, 0),
	"foot_r": Vector3(-30, 0, 0), "hips:move": Vector3(0, 0, 0.16),
}
const _GATHERING := {"spine": Vector3(-5, 0, 0), "head": Vector3(8, 0, 0), "arm": Vector3(-48, 0, 28), "forearm": Vector3(-62, 0, -25), "hand_r": Vector3(10, 0, 20)}
const _EYES_SHUT := {"eyes:size": Vector3(0, -0.88, 0)}


## Adds all but "attack". [param weight] stretches the time of a heavier body.
static func add_to(rig: Rig, weight: float) -> void:
	rig.add_clip("idle", 3.2, idle, true)
	rig.add_clip("walk", 0.8 * weight, walk, true)
	rig.add_clip("run", 0.56 * weight, run)
	rig.add_clip("jump", 0.7, jump)
	rig.add_clip("swim", 1.2 * weight, swim)
	rig.add_clip("cast", 0.9, cast, true)
	rig.add_clip("release", 0.5 * weight, release, true)
	rig.add_clip("hit", 0.4, hit, true)
	rig.add_clip("death", 1.1 * weight, death)


static func idle(t: float) -> Dictionary:
	var breath := sin(2.0 * TAU * t)
	var glance := Rig.between(t, [
		[0.1, {}], [0.25, {"head": Vector3(-3, 13, -3)}], [0.45, {"head": Vector3(-3, 13, -3)}],
		[0.62, {"head": Vector3(0, -8, 2)}], [0.8, {"head": Vector3(0, -8, 2)}], [1.0, {}],
	])
	return Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE, glance, Rig.between(t, [[0.47, {}], [0.5, _EYES_SHUT], [0.54, {}]]), {
		"thigh": Vector3(-4, 0, 0) * breath, "shin": Vector3(8, 0, 0) * breath, "foot": Vector3(-4, 0, 0) * breath,
		"spine": Vector3(2, 0, 0) * breath, "arm": Vector3(0, 0, -2.5) * breath, "cape": Vector3(5 + 3 * breath, 0, 0),
		"jaw": Vector3(5 + 5 * breath, 0, 0),
	}])


static func walk(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_ARMS_AT_EASE, _step("_l", a, 27, 48), _step("_r", a + PI, 27, 48), {
		"hips": Vector3(0, -6 * sin(a), 3 * cos(a)), "spine": Vector3(4, 13 * sin(a), -4 * cos(a)),
		"head": Vector3(-2 + 2 * cos(2 * a), -6 * sin(a), 2 * cos(a)), "thigh": Vector3(-5, 0, 0),
		"arm_l": Vector3(28 * sin(a), 0, 0), "arm_r": Vector3(-20 * sin(a), 0, 0), "cape": Vector3(12 + 5 * sin(2 * a), 0, 6 * sin(a)),
	}])


static func run(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_step("_l", a, 52, 92), _step("_r", a + PI, 52, 92), {
		"hips": Vector3(8, -10 * sin(a), 3 * cos(a)), "hips:move": Vector3(0, -0.005 - 0.035 * cos(2 * a), 0),
		"spine": Vector3(9 + 3 * cos(2 * a), 25 * sin(a), -3 * cos(a)), "head": Vector3(-12 + 3 * sin(2 * a), -13 * sin(a), 0),
		"thigh": Vector3(-22, 0, 2), "shin": Vector3(16, 0, 0), "arm": Vector3(8, 0, 17),
		"arm_l": Vector3(55 * sin(a), 0, 0), "forearm_l": Vector3(-72 + 14 * sin(a), 0, 0),
		"arm_r": Vector3(-40 * sin(a), 12, 6), "forearm_r": Vector3(-62 - 8 * sin(a), 0, 0),
		"cape": Vector3(42 + 14 * sin(2 * a), 0, 12 * sin(a)),
	}])


static func jump(t: float) -> Dictionary:
	var flap := sin(TAU * t)
	return {
		"spine": Vector3(4, 10, 0), "head": Vector3(-8, -8, 0), "hips:move": Vector3(0, 0.04, 0),
		"thigh_l": Vector3(-68 + 6 * flap, 0, 6), "shin_l": Vector3(88, 0, 0), "thigh_r": Vector3(12 - 6 * flap, 0, 6), "shin_r": Vector3(42, 0, 0),
		"foot": Vector3(22, 0, 0), "arm": Vector3(0, 0, 62 + 9 * flap), "arm_l": Vector3(20, 0, 0), "arm_r": Vector3(-25, 0, 0),
		"forearm": Vector3(-40, 0, 10), "cape": Vector3(65 + 12 * flap, 0, 0), "jaw": Vector3(18, 0, 0),
	}


## A breaststroke, with the head over water that is 1 m deep.
static func swim(t: float) -> Dictionary:
	var kick := sin(2.0 * TAU * t)
	var reaching := {"arm": Vector3(-128, 0, 18), "forearm": Vector3(-8, 0, 0)}
	var stroke := Rig.between(t, [
		[0.0, reaching], [0.35, {"arm": Vector3(-85, 0, 78), "forearm": Vector3(-22, 0, 0), "spine": Vector3(-8, 0, 0), "hips:move": Vector3(0, 0.04, 0.05)}],
		[0.65, {"arm": Vector3(-25, 0, 28), "forearm": Vector3(-105, 0, 0), "spine": Vector3(-12, 0, 0), "hips:move": Vector3(0, 0.05, 0)}], [1.0, reaching],
	])
	return Rig.sum([stroke, {
		"hips": Vector3(64, 0, 0), "hips:move": Vector3(0, 0.06, -0.2), "head": Vector3(-42, 0, 0), "hand": Vector3(35, 0, 0), "foot": Vector3(45, 0, 0),
		"thigh_l": Vector3(8 + 20 * kick, 0, 5), "thigh_r": Vector3(8 - 20 * kick, 0, 5),
		"shin_l": Vector3(24 - 20 * cos(2.0 * TAU * t), 0, 0), "shin_r": Vector3(24 + 20 * cos(2.0 * TAU * t), 0, 0), "cape": Vector3(15, 0, 0),
	}])


## A cut from over the right shoulder, which lands at the time [param lands].
static func cut(t: float, lands: float) -> Dictionary:
	var raised := Rig.sum([_LEGS_AT_EASE, {
		"spine": Vector3(-10, -42, 0), "head": Vector3(6, 32, 0), "arm_r": Vector3(-125, 15, 42), "forearm_r": Vector3(-55, 0, 0),
		"arm_l": Vector3(-45, 0, 22), "forearm_l": Vector3(-50, 0, 0), "jaw": Vector3(25, 0, 0),
	}])
	var through := Rig.sum([_LUNGE, {
		"spine": Vector3(22, 38, 0), "head": Vector3(-16, -30, 0), "arm_r": Vector3(-66, -8, 8), "forearm_r": Vector3(-6, 0, 0),
		"hand_r": Vector3(38, 0, 0), "arm_l": Vector3(35, 0, 28), "forearm_l": Vector3(-55, 0, 0), "cape": Vector3(30, 0, 0),
	}])
	var at_ease := Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE])
	return Rig.between(t, [[0.0, at_ease], [lands - 0.17, raised], [lands, through], [lands + 0.15, Rig.sum([through, {"spine": Vector3(2, 8, 0)}])], [1.0, at_ease]])


## Both fists come down from over the head, half way through.
static func slam(t: float) -> Dictionary:
	var raised := Rig.sum([_LEGS_AT_EASE, {"spine": Vector3(-22, 0, 0), "arm": Vector3(-155, 0, 8), "forearm": Vector3(-35, 0, -15)}])
	var down := Rig.sum([_LUNGE, {"spine": Vector3(42, 0, 0), "head": Vector3(-28, 0, 0), "arm": Vector3(-85, 0, -10), "forearm": Vector3(-8, 0, -12)}])
	var at_ease := Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE])
	return Rig.between(t, [[0.0, at_ease], [0.33, raised], [0.5, down], [0.66, down], [1.0, at_ease]])


static func cast(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_LEGS_AT_EASE, _GATHERING, {
		"spine": Vector3(0, 6 * sin(a), 2 * cos(a)), "arm_l": Vector3(-16 * sin(a), 0, 10 * cos(a)), "arm_r": Vector3(16 * sin(a), 0, -10 * cos(a)),
		"cape": Vector3(24 + 8 * sin(2 * a), 0, 0), "jaw": Vector3(12 + 10 * sin(3 * a), 0, 0),
	}])


static func release(t: float) -> Dictionary:
	var thrust := Rig.sum([_LUNGE, {
		"spine": Vector3(14, -32, 0), "head": Vector3(-12, 28, 0), "arm_l": Vector3(-108, 28, 0), "hand_l": Vector3(-45, 0, 0),
		"arm_r": Vector3(25, 0, 38), "forearm_r": Vector3(-65, 0, 0), "cape": Vector3(45, 0, 0), "jaw": Vector3(28, 0, 0),
	}])
	return Rig.between(t, [[0.0, Rig.sum([_LEGS_AT_EASE, _GATHERING])], [0.25, thrust], [0.55, thrust], [1.0, Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE])]])


static func hit(t: float) -> Dictionary:
	var recoil := Rig.sum([_EYES_SHUT, {
		"spine": Vector3(-20, 12, 4), "head": Vector3(-14, 0, 8), "arm": Vector3(-28, 0, 24), "forearm": Vector3(-25, 0, 0),
		"hips:move": Vector3(0, 0, -0.07), "thigh": Vector3(-12, 0, 0), "shin": Vector3(12, 0, 0), "jaw": Vector3(25, 0, 0),
	}])
	return Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE, Rig.between(t, [[0.0, {}], [0.25, recoil], [1.0, {}]])])


static func death(t: float) -> Dictionary:
	var reeling := Rig.sum([_EYES_SHUT, {
		"hips": Vector3(-14, 0, 0), "hips:move": Vector3(0, -0.02, -0.05), "spine": Vector3(-16, 14, 0), "head": Vector3(-18, 0, 0),
		"arm": Vector3(-65, 0, 40), "forearm": Vector3(-30, 0, 0), "thigh_l": Vector3(-35, 0, 0), "shin_l": Vector3(45, 0, 0), "thigh_r": Vector3(10, 0, 0),
	}])
	var lying := Rig.sum([_EYES_SHUT, {
		"hips": Vector3(-86, 0, 0), "hips:move": Vector3(0, -0.52, -0.1), "head": Vector3(4, 28, 0), "arm": Vector3(6, 0, 62), "arm_l": Vector3(0, 0, 35),
		"forearm": Vector3(0, 0, 16), "hand_r": Vector3(0, 80, 0), "thigh": Vector3(2, 14, 13), "thigh_l": Vector3(-22, 0, 0), "shin_l": Vector3(42, 0, 0),
		"foot": Vector3(25, 0, 0), "cape": Vector3(-14, 0, 0), "jaw": Vector3(28, 0, 0),
	}])
	var landing := Rig.sum([lying, {"thigh": Vector3(-48, 0, 0), "shin": Vector3(18, 0, 0), "arm": Vector3(-45, 0, 0)}])
	var bounce := Rig.sum([lying, {"hips:move": Vector3(0, 0.07, 0), "spine": Vector3(10, 0, 0), "head": Vector3(12, -15, 0), "thigh": Vector3(-24, 0, 0)}])
	return Rig.between(t, [[0.0, Rig.sum([_ARMS_AT_EASE, _LEGS_AT_EASE])], [0.25, reeling], [0.56, landing], [0.72, bounce], [0.92, lying], [1.0, lying]])


# One leg, at an angle of the cycle. The knee bends as the leg comes forward.
static func _step(side: String, a: float, swing: float, bend: float) -> Dictionary:
	return {
		"thigh" + side: Vector3(-swing * sin(a), 0, 0),
		"shin" + side: Vector3(6 + bend * maxf(cos(a + 0.55), 0.0), 0, 0),
		"foot" + side: Vector3(8 * sin(a) + 14 * maxf(cos(a + 1.0), 0.0), 0, 0),
	}
