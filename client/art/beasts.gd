extends RefCounted
## The monsters with four legs. The hide is the tint.

const Clips := preload("beast_clips.gd")
const Paint := preload("paint.gd")
const Rig := preload("rig.gd")
const Sculpt := preload("sculpt.gd")


static func boar(rig: Rig) -> Sculpt:
	_add_bones(rig, 0.46, Vector3(0, 0.5, 0.26), Vector3(0.16, 0.34, 0.2), Vector3(0.15, 0.34, -0.3))
	rig.add_bone("jaw", "head", Vector3(0, 0.36, 0.4))
	rig.add_bone("eyes", "head", Vector3(0, 0.56, 0.56))
	rig.add_pair("ear", "head", Vector3(0.15, 0.66, 0.38))
	rig.add_bone("tail", "hips", Vector3(0, 0.56, -0.48))
	Clips.add_to(rig, 0.19)

	var s := Sculpt.new(rig)
	var dark := Paint.tint(0.55)
	s.tube(Paint.tint(), [
		[Vector3(0, 0.46, -0.52), 0.07, "hips"], [Vector3(0, 0.46, -0.44), 0.18, "hips"], [Vector3(0, 0.46, -0.26), 0.25, "hips"],
		[Vector3(0, 0.48, -0.04), Vector2(0.28, 0.29), "hips+spine"], [Vector3(0, 0.5, 0.18), Vector2(0.28, 0.3), "spine"], [Vector3(0, 0.5, 0.36), 0.19, "spine"],
	], 10)
	for i: int in 6:
		s.bone = "spine" if i < 3 else "hips"
		var base := Vector3(0, 0.76 - 0.003 * i * i, 0.26 - 0.11 * i)
		s.spike(dark, base, base + Vector3(0, 0.18 - 0.012 * i, -0.1), Vector2(0.06, 0.1))
	s.bone = "tail"
	s.tube(Paint.tint(), [[Vector3(0, 0.55, -0.46), 0.025], [Vector3(0, 0.6, -0.57), 0.02], [Vector3(0, 0.68, -0.6), 0.016]], 5)
	s.spike(dark, Vector3(0, 0.66, -0.6), Vector3(0, 0.79, -0.6), 0.04)
	s.bone = "jaw"
	s.ball(Paint.tint(1.3), Vector3(0, 0.33, 0.54), Vector3(0.115, 0.055, 0.16))
	s.bone = "head"
	s.ball(Paint.tint(1.12), Vector3(0, 0.5, 0.41), Vector3(0.235, 0.225, 0.22), Vector3.ZERO, 10)
	s.tube(Paint.tint(1.3), [[Vector3(0, 0.45, 0.52), Vector2(0.15, 0.125)], [Vector3(0, 0.43, 0.7), Vector2(0.105, 0.085)]])
	s.ball(Paint.plain("dd9488"), Vector3(0, 0.435, 0.71), Vector3(0.118, 0.095, 0.04), Vector3.ZERO, 8, 2.8)
	s.spike(dark, Vector3(0, 0.68, 0.4), Vector3(0, 0.86, 0.38), Vector2(0.06, 0.09))
	s.is_mirrored = true
	s.ball(Paint.plain("5a2e2c"), Vector3(0.045, 0.44, 0.745), Vector3(0.02, 0.032, 0.012), Vector3.ZERO, 6)
	s.tube(Paint.plain("f6eed6"), [[Vector3(0.1, 0.36, 0.6), 0.036], [Vector3(0.18, 0.4, 0.66), 0.033], [Vector3(0.21, 0.48, 0.69), 0.022], [Vector3(0.19, 0.57, 0.68), 0.0]], 5)
	s.tube(dark, [[Vector3(0.06, 0.61, 0.595), 0.018], [Vector3(0.17, 0.65, 0.52), 0.022]], 4)
	s.bone = "eyes"
	s.ball(Paint.plain("f6f1e7"), Vector3(0.122, 0.575, 0.565), Vector3(0.046, 0.046, 0.025), Vector3(-15, 35, 0))
	s.ball(Paint.plain("231a1e"), Vector3(0.12, 0.575, 0.585), Vector3(0.026, 0.03, 0.016), Vector3(-15, 30, 0), 6)
	s.bone = "ear"
	s.spike(Paint.tint(0.8), Vector3(0.14, 0.64, 0.38), Vector3(0.3, 0.82, 0.4), Vector2(0.09, 0.035), 6)
	s.spike(Paint.plain("dd9488"), Vector3(0.16, 0.66, 0.405), Vector3(0.275, 0.79, 0.415), Vector2(0.05, 0.018), 4)
	for leg: Array in [["arm", "forearm", Vector3(0.16, 0, 0.2)], ["thigh", "shin", Vector3(0.15, 0, -0.3)]]:
		s.bone = leg[1]
		s.tube(Paint.tint(0.85), [[leg[2] + Vector3(-0.02, 0.42, 0), 0.125, leg[0]], [leg[2] + Vector3(0, 0.18, 0), 0.072, "%s+%s" % leg.slice(0, 2)], [leg[2] + Vector3(0, 0.06, 0), 0.052]], 6)
		s.tube(Paint.plain("2e2626"), [[leg[2] + Vector3(0, 0.07, 0), 0.056], [leg[2] + Vector3(0, 0, 0.008), 0.068]], 6)
	return s


