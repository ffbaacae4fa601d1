extends MeshInstance3D
## The ground that an ability covers.

## The size of the mark of one that has no area.
@export_range(0.1, 3.0, 0.1, "suffix:m") var least_radius := 0.8
@export_range(0.05, 2.0, 0.05, "suffix:s") var fade_time := 0.45

## A caster whose cone this is.
var turn_with: Node3D


func _process(_delta: float) -> void:
	if is_instance_valid(turn_with):
		rotation.y = turn_with.rotation.y


func outline(ability: Dictionary, at: Vector3, yaw: float) -> void:
	var is_cone: bool = ability["aim"] == "cone"
	var radius := maxf(ability["range"] if is_cone else ability["radius"], least_radius)
	transform = Transform3D(Basis(Vector3.UP, yaw).scaled(Vector3(radius, 1.0, radius)), at + Vector3.UP * 0.05)
	material_override.set_shader_parameter(&"colour", Color(ability["color"]))
	material_override.set_shader_parameter(&"half_angle", deg_to_rad(ability["angle"]) / 2.0 if is_cone else PI)
	material_override.set_shader_parameter(&"rim", 0.12 / radius)


## Fills it from the middle, as a cast goes on.
func fill(seconds: float) -> void:
	create_tween().tween_method(_set_parameter.bind(&"filled"), 0.0, 1.0, seconds)


## Flashes, and is then freed.
func fade() -> void:
	_set_parameter(1.0, &"filled")
	var tween := create_tween()
	tween.tween_method(_set_parameter.bind(&"strength"), 1.5, 0.0, fade_time)
	tween.tween_callback(queue_free)


func _set_parameter(value: float, parameter: StringName) -> void:
	material_override.set_shader_parameter(parameter, value)
