extends RefCounted
## A crowned skeleton with a greatsword. The cloak is the tint.

const Clips := preload("biped_clips.gd")
const Gear := preload("gear.gd")
const Paint := preload("paint.gd")
const Rig := preload("rig.gd")
const Sculpt := preload("sculpt.gd")


static func make(rig: Rig) -> Sculpt:
	rig.add_bone("hips", "", Vector3(0, 0.74, 0))
	rig.add_bone("spine", "hips", Vector3(0, 0.84, 0))
	rig.add_bone("head", "spine", Vector3(0, 1.36, 0.02))
	rig.add_bone("jaw", "head", Vector3(0, 1.46, 0.02))
	rig.add_bone("eyes", "head", Vector3(0, 1.57, 0.22))
	rig.add_bone("cape", "spine", Vector3(0, 1.3, -0.15))
	rig.add_pair("arm", "spine", Vector3(0.3, 1.25, 0))
	rig.add_pair("forearm", "arm", Vector3(0.36, 0.99, 0))
	rig.add_pair("hand", "forearm", Vector3(0.39, 0.75, 0))
	rig.add_pair("thigh", "hips", Vector3(0.12, 0.7, 0))
	rig.add_pair("shin", "thigh", Vector3(0.13, 0.4, 0))
	rig.add_pair("foot", "shin", Vector3(0.135, 0.1, 0))
	Clips.add_to(rig, 1.35)
	rig.add_clip("attack", 0.9, Clips.cut.bind(0.5), true)

	var s := Sculpt.new(rig)
	var ivory := Paint.plain("e6dcc0")
	var gold := Paint.plain("e0b346")
	_trunk(s, ivory, gold)
	_skull(s, ivory, gold)
	_limbs(s, ivory, gold)
	s.is_mirrored = false
	s.bone = "hand_r"
	s.place = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(105)).scaled(Vector3.ONE * 1.4), Vector3(-0.395, 0.69, 0.01))
	Gear.sword(s, Paint.plain("8f9cab"))
	s.spike(Paint.glowing("6af0d0"), Vector3(0, 0.16, 0), Vector3(0, 0.72, 0), Vector2(0.034, 0.022), 4)
	return s


static func _trunk(s: Sculpt, ivory: Paint, gold: Paint) -> void:
	s.bone = "hips"
	s.tube(Paint.plain("3a3844"), [[Vector3(0, 0.6, 0), Vector2(0.23, 0.16)], [Vector3(0, 0.79, 0), Vector2(0.165, 0.115)]])
	s.ball(gold, Vector3(0, 0.755, 0.125), Vector3(0.06, 0.055, 0.025), Vector3.ZERO, 6)
	s.tube(Paint.tint(), [[Vector3(0, 0.74, 0.125), Vector2(0.08, 0.015)], [Vector3(0, 0.44, 0.2), Vector2(0.1, 0.015)], [Vector3(0, 0.34, 0.2), 0.0]], 4)
	s.bone = "spine"
	s.tube(ivory, [[Vector3(0, 0.76, -0.02), 0.045, "hips"], [Vector3(0, 1.0, -0.06), 0.04], [Vector3(0, 1.44, 0), 0.04]], 6)
	s.ball(Paint.glowing("6af0d0"), Vector3(0, 1.11, 0.02), Vector3(0.085, 0.1, 0.075), Vector3.ZERO, 6)
	s.spike(ivory, Vector3(0, 1.28, 0.14), Vector3(0, 1.06, 0.165), Vector2(0.04, 0.02), 4)
	s.ball(Paint.tint(0.8), Vector3(0, 1.32, -0.03), Vector3(0.27, 0.075, 0.19), Vector3(12, 0, 0), 10)
	s.tube(Paint.tint(), [
		[Vector3(0, 1.32, -0.14), Vector2(0.24, 0.05)], [Vector3(0, 1.05, -0.2), Vector2(0.33, 0.05), "spine+cape"],
		[Vector3(0, 0.4, -0.27), Vector2(0.42, 0.04), "cape"],
	])
	s.is_mirrored = true
	for rib: int in 4:
		var y := 1.23 - 0.085 * rib
		var reach := 0.215 - 0.008 * rib * rib
		s.tube(ivory, [[Vector3(0.02, y + 0.02, -0.09), 0.02], [Vector3(reach * 0.85, y + 0.01, -0.07), 0.025], [Vector3(reach, y, 0.03), 0.027], [Vector3(reach * 0.7, y - 0.015, 0.125), 0.025], [Vector3(0.02 + 0.012 * rib, y - 0.01, 0.15), 0.018]], 4)
	s.spike(Paint.tint(0.8), Vector3(0.11, 1.32, -0.15), Vector3(0.33, 1.68, -0.22), Vector2(0.15, 0.03), 4)
	s.bone = "cape"
	for x: float in [0.1, 0.3]:
		s.spike(Paint.tint(), Vector3(x, 0.41, -0.27), Vector3(x + 0.03, 0.16 + x * 0.2, -0.29), Vector2(0.115, 0.03), 4)


