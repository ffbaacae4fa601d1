extends RefCounted
## Things built from primitives: weapons, and the parts of creatures.

# Every part is one of these, scaled, so a thousand creatures share three meshes.
static var _meshes := {}


static func weapon(item: Dictionary) -> Node3D:
	var made := Node3D.new()
	var metal := paint(Color(item["color"]))
	var leather := paint(Color("4a3222"))
	if item["shape"] == "axe":
		box(made, leather, Vector3(0.0, 0.28, 0.0), Vector3(0.04, 0.85, 0.04))
		box(made, metal, Vector3(0.0, 0.58, -0.04), Vector3(0.05, 0.12, 0.18))
		ball(made, metal, Vector3(0.0, 0.58, -0.16), Vector3(0.03, 0.32, 0.2))
	else:
		box(made, leather, Vector3.ZERO, Vector3(0.035, 0.2, 0.035))
		ball(made, metal, Vector3(0.0, -0.11, 0.0), Vector3.ONE * 0.06)
		box(made, leather, Vector3(0.0, 0.11, 0.0), Vector3(0.04, 0.03, 0.22))
		box(made, metal, Vector3(0.0, 0.44, 0.0), Vector3(0.02, 0.64, 0.075))
		cone(made, metal, Vector3(0.0, 0.82, 0.0), Vector3(0.02, 0.12, 0.08))
	return made


static func paint(colour: Color, glows := false) -> StandardMaterial3D:
	var made := StandardMaterial3D.new()
	made.albedo_color = colour
	if glows:
		made.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return made


static func box(parent: Node3D, material: Material, at: Vector3, size: Vector3) -> MeshInstance3D:
	return _part(parent, "box", material, at, size)


static func ball(parent: Node3D, material: Material, at: Vector3, size: Vector3) -> MeshInstance3D:
	return _part(parent, "ball", material, at, size)


## Points along +Y.
static func cone(parent: Node3D, material: Material, at: Vector3, size: Vector3) -> MeshInstance3D:
	return _part(parent, "cone", material, at, size)


static func _part(parent: Node3D, shape: String, material: Material, at: Vector3, size: Vector3) -> MeshInstance3D:
	if _meshes.is_empty():
		var sphere := SphereMesh.new()
		sphere.radial_segments = 10
		sphere.rings = 6
		var spike := CylinderMesh.new()
		spike.top_radius = 0.0
		spike.height = 1.0
		spike.radial_segments = 8
		spike.rings = 0
		_meshes = {"box": BoxMesh.new(), "ball": sphere, "cone": spike}
	var made := MeshInstance3D.new()
	made.mesh = _meshes[shape]
	made.material_override = material
	made.position = at
	made.scale = size
	parent.add_child(made)
	return made
