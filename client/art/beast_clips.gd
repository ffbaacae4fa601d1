extends RefCounted
## The clips of all that walks on four legs. Each function gives the pose at a time from 0 to 1.

const Rig := preload("rig.gd")

const _HOWLING := {
	"hips": Vector3(-24, 0, 0), "hips:move": Vector3(0, -0.11, 0), "head": Vector3(-34, 0, 0), "jaw": Vector3(24, 0, 0), "ear": Vector3(-25, 0, 0),
	"arm": Vector3(22, 0, 0), "thigh": Vector3(-22, 0, 10), "shin": Vector3(92, 0, 0), "tail": Vector3(35, 0, 0),
}
const _EYES_SHUT := {"eyes:size": Vector3(0, -0.88, 0)}


## [param drop] is how far the hips sink when it lies on its side.
static func add_to(rig: Rig, drop: float) -> void:
	rig.add_clip("idle", 3.2, idle)
	rig.add_clip("walk", 0.7, walk)
	rig.add_clip("run", 0.45, run)
	rig.add_clip("jump", 0.6, jump)
	rig.add_clip("swim", 0.7, swim)
	rig.add_clip("attack", 0.9, attack)
	rig.add_clip("cast", 0.6, cast)
	rig.add_clip("release", 0.5, release)
	rig.add_clip("hit", 0.4, hit)
	rig.add_clip("death", 0.9, death.bind(drop))


static func idle(t: float) -> Dictionary:
	var sniffing := {"head": Vector3(26 + 3 * sin(9.0 * TAU * t), -10, 0), "ear": Vector3(15, 0, 0)}
	var watching := {"head": Vector3(-8, 20, -9)}
	return Rig.sum([
		Rig.between(t, [[0.08, {}], [0.2, sniffing], [0.42, sniffing], [0.58, watching], [0.82, watching], [1.0, {}]]),
		Rig.between(t, [[0.68, {}], [0.72, Rig.sum([_EYES_SHUT, {"ear_l": Vector3(-20, 0, -30)}])], [0.76, {}]]),
		{"spine:size": Vector3(0.02, 0.02, 0) * sin(2.0 * TAU * t), "tail": Vector3(0, 22 * sin(4.0 * TAU * t), 0)},
	])


## A trot: each foreleg goes with the hind leg across from it.
static func walk(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_legs("_l", a, a + PI, 26), _legs("_r", a + PI, a, 26), {
		"hips": Vector3(0, 3 * sin(a), 2 * cos(a)), "hips:move": Vector3(0, -0.015 + 0.015 * cos(2 * a), 0), "spine": Vector3(0, -6 * sin(a), 0),
		"head": Vector3(4 + 4 * sin(2 * a), 3 * sin(a), 0), "tail": Vector3(0, 20 * cos(a), 0), "ear": Vector3(8 * cos(2 * a), 0, 0),
	}])


static func run(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_legs("_l", a, a + 2.7, 50), _legs("_r", a + 0.6, a + 3.3, 50), {
		"hips": Vector3(-9 * cos(a), 0, 0), "hips:move": Vector3(0, 0.02 + 0.05 * sin(a), 0), "spine": Vector3(-6 * sin(a), 0, 0),
		"head": Vector3(8 + 9 * cos(a - 0.5), 0, 0), "jaw": Vector3(14, 0, 0), "ear": Vector3(-30 + 12 * sin(a), 0, 0), "tail": Vector3(22 + 18 * cos(a), 0, 0),
	}])


static func jump(t: float) -> Dictionary:
	return {
		"hips": Vector3(-12, 0, 0), "head": Vector3(8, 0, 0), "arm": Vector3(-62 + 6 * sin(TAU * t), 0, 0), "forearm": Vector3(55, 0, 0),
		"thigh": Vector3(55, 0, 0), "shin": Vector3(15, 0, 0), "ear": Vector3(-35, 0, 0), "tail": Vector3(30 + 10 * sin(TAU * t), 0, 0),
	}


## A paddle, with the head over water that is 1 m deep.
static func swim(t: float) -> Dictionary:
	var a := TAU * t
	return Rig.sum([_legs("_l", a, a + PI, 38), _legs("_r", a + PI, a, 38), {
		"hips": Vector3(-18, 0, 3 * sin(a)), "hips:move": Vector3(0, 0.22 + 0.015 * sin(2 * a), 0), "arm": Vector3(-25, 0, 0), "tail": Vector3(30, 18 * sin(a), 0),
	}])


