extends Node3D
## A portal: a ring of stones around a swirl, and its name.

const Plate := preload("../plate.gd")
const Terrain := preload("res://addons/waystone/terrain.gd")

const _STONES := 12


func _init(portal: Dictionary, terrain: Terrain, colour: Color) -> void:
	var x: float = portal["at"][0]
	var z: float = portal["at"][1]
	position = Vector3(x, terrain.height_at(x, z), z)
	var radius := maxf(portal["radius"], 1.5) + 0.4
	var centre := Vector3.UP * radius * 0.75

	var block := BoxMesh.new()
	block.size = Vector3(0.5, radius * TAU / _STONES, 0.7)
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

	add_child(Plate.new(portal["name"], centre.y + radius + 0.7))
