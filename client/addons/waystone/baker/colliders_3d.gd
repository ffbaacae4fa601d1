extends "res://addons/waystone/baker/colliders.gd"
## Reads static bodies, GridMaps and CSG.

const WaystoneShapes3D := preload("res://addons/waystone/baker/shapes_3d.gd")

var _shapes := WaystoneShapes3D.new()
# Each is [node, plane, door].
var _boundaries: Array[Array] = []


static func is_collider(node: Node) -> bool:
	return node is PhysicsBody3D or node is SoftBody3D or node is GridMap \
			or (node is CSGShape3D and node.is_root_shape() and node.use_collision)


func add_node(node: Node, door: int) -> void:
	if node is CSGShape3D and node.is_root_shape() and not node.use_collision and not _pictures_a_collider(node):
		_report.skip(path_of(node), "its Use Collision is off")
	if not is_collider(node) or not _on_solid_layer(node, node.collision_layer):
		return
	if node is GridMap:
		_add_grid_map(node, door)
	elif node is CSGShape3D:
		var meshes: Array = node.get_meshes()
		if meshes.is_empty() or meshes[1].get_surface_count() == 0:
			_report.skip(path_of(node), "its CSG operations leave nothing")
		else:
			_add(node, WaystoneShapes3D.place(meshes[1].get_faces(), node.global_transform), door)
	elif node is PhysicsBody3D and not _is_removed(node):
		for found: Array in _shapes_of(node):
			_add_shape(found[0], found[1], found[2], door)


func add_faces(node: Node, faces: Variant, door: int) -> void:
	if not faces is PackedVector3Array or faces.size() % 3 != 0:
		_report.fail("%s: _waystone_faces must return a PackedVector3Array of three corners a triangle" % path_of(node))
		return
	_add(node, WaystoneShapes3D.place(faces, placement(node)), door)


func finish() -> AABB:
	if not _geometry.has_bounds and _boundaries:
		_geometry.include(_boundaries[0][1].get_center())
	var scene := _geometry.bounds
	for boundary: Array in _boundaries:
		_add(boundary[0], WaystoneShapes3D.under_plane(boundary[1], scene), boundary[2])
	return scene


func placement(node: Node) -> Transform3D:
	return node.global_transform if node is Node3D else Transform3D.IDENTITY


func area_parts(area: Node) -> Array[PackedVector3Array]:
	var parts: Array[PackedVector3Array] = []
	for found: Array in _shapes_of(area):
		var corners := _shapes.faces(found[1], found[2])
		if corners.is_empty():
			_report.skip(path_of(found[0]), "a %s cannot be an area" % found[1].get_class())
		else:
			parts.append(corners)
	return parts


func _add_grid_map(map: GridMap, door: int) -> void:
	var items := map.mesh_library.get_item_list() if map.mesh_library else PackedInt32Array()
	var cells := map.get_used_cells()
	cells.sort()
	var has_shapes := false
	for cell: Vector3i in cells:
		var item := map.get_cell_item(cell)
		if item not in items:
			_report.skip(path_of(map), "its mesh library has no item %d" % item)
			continue
		var basis := map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale)
		var transform := map.global_transform * Transform3D(basis, map.map_to_local(cell))
		var shapes := map.mesh_library.get_item_shapes(item)
		for i: int in range(0, shapes.size(), 2):
			if shapes[i]:
				has_shapes = true
				_add_shape(map, shapes[i], transform * shapes[i + 1], door)
	if cells and not has_shapes:
		_report.skip(path_of(map), "none of its items has a collision shape in the mesh library")


# CSG often stands in for the mesh of a body, or of water.
func _pictures_a_collider(csg: Node) -> bool:
	var above := csg.get_parent()
	while above and not above is CollisionObject3D:
		above = above.get_parent()
	return above != null or not csg.find_children("*", "PhysicsBody3D", true, false).is_empty()


func _add_shape(node: Node, shape: Shape3D, transform: Transform3D, door: int) -> void:
	if shape is WorldBoundaryShape3D:
		_boundaries.append([node, transform * shape.plane.normalized(), door])
		return
	var faces := _shapes.faces(shape, transform)
	if faces.is_empty():
		_report.skip(path_of(node), "its %s has no surface" % shape.get_class())
	elif shape is ConcavePolygonShape3D and shape.backface_collision:
		var backs := faces.duplicate()
		backs.reverse()
		faces.append_array(backs)
	_add(node, faces, door)
