extends RefCounted
## A golem of boulders around a fire. The stone is the tint.

const Clips := preload("biped_clips.gd")
const Paint := preload("paint.gd")
const Rig := preload("rig.gd")
const Sculpt := preload("sculpt.gd")


static func make(rig: Rig) -> Sculpt:
	rig.size = 0.62
	rig.add_bone("hips", "", Vector3(0, 0.72, 0))
	rig.add_bone("spine", "hips", Vector3(0, 0.85, 0))
	rig.add_bone("head", "spine", Vector3(0, 1.52, 0.16))
	rig.add_bone("eyes", "head", Vector3(0, 1.65, 0.36))
	rig.add_pair("arm", "spine", Vector3(0.56, 1.42, 0))
	rig.add_pair("forearm", "arm", Vector3(0.67, 1.0, 0))
	rig.add_pair("thigh", "hips", Vector3(0.22, 0.66, 0))
	rig.add_pair("shin", "thigh", Vector3(0.25, 0.4, 0))
	rig.add_pair("foot", "shin", Vector3(0.26, 0.12, 0))
	Clips.add_to(rig, 1.5)
	rig.add_clip("attack", 0.9, Clips.slam, true)

	var s := Sculpt.new(rig)
	var fire := Paint.glowing("ff8a2a")
	s.is_faceted = true
	s.bone = "hips"
	s.ball(Paint.tint(0.8), Vector3(0, 0.7, 0), Vector3(0.32, 0.17, 0.24), Vector3(0, 20, 0), 6, 2.6)
	s.ball(fire, Vector3(0, 0.88, 0), Vector3(0.24, 0.14, 0.19), Vector3.ZERO, 6)
	s.bone = "spine"
	s.ball(Paint.tint(), Vector3(0, 1.26, -0.03), Vector3(0.5, 0.38, 0.36), Vector3(10, 0, 0), 7, 2.6)
	s.ball(Paint.tint(0.45), Vector3(0, 1.2, 0.29), Vector3(0.19, 0.2, 0.08), Vector3(10, 0, 0), 6)
	s.ball(Paint.glowing("ffc24a"), Vector3(0, 1.2, 0.33), Vector3(0.11, 0.13, 0.08), Vector3(10, 0, 0), 5)
	for tip: Vector3 in [Vector3(0.3, 1.88, -0.3), Vector3(-0.24, 1.8, -0.36), Vector3(0.02, 1.6, -0.58)]:
		s.spike(fire, Vector3(tip.x * 0.6, tip.y - 0.38, -0.2), tip, 0.1, 4)
	s.bone = "head"
	s.ball(Paint.tint(1.1), Vector3(0, 1.64, 0.18), Vector3(0.22, 0.19, 0.19), Vector3.ZERO, 8, 3.5)
	s.ball(Paint.tint(0.8), Vector3(0, 1.52, 0.28), Vector3(0.2, 0.07, 0.14), Vector3.ZERO, 6, 3.0)
	s.is_mirrored = true
	s.ball(Paint.tint(0.7), Vector3(0.11, 1.735, 0.34), Vector3(0.14, 0.045, 0.08), Vector3(0, 10, 14), 4, 3.0)
	s.bone = "eyes"
	s.ball(Paint.glowing("ffd45a"), Vector3(0.09, 1.65, 0.355), Vector3(0.052, 0.038, 0.025), Vector3(0, 10, 10), 6)
	s.bone = "arm"
	s.ball(Paint.tint(1.2), Vector3(0.58, 1.48, 0), Vector3(0.27, 0.23, 0.26), Vector3(15, 25, -20), 6, 2.5)
	s.ball(Paint.tint(0.8), Vector3(0.64, 1.17, 0), Vector3(0.14, 0.2, 0.15), Vector3(0, 0, 12), 5, 2.5)
	s.bone = "forearm"
	s.ball(fire, Vector3(0.67, 1.0, 0), Vector3.ONE * 0.115, Vector3.ZERO, 5)
	s.ball(Paint.tint(), Vector3(0.7, 0.76, 0), Vector3(0.2, 0.23, 0.21), Vector3(0, 30, 5), 6, 2.8)
	s.ball(Paint.tint(1.2), Vector3(0.71, 0.48, 0.02), Vector3(0.21, 0.16, 0.22), Vector3(10, 0, 0), 5, 3.0)
	s.bone = "thigh"
	s.ball(Paint.tint(0.9), Vector3(0.24, 0.54, 0), Vector3(0.15, 0.17, 0.16), Vector3(0, 15, 0), 5, 2.5)
	s.bone = "shin"
	s.ball(Paint.tint(), Vector3(0.26, 0.27, 0), Vector3(0.18, 0.18, 0.18), Vector3(0, 40, 0), 6, 2.8)
	s.bone = "foot"
	s.ball(Paint.tint(0.8), Vector3(0.26, 0.085, 0.07), Vector3(0.2, 0.09, 0.27), Vector3.ZERO, 6, 3.5)
	return s
