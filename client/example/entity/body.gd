extends Area3D
## The room that an entity takes up. The camera stays out of it, and the crosshair finds
## it. It is a person's, unless [method fit] is called.


func fit(height: float, radius: float) -> void:
	var capsule: CapsuleShape3D = $Shape.shape
	capsule.radius = radius
	capsule.height = maxf(height, 2.0 * radius)
	$Shape.position.y = height / 2.0
