extends Node3D
## A portal: a ring of stones around a swirl, and its name.

const WaystoneSign := preload("sign.gd")

const _STONES := 12


func _init(title: String, radius: float, colour: Color) -> void:
	var centre := Vector3.UP * radius * 0.75

	var block := BoxMesh.new()
	block.size = Vector3(0.26, TAU / _STONES, 0.37) * radius
	block.material = StandardMaterial3D.new()
	block.material.albedo_color = Color("8d8a88")
	for i: int in _STONES:
		var stone := MeshInstance3D.new()
		stone.mesh = block
		stone.rotation.z = i * TAU / _STONES
		stone.position = centre + stone.basis.x * radius
		stone.scale = Vector3(1.25, 1.0, 1.2) if i % 2 else Vector3.ONE
		add_child(stone)

	var disc := QuadMesh.new()
	disc.size = Vector2.ONE * radius * 2.0
	disc.material = ShaderMaterial.new()
	disc.material.shader = preload("gate.gdshader")
	disc.material.set_shader_parameter(&"colour", colour)
	var swirl := MeshInstance3D.new()
	swirl.mesh = disc
	swirl.position = centre
	add_child(swirl)

	add_child(WaystoneSign.new(title, centre.y + radius * 1.3))
