extends MeshInstance3D
## What a projectile looks like: a ball if it bursts, and otherwise a streak.


func dress(ability: Dictionary) -> void:
	material_override.albedo_color = Color(ability["color"])
	scale = Vector3(0.4, 0.4, 0.6) if ability["radius"] > 0.0 else Vector3(0.09, 0.09, 1.1)
