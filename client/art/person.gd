extends RefCounted
## A person, 1.8 m tall, and the styles of hair.

const Clips := preload("biped_clips.gd")
const Paint := preload("paint.gd")
const Rig := preload("rig.gd")
const Sculpt := preload("sculpt.gd")

## The middle of the skull, from the bone "head".
const SKULL := Vector3(0, 0.26, 0.01)
## How square the skull is, and what fits over it.
const SKULL_POWER := 2.5

const _NECK := Vector3(0, 1.24, 0)


static func make(rig: Rig) -> Sculpt:
	rig.add_bone("hips", "", Vector3(0, 0.7, 0))
	rig.add_bone("spine", "hips", Vector3(0, 0.8, 0))
	rig.add_bone("head", "spine", _NECK)
	rig.add_bone("eyes", "head", Vector3(0, 1.475, 0.25))
	rig.add_bone("cape", "spine", Vector3(0.06, 1.22, -0.17))
	rig.add_pair("arm", "spine", Vector3(0.24, 1.13, 0))
	rig.add_pair("forearm", "arm", Vector3(0.29, 0.93, 0))
	rig.add_pair("hand", "forearm", Vector3(0.32, 0.75, 0))
	rig.add_bone("grip", "hand_r", Vector3(-0.325, 0.69, 0.01), Basis(Vector3.RIGHT, deg_to_rad(105)))
	rig.add_pair("thigh", "hips", Vector3(0.11, 0.66, 0))
	rig.add_pair("shin", "thigh", Vector3(0.115, 0.38, 0))
	rig.add_pair("foot", "shin", Vector3(0.12, 0.11, 0))
	Clips.add_to(rig, 1.0)
	rig.add_clip("attack", 0.55, Clips.cut.bind(0.42), true)

	var s := Sculpt.new(rig)
	_body(s)
	_limbs(s)
	_head(s)
	return s


## The meshes of a style, by name, about the bone "head". A helmet hides the one named "Top".
static func hair(style: String) -> Dictionary:
	var top := Sculpt.new()
	var rest := Sculpt.new()
	top.place.origin = SKULL
	rest.place.origin = SKULL
	match style:
		"tousled":
			_fringe(top)
			for tuft: Vector3 in [Vector3(0.08, 0.37, 0.16), Vector3(-0.1, 0.38, 0.02), Vector3(0.15, 0.35, -0.1), Vector3(-0.05, 0.33, -0.26), Vector3(-0.28, 0.25, -0.08), Vector3(0.31, 0.2, 0.04)]:
				top.spike(Paint.hair(1.1), tuft * Vector3(0.4, 0.55, 0.4), tuft, 0.1)
			return {"Top": top}
		"ponytail":
			_fringe(top)
			rest.ball(Paint.plain("e8c04a"), Vector3(0, 0.03, -0.3), Vector3(0.06, 0.06, 0.04))
			rest.tube(Paint.hair(1.1), [[Vector3(0, 0.04, -0.3), 0.04], [Vector3(0, 0.02, -0.39), 0.09], [Vector3(0, -0.12, -0.44), 0.105], [Vector3(0, -0.28, -0.41), 0.06], [Vector3(0, -0.42, -0.45), 0.0]], 6)
		"long":
			_parting(top)
			rest.ball(Paint.hair(), Vector3(0, -0.14, -0.14), Vector3(0.28, 0.26, 0.155), Vector3.ZERO, 10, 2.8)
			rest.is_mirrored = true
			rest.tube(Paint.hair(1.1), [[Vector3(0.235, 0.06, 0.1), 0.04], [Vector3(0.26, -0.1, 0.1), 0.06], [Vector3(0.23, -0.25, 0.13), 0.05], [Vector3(0.2, -0.38, 0.17), 0.0]], 6)
		"bun":
			_parting(top)
			top.ball(Paint.hair(1.1), Vector3(0, 0.3, -0.16), Vector3.ONE * 0.125)
			top.spike(Paint.plain("e8c04a"), Vector3(-0.17, 0.28, -0.17), Vector3(0.22, 0.37, -0.17), 0.016)
			return {"Top": top}
		"beard":
			_moustache(rest)
			rest.is_mirrored = false
			rest.ball(Paint.hair(), Vector3(0, -0.19, 0.11), Vector3(0.235, 0.125, 0.165), Vector3(15, 0, 0), 10)
			rest.spike(Paint.hair(), Vector3(0, -0.22, 0.18), Vector3(0, -0.43, 0.25), Vector2(0.15, 0.085), 6)
			return {"Rest": rest}
		"moustache":
			top.ball(Paint.hair(1.1), Vector3(0.03, 0.23, 0.14), Vector3(0.2, 0.09, 0.16), Vector3(-8, 0, 10))
			_moustache(rest)
	return {"Top": top, "Rest": rest}