static func _skull(s: Sculpt, ivory: Paint, gold: Paint) -> void:
	var hollow := Paint.plain("1a1820")
	s.is_mirrored = false
	s.bone = "jaw"
	s.ball(ivory, Vector3(0, 1.375, 0.11), Vector3(0.125, 0.04, 0.115), Vector3(8, 0, 0), 8, 3.0)
	s.bone = "head"
	s.ball(ivory, Vector3(0, 1.61, 0.03), Vector3(0.205, 0.18, 0.2), Vector3.ZERO, 12, 2.5)
	s.ball(ivory, Vector3(0, 1.485, 0.12), Vector3(0.135, 0.05, 0.11), Vector3.ZERO, 8, 3.0)
	s.ball(hollow, Vector3(0, 1.43, 0.1), Vector3(0.105, 0.04, 0.1), Vector3.ZERO, 6)
	s.spike(hollow, Vector3(0, 1.485, 0.226), Vector3(0, 1.55, 0.228), Vector2(0.028, 0.012), 4)
	s.tube(gold, [[Vector3(0, 1.7, 0.03), 0.2], [Vector3(0, 1.78, 0.03), 0.212]], 10)
	s.ball(Paint.glowing("6af0d0"), Vector3(0, 1.745, 0.23), Vector3(0.03, 0.04, 0.02), Vector3.ZERO, 4)
	for point: int in 7:
		var out := Vector3.BACK.rotated(Vector3.UP, TAU * point / 7.0)
		s.spike(gold, Vector3(0, 1.76, 0.03) + out * 0.17, Vector3(0, 1.92 if point else 1.97, 0.03) + out * 0.23, 0.048, 4)
	s.is_mirrored = true
	s.ball(hollow, Vector3(0.085, 1.585, 0.2), Vector3(0.068, 0.054, 0.032), Vector3(0, 20, 22))
	for x: float in [0.022, 0.066]:
		s.ball(Paint.plain("f8f3e2"), Vector3(x, 1.432, 0.215 - x * 0.25), Vector3(0.02, 0.028, 0.014), Vector3.ZERO, 4, 4.0)
	s.bone = "eyes"
	s.ball(Paint.glowing("6af0d0"), Vector3(0.085, 1.58, 0.226), Vector3(0.026, 0.026, 0.014), Vector3.ZERO, 6)


static func _limbs(s: Sculpt, ivory: Paint, gold: Paint) -> void:
	var iron := Paint.plain("4c4a58")
	s.bone = "arm"
	s.tube(ivory, [[Vector3(0.3, 1.25, 0), 0.045], [Vector3(0.335, 1.09, 0), 0.03], [Vector3(0.36, 0.99, 0), 0.05]], 6)
	s.dome(iron, Vector3(0.32, 1.24, 0), Vector3(0.16, 0.14, 0.16), Vector3.ONE * 92.0, 8)
	s.tube(gold, [[Vector3(0.32, 1.21, 0), 0.168], [Vector3(0.32, 1.245, 0), 0.165]])
	s.spike(ivory, Vector3(0.37, 1.33, 0), Vector3(0.52, 1.52, 0), 0.05)
	s.bone = "forearm"
	s.tube(ivory, [[Vector3(0.36, 1.0, 0), 0.045], [Vector3(0.372, 0.89, 0), 0.03]], 6)
	s.tube(iron, [[Vector3(0.37, 0.91, 0), 0.082], [Vector3(0.39, 0.75, 0), 0.052]], 6)
	s.bone = "hand"
	s.ball(ivory, Vector3(0.395, 0.7, 0), Vector3(0.048, 0.06, 0.068), Vector3.ZERO, 6)
	for z: float in [-0.045, 0.0, 0.045]:
		s.spike(ivory, Vector3(0.41, 0.67, z), Vector3(0.365, 0.57, z * 1.3), 0.022, 4)
	s.bone = "thigh"
	s.tube(ivory, [[Vector3(0.12, 0.7, 0), 0.05], [Vector3(0.126, 0.5, 0), 0.035], [Vector3(0.13, 0.39, 0), 0.058]], 6)
	s.bone = "shin"
	s.ball(gold, Vector3(0.13, 0.38, 0.03), Vector3.ONE * 0.062, Vector3.ZERO, 6)
	s.tube(iron, [[Vector3(0.13, 0.36, 0), 0.085], [Vector3(0.135, 0.07, 0), 0.058]], 6)
	s.bone = "foot"
	s.tube(iron, [[Vector3(0.135, 0.06, -0.08), 0.055], [Vector3(0.135, 0.06, 0.08), Vector2(0.085, 0.065)], [Vector3(0.135, 0.02, 0.25), 0.0]], 6)
