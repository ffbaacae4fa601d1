extends RefCounted
## What a person can wear, about the bone that carries it. A weapon has its grip at the origin,
## its tip toward +Y and its edge toward +Z. The item's colour is the tint.

const Paint := preload("paint.gd")
const Person := preload("person.gd")
const Sculpt := preload("sculpt.gd")


static func sword(s: Sculpt, blade := Paint.tint()) -> void:
	var brass := Paint.plain("e0b346")
	s.tube(Paint.plain("553620"), [[Vector3(0, -0.11, 0), 0.025], [Vector3(0, 0.11, 0), 0.028]], 6)
	s.ball(brass, Vector3(0, -0.125, 0), Vector3.ONE * 0.045, Vector3.ZERO, 6)
	s.tube(brass, [[Vector3(0, 0.15, -0.16), 0.018], [Vector3(0, 0.115, -0.08), 0.028], [Vector3(0, 0.11, 0), 0.04], [Vector3(0, 0.115, 0.08), 0.028], [Vector3(0, 0.15, 0.16), 0.018]], 6)
	s.is_faceted = true
	s.tube(blade, [[Vector3(0, 0.12, 0), Vector2(0.022, 0.06)], [Vector3(0, 0.68, 0), Vector2(0.025, 0.078)], [Vector3(0, 0.85, 0), 0.0]], 4)


static func axe(s: Sculpt) -> void:
	var iron := Paint.plain("4a4650")
	s.tube(Paint.plain("6b4426"), [[Vector3(0, -0.18, 0), 0.034], [Vector3(0, -0.1, 0), 0.026], [Vector3(0, 0.72, 0), 0.03]], 6)
	s.tube(iron, [[Vector3(0, 0.48, 0), 0.047], [Vector3(0, 0.66, 0), 0.047]], 6)
	s.is_faceted = true
	s.spike(iron, Vector3(0, 0.57, -0.02), Vector3(0, 0.57, -0.19), 0.05, 4)
	s.tube(Paint.tint(), [[Vector3(0, 0.57, 0.02), Vector2(0.04, 0.07)], [Vector3(0, 0.57, 0.13), Vector2(0.035, 0.1)], [Vector3(0, 0.57, 0.23), Vector2(0.025, 0.22)]], 6)
	s.tube(Paint.tint(1.35), [[Vector3(0, 0.57, 0.23), Vector2(0.025, 0.22)], [Vector3(0, 0.57, 0.32), Vector2(0.002, 0.13)]], 6)


static func staff(s: Sculpt) -> void:
	var wood := Paint.plain("6b4426")
	s.place = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(-30)))
	s.tube(wood, [[Vector3(0, -0.6, 0), 0.02], [Vector3(0, 0, 0), 0.028], [Vector3(0, 0.5, 0.015), 0.027], [Vector3(0, 0.74, 0), 0.045]], 6)
	for side: float in [-1.0, 1.0]:
		s.tube(wood, [[Vector3(0, 0.7, 0), 0.03], [Vector3(0, 0.82, 0.11 * side), 0.026], [Vector3(0, 0.98, 0.09 * side), 0.0]], 5)
	s.is_faceted = true
	s.tube(Paint.tint(1.3), [[Vector3(0, 0.76, 0), 0.0], [Vector3(0, 0.89, 0), 0.075], [Vector3(0, 1.08, 0), 0.0]], 5)


static func bow(s: Sculpt) -> void:
	s.place = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(-25)) * Basis(Vector3.UP, deg_to_rad(35)))
	for end: float in [-1.0, 1.0]:
		s.tube(Paint.tint(), [[Vector3.ZERO, 0.028], [Vector3(0, 0.2 * end, 0), 0.032], [Vector3(0, 0.4 * end, -0.09), 0.025], [Vector3(0, 0.52 * end, -0.19), 0.018], [Vector3(0, 0.6 * end, -0.17), 0.008]], 5)
	s.tube(Paint.plain("f1e4c3"), [[Vector3(0, -0.52, -0.19), 0.006], [Vector3(0, 0.52, -0.19), 0.006]], 3)