## It crouches, so that the blow can be seen coming, and lands it half way through.
static func attack(t: float) -> Dictionary:
	var crouched := {
		"hips": Vector3(9, 0, 0), "hips:move": Vector3(0, -0.03, -0.15), "head": Vector3(10, 0, 0), "jaw": Vector3(18, 0, 0), "ear": Vector3(-40, 0, 0),
		"arm": Vector3(-50, 0, 8), "thigh": Vector3(-40, 0, 0), "shin": Vector3(25, 0, 0), "tail": Vector3(45, 0, 0),
	}
	var leaping := Rig.sum([jump(0.0), {"hips:move": Vector3(0, 0.06, 0.45), "head": Vector3(-22, 0, 10), "jaw": Vector3(40, 0, 0)}])
	var landed := {"hips:move": Vector3(0, -0.02, 0.36), "head": Vector3(12, 0, -12), "arm": Vector3(-18, 0, 0), "thigh": Vector3(18, 0, 0)}
	return Rig.between(t, [[0.0, {}], [0.33, crouched], [0.5, leaping], [0.66, landed], [1.0, {}]])


static func cast(t: float) -> Dictionary:
	return Rig.sum([_HOWLING, _EYES_SHUT, {"head": Vector3(0, 0, 5 * sin(TAU * t)), "jaw": Vector3(5 * sin(2.0 * TAU * t), 0, 0)}])


static func release(t: float) -> Dictionary:
	var barking := {"hips:move": Vector3(0, -0.02, 0.14), "head": Vector3(-8, 0, 0), "jaw": Vector3(42, 0, 0), "arm": Vector3(16, 0, 0), "thigh": Vector3(16, 0, 0)}
	return Rig.between(t, [[0.0, _HOWLING], [0.3, barking], [0.55, barking], [1.0, {}]])


static func hit(t: float) -> Dictionary:
	var recoil := Rig.sum([_EYES_SHUT, {
		"hips": Vector3(-6, 0, 6), "hips:move": Vector3(0, -0.03, -0.12), "spine": Vector3(0, 12, 0), "head": Vector3(-14, 20, 0), "jaw": Vector3(22, 0, 0),
		"ear": Vector3(-40, 0, 0), "arm": Vector3(-18, 0, 0), "thigh": Vector3(-12, 0, 0), "tail": Vector3(-30, 0, 0),
	}])
	return Rig.between(t, [[0.0, {}], [0.25, recoil], [1.0, {}]])


static func death(t: float, drop: float) -> Dictionary:
	var lying := Rig.sum([_EYES_SHUT, {
		"hips": Vector3(0, 0, 88), "hips:move": Vector3(0, -drop, 0), "head": Vector3(8, -8, 0), "jaw": Vector3(20, 0, 0),
		"arm_l": Vector3(-32, 0, -14), "arm_r": Vector3(-5, 0, 8), "thigh_l": Vector3(28, 0, -14), "thigh_r": Vector3(2, 0, 8), "forearm": Vector3(18, 0, 0),
	}])
	var rolled := Rig.sum([lying, {"hips": Vector3(0, 0, 32), "hips:move": Vector3(0, 0.03, 0), "arm": Vector3(-15, 0, 18), "thigh": Vector3(0, 0, 18)}])
	var rearing := Rig.sum([_EYES_SHUT, jump(0.0), {"hips": Vector3(-12, 0, 12), "head": Vector3(-25, 0, 0), "thigh": Vector3(-35, 0, 0), "jaw": Vector3(30, 0, 0)}])
	return Rig.between(t, [[0.0, {}], [0.25, rearing], [0.6, rolled], [0.9, lying], [1.0, lying]])


# The two legs of one side, each at its angle of the cycle.
static func _legs(side: String, fore: float, hind: float, swing: float) -> Dictionary:
	return {
		"arm" + side: Vector3(-swing * sin(fore) - 4, 0, 0), "forearm" + side: Vector3(1.7 * swing * maxf(cos(fore), 0.0), 0, 0),
		"thigh" + side: Vector3(-swing * sin(hind), 0, 0), "shin" + side: Vector3(1.2 * swing * maxf(cos(hind + 0.5), 0.0), 0, 0),
	}