static func _body(s: Sculpt) -> void:
	var linen := Paint.plain("f1e4c3")
	s.tube(Paint.tint(), [
		[Vector3(0, 0.58, 0), Vector2(0.26, 0.2), "hips"], [Vector3(0, 0.79, 0), Vector2(0.195, 0.15), "hips+spine"],
		[Vector3(0, 1.0, 0), Vector2(0.225, 0.17), "spine"], [Vector3(0, 1.16, 0), Vector2(0.215, 0.15), "spine"], [Vector3(0, 1.24, 0), 0.08, "spine"],
	], 10)
	s.bone = "hips"
	s.tube(linen, [[Vector3(0, 0.555, 0), Vector2(0.27, 0.21)], [Vector3(0, 0.6, 0), Vector2(0.262, 0.202)]], 10)
	s.ball(Paint.plain("8a5a34"), Vector3(0.15, 0.7, -0.16), Vector3(0.075, 0.075, 0.05), Vector3(10, -30, 0), 6, 3.0)
	s.bone = "hips+spine"
	s.tube(Paint.plain("553620"), [[Vector3(0, 0.745, 0), Vector2(0.217, 0.172)], [Vector3(0, 0.825, 0), Vector2(0.21, 0.165)]], 10)
	s.ball(Paint.plain("e8c04a"), Vector3(0, 0.785, 0.162), Vector3(0.05, 0.048, 0.02), Vector3.ZERO, 8, 4.0)
	s.bone = "spine"
	s.ball(linen, Vector3(0, 1.22, 0), Vector3(0.2, 0.075, 0.19), Vector3(8, 0, 0), 10)
	s.bone = "cape"
	s.tube(linen, [[Vector3(0.06, 1.23, -0.17), Vector2(0.04, 0.03)], [Vector3(0.08, 1.08, -0.22), Vector2(0.07, 0.025)], [Vector3(0.1, 0.92, -0.225), Vector2(0.075, 0.02)], [Vector3(0.11, 0.85, -0.225), 0.0]], 4)


static func _limbs(s: Sculpt) -> void:
	var leather := Paint.plain("7a4c2a")
	s.is_mirrored = true
	s.bone = "arm"
	s.ball(Paint.tint(1.1), Vector3(0.245, 1.11, 0), Vector3(0.098, 0.105, 0.1))
	s.tube(Paint.tint(0.85), [[Vector3(0.25, 1.1, 0), 0.072], [Vector3(0.29, 0.93, 0), 0.066, "arm+forearm"], [Vector3(0.305, 0.84, 0), 0.064, "forearm"]], 6)
	s.bone = "forearm"
	s.tube(leather, [[Vector3(0.302, 0.86, 0), 0.08], [Vector3(0.32, 0.75, 0), 0.066]], 6)
	s.bone = "hand"
	s.ball(Paint.skin(), Vector3(0.325, 0.69, 0.005), Vector3(0.07, 0.082, 0.078))
	s.ball(Paint.skin(), Vector3(0.29, 0.715, 0.065), Vector3(0.03, 0.04, 0.032), Vector3.ZERO, 5)
	s.tube(Paint.plain("454358"), [[Vector3(0.105, 0.68, 0), 0.095, "thigh"], [Vector3(0.115, 0.38, 0), 0.082, "thigh+shin"], [Vector3(0.118, 0.27, 0), 0.07, "shin"]], 6)
	s.bone = "shin"
	s.tube(Paint.plain("96633a"), [[Vector3(0.118, 0.32, 0), 0.103], [Vector3(0.118, 0.25, 0), 0.093]])
	s.tube(leather, [[Vector3(0.118, 0.26, 0), 0.082], [Vector3(0.12, 0.08, 0), 0.078, "shin+foot"]], 6)
	s.bone = "foot"
	s.ball(leather, Vector3(0.12, 0.07, 0.05), Vector3(0.092, 0.072, 0.15), Vector3.ZERO, 8, 2.8)