static func helmet(s: Sculpt) -> void:
	s.place.origin = Person.SKULL
	s.dome(Paint.tint(), Vector3(0, 0.015, 0), Vector3(0.315, 0.3, 0.305), Vector3(72, 112, 122), 12, Person.SKULL_POWER)
	s.tube(Paint.tint(0.7), [[Vector3(0, 0.095, 0), Vector2(0.338, 0.33)], [Vector3(0, 0.16, 0), Vector2(0.325, 0.315)]], 12)
	s.ball(Paint.tint(0.7), Vector3(0, 0.15, 0), Vector3(0.04, 0.195, 0.315), Vector3.ZERO, 12, Person.SKULL_POWER)
	s.ball(Paint.plain("e0b346"), Vector3(0, 0.128, 0.325), Vector3(0.035, 0.035, 0.02), Vector3.ZERO, 6)
	s.tube(Paint.plain("c8423a"), [[Vector3(0, 0.32, 0.02), 0.02], [Vector3(0, 0.42, -0.05), Vector2(0.04, 0.06)], [Vector3(0, 0.42, -0.2), Vector2(0.045, 0.07)], [Vector3(0, 0.28, -0.36), 0.0]], 6)


static func hat(s: Sculpt) -> void:
	s.place = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(-9)), Person.SKULL)
	s.ball(Paint.tint(0.85), Vector3(0, 0.14, 0), Vector3(0.46, 0.035, 0.46), Vector3.ZERO, 12)
	s.tube(Paint.plain("e0b346"), [[Vector3(0, 0.15, 0), 0.305], [Vector3(0, 0.23, 0), 0.28]], 12)
	s.tube(Paint.tint(), [[Vector3(0, 0.22, 0), 0.275], [Vector3(0, 0.38, 0), 0.18], [Vector3(0, 0.54, -0.05), 0.1], [Vector3(0, 0.62, -0.15), 0.05], [Vector3(0, 0.59, -0.29), 0.0]], 12)


## About the bone "spine".
static func armor(s: Sculpt) -> void:
	s.tube(Paint.tint(), [
		[Vector3(0, 0.03, 0), Vector2(0.22, 0.175)], [Vector3(0, 0.2, 0.005), Vector2(0.25, 0.205)],
		[Vector3(0, 0.36, 0), Vector2(0.235, 0.178)], [Vector3(0, 0.42, 0), 0.13],
	], 10)
	s.tube(Paint.tint(0.7), [[Vector3(0, 0.02, 0), Vector2(0.228, 0.183)], [Vector3(0, 0.08, 0), Vector2(0.24, 0.195)]], 10)
	s.is_mirrored = true
	for y: float in [0.17, 0.27]:
		s.ball(Paint.plain("e0b346"), Vector3(0.07, y, 0.195), Vector3.ONE * 0.018, Vector3.ZERO, 4)
	s.place = Transform3D(Basis(Vector3.BACK, deg_to_rad(-24)), Vector3(0.255, 0.325, 0))
	s.dome(Paint.tint(1.12), Vector3.ZERO, Vector3(0.145, 0.125, 0.14), Vector3.ONE * 88.0, 8)
	s.dome(Paint.tint(0.7), Vector3(0.01, -0.035, 0), Vector3(0.155, 0.11, 0.15), Vector3.ONE * 90.0, 8)


## An amulet, about the bone "spine". It stands clear of armour.
static func gem(s: Sculpt) -> void:
	s.ball(Paint.plain("e0b346"), Vector3(0, 0.27, 0.185), Vector3(0.05, 0.06, 0.03), Vector3.ZERO, 6)
	s.is_mirrored = true
	s.tube(Paint.plain("553620"), [[Vector3(0.01, 0.31, 0.195), 0.01], [Vector3(0.09, 0.4, 0.16), 0.01]], 3)
	s.is_mirrored = false
	s.is_faceted = true
	s.ball(Paint.tint(1.2), Vector3(0, 0.27, 0.205), Vector3(0.036, 0.046, 0.026), Vector3.ZERO, 5)


## The player's own right arm in first person, with the fist at the origin.
static func own_arm(s: Sculpt) -> void:
	s.ball(Paint.skin(), Vector3.ZERO, Vector3(0.058, 0.062, 0.066), Vector3.ZERO, 12, 2.5)
	s.ball(Paint.skin(0.95), Vector3(0.04, 0.035, 0.015), Vector3(0.024, 0.026, 0.042))
	s.tube(Paint.plain("7a4c2a"), [[Vector3(0, 0, -0.05), 0.054], [Vector3(0, 0, -0.17), 0.07]], 10)
	s.tube(Paint.tint(0.85), [[Vector3(0, 0, -0.16), 0.058], [Vector3(0, 0, -0.65), 0.07]], 10)