static func wolf(rig: Rig) -> Sculpt:
	_add_bones(rig, 0.55, Vector3(0, 0.68, 0.3), Vector3(0.115, 0.5, 0.2), Vector3(0.105, 0.5, -0.33))
	rig.add_bone("jaw", "head", Vector3(0, 0.68, 0.5))
	rig.add_bone("eyes", "head", Vector3(0, 0.81, 0.57))
	rig.add_pair("ear", "head", Vector3(0.1, 0.88, 0.4))
	rig.add_bone("tail", "hips", Vector3(0, 0.6, -0.43))
	Clips.add_to(rig, 0.36)

	var s := Sculpt.new(rig)
	var pale := Paint.tint(1.6)
	var dark := Paint.tint(0.65)
	s.tube(Paint.tint(), [
		[Vector3(0, 0.56, -0.47), 0.06, "hips"], [Vector3(0, 0.55, -0.35), 0.145, "hips"], [Vector3(0, 0.56, -0.13), Vector2(0.13, 0.135), "hips+spine"],
		[Vector3(0, 0.56, 0.12), Vector2(0.18, 0.205), "spine"], [Vector3(0, 0.62, 0.32), 0.15, "spine"],
	])
	s.bone = "tail"
	s.tube(Paint.tint(), [[Vector3(0, 0.6, -0.42), 0.04], [Vector3(0, 0.58, -0.58), 0.09], [Vector3(0, 0.54, -0.73), 0.088]], 6)
	s.spike(pale, Vector3(0, 0.54, -0.73), Vector3(0, 0.51, -0.93), 0.088, 6)
	s.bone = "spine"
	s.ball(Paint.tint(1.15), Vector3(0, 0.65, 0.25), Vector3(0.215, 0.23, 0.19))
	s.spike(pale, Vector3(0, 0.64, 0.35), Vector3(0, 0.34, 0.36), Vector2(0.16, 0.11), 6)
	for i: int in 3:
		s.spike(dark, Vector3(0, 0.81 - 0.06 * i, 0.24 - 0.13 * i), Vector3(0, 0.93 - 0.07 * i, 0.06 - 0.13 * i), 0.085)
	s.bone = "jaw"
	s.tube(pale, [[Vector3(0, 0.675, 0.48), Vector2(0.08, 0.04)], [Vector3(0, 0.665, 0.72), Vector2(0.042, 0.022)]], 6)
	s.ball(Paint.plain("c8565a"), Vector3(0, 0.688, 0.61), Vector3(0.036, 0.016, 0.1), Vector3.ZERO, 6)
	s.bone = "head"
	s.ball(Paint.tint(), Vector3(0, 0.78, 0.44), Vector3(0.175, 0.15, 0.165), Vector3.ZERO, 10)
	s.tube(Paint.tint(1.35), [[Vector3(0, 0.75, 0.52), Vector2(0.1, 0.075)], [Vector3(0, 0.735, 0.75), Vector2(0.056, 0.046)]])
	s.ball(Paint.plain("1c181c"), Vector3(0, 0.758, 0.755), Vector3(0.04, 0.03, 0.03), Vector3.ZERO, 6)
	s.is_mirrored = true
	s.spike(pale, Vector3(0.1, 0.73, 0.47), Vector3(0.28, 0.67, 0.36), 0.08)
	s.spike(Paint.plain("f6eed6"), Vector3(0.043, 0.71, 0.7), Vector3(0.047, 0.645, 0.705), 0.015, 4)
	s.tube(dark, [[Vector3(0.035, 0.835, 0.595), 0.016], [Vector3(0.135, 0.875, 0.525), 0.02]], 4)
	s.bone = "eyes"
	s.ball(Paint.glowing("ffb238"), Vector3(0.088, 0.82, 0.568), Vector3(0.04, 0.028, 0.02), Vector3(-10, 32, 18), 6)
	s.ball(Paint.plain("1c181c"), Vector3(0.088, 0.82, 0.585), Vector3(0.011, 0.022, 0.008), Vector3(-10, 32, 0), 4)
	s.bone = "ear"
	s.spike(dark, Vector3(0.095, 0.87, 0.4), Vector3(0.15, 1.07, 0.39), Vector2(0.075, 0.04), 6)
	s.spike(pale, Vector3(0.1, 0.9, 0.428), Vector3(0.142, 1.02, 0.41), Vector2(0.038, 0.016), 4)
	s.tube(Paint.tint(), [[Vector3(0.11, 0.58, 0.2), 0.09, "arm"], [Vector3(0.115, 0.26, 0.19), 0.05, "arm+forearm"], [Vector3(0.115, 0.04, 0.2), 0.042, "forearm"]], 6)
	s.tube(Paint.tint(), [
		[Vector3(0.08, 0.63, -0.33), 0.06, "thigh"], [Vector3(0.105, 0.48, -0.31), Vector2(0.08, 0.125), "thigh"],
		[Vector3(0.105, 0.26, -0.37), 0.048, "thigh+shin"], [Vector3(0.105, 0.04, -0.35), 0.04, "shin"],
	], 6)
	s.bone = "forearm"
	s.ball(pale, Vector3(0.115, 0.042, 0.225), Vector3(0.06, 0.045, 0.085), Vector3.ZERO, 6)
	s.bone = "shin"
	s.ball(pale, Vector3(0.105, 0.042, -0.325), Vector3(0.058, 0.045, 0.085), Vector3.ZERO, 6)
	return s


static func _add_bones(rig: Rig, back: float, neck: Vector3, shoulder: Vector3, hip: Vector3) -> void:
	rig.add_bone("hips", "", Vector3(0, back, -0.2))
	rig.add_bone("spine", "hips", Vector3(0, back, -0.05))
	rig.add_bone("head", "spine", neck)
	rig.add_pair("arm", "spine", shoulder)
	rig.add_pair("forearm", "arm", shoulder * Vector3(1, 0.52, 1))
	rig.add_pair("thigh", "hips", hip)
	rig.add_pair("shin", "thigh", hip * Vector3(1, 0.52, 1))
