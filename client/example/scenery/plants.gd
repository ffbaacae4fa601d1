extends RefCounted
## Makes a chunk's trees, which are solid, and its grass, which is only for show.

const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

# A tree is scaled until its trunk has the radius that the terrain gives it.
const _TRUNK_RADIUS := 0.34
const _TUFTS_A_CHUNK := 700
const _GRASS_RANGE := 60.0

var _terrain: WaystoneTerrain
var _tree := ArrayMesh.new()
var _tuft := ArrayMesh.new()


func _init(terrain: WaystoneTerrain, look: Dictionary) -> void:
	_terrain = terrain
	var wood := SurfaceTool.new()
	wood.append_from(_cone(_TRUNK_RADIUS * 1.1, _TRUNK_RADIUS * 0.55, 5.0, 6), 0, _at(0.0, 2.0, 0.0))
	_commit(wood, _tree, Color(look["trunk"]), 0.008)

	var crown := SurfaceTool.new()
	if look["tree"] == "pine":
		for tier: int in 4:
			crown.append_from(_cone(2.2 - 0.42 * tier, 0.0, 2.6, 7), 0, _at(0.0, 3.9 + 1.25 * tier, 0.0))
	else:
		crown.append_from(_ball(2.2), 0, _at(0.0, 5.5, 0.0))
		crown.append_from(_ball(1.5), 0, _at(1.5, 4.4, 0.4))
		crown.append_from(_ball(1.4), 0, _at(-1.2, 4.5, 1.0))
		crown.append_from(_ball(1.3), 0, _at(-0.4, 4.3, -1.5))
	_commit(crown, _tree, Color(look["leaves"]), 0.008)

	var blades := SurfaceTool.new()
	blades.begin(Mesh.PRIMITIVE_TRIANGLES)
	for blade: int in 5:
		var turn := Basis(Vector3.UP, blade * 2.4)
		for point: Vector3 in [Vector3(-0.03, -0.05, 0.04), Vector3(0.03, -0.05, 0.04), Vector3(0.0, 0.2 + 0.03 * blade, 0.16)]:
			blades.add_vertex(turn * point)
	_commit(blades, _tuft, Color(look["grass"]), 0.15).set_shader_parameter(&"lit_as_ground", true)


func grow(area: Rect2) -> Node3D:
	var chance := RandomNumberGenerator.new()
	chance.seed = hash(area.position)
	var trees: Array[Transform3D] = []
	for tree: Vector4 in _terrain.trees_in(area):
		var stance := Basis(Vector3.UP, chance.randf() * TAU).scaled(Vector3.ONE * tree.w / _TRUNK_RADIUS)
		trees.append(Transform3D(stance, Vector3(tree.x, tree.y, tree.z)))

	var tufts: Array[Transform3D] = []
	for tuft: int in _TUFTS_A_CHUNK:
		var at := area.position + area.size * Vector2(chance.randf(), chance.randf())
		var ground := _terrain.surface(at.x, at.y)
		var is_meadow := ground[0] > _terrain.water + 1.8 and ground[0] < _terrain.max_height * 0.72
		if is_meadow and Vector2(ground[1], ground[2]).length() < 0.6:
			var stance := Basis(Vector3.UP, chance.randf() * TAU).scaled(Vector3.ONE * chance.randf_range(0.7, 1.5))
			tufts.append(Transform3D(stance, Vector3(at.x, ground[0], at.y)))

	var plants := _scatter(_tree, trees)
	var grass := _scatter(_tuft, tufts)
	grass.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	grass.visibility_range_end = _GRASS_RANGE
	plants.add_child(grass)
	return plants


func _scatter(mesh: Mesh, places: Array[Transform3D]) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	if places:
		node.multimesh = MultiMesh.new()
		node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		node.multimesh.mesh = mesh
		node.multimesh.instance_count = places.size()
		for i: int in places.size():
			node.multimesh.set_instance_transform(i, places[i])
	return node


func _commit(surface: SurfaceTool, mesh: ArrayMesh, colour: Color, sway: float) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = preload("plant.gdshader")
	material.set_shader_parameter(&"colour", colour)
	material.set_shader_parameter(&"sway", sway)
	surface.set_material(material)
	surface.commit(mesh)
	return material


func _cone(bottom: float, top: float, height: float, sides: int) -> Mesh:
	var cone := CylinderMesh.new()
	cone.bottom_radius = bottom
	cone.top_radius = top
	cone.height = height
	cone.radial_segments = sides
	cone.rings = 0
	return cone


func _ball(radius: float) -> Mesh:
	var ball := SphereMesh.new()
	ball.radius = radius
	ball.height = radius * 1.75
	ball.radial_segments = 7
	ball.rings = 3
	return ball


func _at(x: float, y: float, z: float) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, x + y), Vector3(x, y, z))