static func _head(s: Sculpt) -> void:
	s.place.origin = _NECK + SKULL
	s.is_mirrored = false
	s.bone = "head"
	s.ball(Paint.skin(), Vector3.ZERO, Vector3(0.27, 0.25, 0.25), Vector3.ZERO, 12, SKULL_POWER)
	s.dome(Paint.hair(), Vector3(0, 0.005, -0.005), Vector3(0.29, 0.272, 0.275), Vector3(55, 92, 132), 12, SKULL_POWER)
	s.ball(Paint.skin(0.92), Vector3(0, -0.07, 0.245), Vector3(0.036, 0.03, 0.032), Vector3.ZERO, 6)
	s.tube(Paint.plain("6b2f28"), [[Vector3(-0.05, -0.118, 0.227), 0.005], [Vector3(-0.02, -0.136, 0.226), 0.01], [Vector3(0.02, -0.136, 0.226), 0.01], [Vector3(0.05, -0.118, 0.227), 0.005]], 4)
	s.is_mirrored = true
	s.ball(Paint.skin(0.95), Vector3(0.27, -0.04, 0.01), Vector3(0.035, 0.06, 0.045), Vector3.ZERO, 6)
	s.tube(Paint.hair(0.8), [[Vector3(0.06, 0.062, 0.245), 0.012], [Vector3(0.105, 0.07, 0.236), 0.015], [Vector3(0.15, 0.055, 0.222), 0.008]], 4)
	s.bone = "eyes"
	s.ball(Paint.plain("f6f1e7"), Vector3(0.108, -0.018, 0.229), Vector3(0.048, 0.053, 0.018), Vector3(0, 17, 0))
	s.ball(Paint.plain("231a1e"), Vector3(0.102, -0.018, 0.24), Vector3(0.032, 0.045, 0.016), Vector3(0, 17, 0))
	s.ball(Paint.glowing("ffffff"), Vector3(0.112, 0.0, 0.251), Vector3(0.011, 0.012, 0.006), Vector3.ZERO, 4)


static func _fringe(s: Sculpt) -> void:
	for x: float in [-0.15, -0.04, 0.08, 0.17]:
		s.spike(Paint.hair(1.1), Vector3(x * 0.8 - 0.03, 0.23, 0.17), Vector3(x + 0.05, 0.08, 0.275 - absf(x) * 0.2), Vector2(0.085, 0.06))


static func _parting(s: Sculpt) -> void:
	s.is_mirrored = true
	s.ball(Paint.hair(1.1), Vector3(0.135, 0.16, 0.17), Vector3(0.17, 0.08, 0.1), Vector3(0, 22, -32))
	s.is_mirrored = false


static func _moustache(s: Sculpt) -> void:
	s.is_mirrored = true
	s.tube(Paint.hair(1.15), [[Vector3(0, -0.098, 0.26), 0.018], [Vector3(0.06, -0.115, 0.26), 0.034], [Vector3(0.12, -0.115, 0.245), 0.02], [Vector3(0.165, -0.085, 0.235), 0.0]], 5)
