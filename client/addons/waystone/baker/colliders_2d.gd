extends "res://addons/waystone/baker/colliders.gd"
## Reads static bodies and tile maps, and stands their polygons on a floor as walls.

const WaystoneShapes2D := preload("res://addons/waystone/baker/shapes_2d.gd")
const WaystoneShapes3D := preload("res://addons/waystone/baker/shapes_3d.gd")

const _BOTTOM := -1.0
const _TOP := 3.0
const _DEFAULT_PIXELS_PER_METRE := 32
const _MAX_PIXELS_PER_METRE := 4096

# Each is [node, plane, door].
var _boundaries: Array[Array] = []
# The convex parts of each polygon of a tile.
var _tile_parts := {}


func _init(root: Node, settings: WaystoneSettings, geometry: WaystoneGeometry, report: WaystoneReport) -> void:
	super(root, settings, geometry, report)
	pixels_per_metre = settings.pixels_per_metre if settings.pixels_per_metre > 0 else _tile_size(root)
	pixels_per_metre = mini(pixels_per_metre, _MAX_PIXELS_PER_METRE) if pixels_per_metre else _DEFAULT_PIXELS_PER_METRE


static func is_collider(node: Node) -> bool:
	return node is PhysicsBody2D or node is TileMapLayer


func add_node(node: Node, door: int) -> void:
	if node is TileMapLayer:
		_add_layer(node, door)
	elif node is PhysicsBody2D:
		if _on_solid_layer(node, node.collision_layer) and not _is_removed(node):
			_add_body(node, door)
	elif node is Node2D and node.is_visible_in_tree() and not node.get_canvas_layer_node():
		# The ground may be a picture, and bodies must be able to walk all over it.
		if node is Sprite2D and node.texture:
			_include(node.global_transform * WaystoneShapes2D.corners(node.get_rect()))
		elif node is Polygon2D:
			_include(node.global_transform.translated_local(node.offset) * node.polygon)


func add_faces(node: Node, faces: Variant, door: int) -> void:
	if not faces is PackedVector2Array or faces.size() % 3 != 0:
		_report.fail("%s: _waystone_faces must return a PackedVector2Array of three corners a triangle" % path_of(node))
		return
	var corners: PackedVector2Array = node.global_transform * faces if node is Node2D else faces
	for i: int in range(0, corners.size(), 3):
		_add_wall(node, corners.slice(i, i + 3), door)


func finish() -> AABB:
	if _settings.bounds.has_area():
		_geometry.has_bounds = false
		_include(WaystoneShapes2D.corners(_settings.bounds))
	var scene := _geometry.bounds
	if not _geometry.has_bounds or scene.size.x <= 0.0 or scene.size.z <= 0.0:
		return scene
	scene.position.y = _BOTTOM
	scene.size.y = _TOP - _BOTTOM
	for boundary: Array in _boundaries:
		_add(boundary[0], WaystoneShapes3D.under_plane(boundary[1], scene), boundary[2])
	if _geometry.count() == 0:
		_report.warn(path_of(_root), "nothing is solid. A tile needs a polygon on a physics layer of its tile set")
	var a := Vector3(scene.position.x, 0.0, scene.position.z)
	var c := Vector3(scene.end.x, 0.0, scene.end.z)
	_add(_root, [a, Vector3(c.x, 0.0, a.z), c, a, c, Vector3(a.x, 0.0, c.z)], -1)
	return scene


func placement(node: Node) -> Transform3D:
	# A Node2D faces along its X.
	var facing: Vector2 = node.global_transform.x
	return Transform3D(Basis(Vector3.UP, atan2(-facing.x, -facing.y)), _metres(node.global_position, 0.0))


func area_parts(area: Node) -> Array[PackedVector3Array]:
	var parts: Array[PackedVector3Array] = []
	for found: Array in _shapes_of(area):
		var polygons := WaystoneShapes2D.polygons(found[1], found[2])
		if polygons.is_empty() or polygons[0].size() < 3:
			_report.skip(path_of(found[0]), "a %s cannot be an area" % found[1].get_class())
			continue
		for polygon: PackedVector2Array in polygons:
			parts.append(_prism(polygon))
	return parts


func _add_body(body: PhysicsBody2D, door: int) -> void:
	for found: Array in _shapes_of(body):
		var node: Node = found[0]
		var shape: Shape2D = found[1]
		var transform: Transform2D = found[2]
		if body.is_shape_owner_one_way_collision_enabled(found[3]):
			_report.skip(path_of(node), "it has one-way collision")
		elif shape is WorldBoundaryShape2D:
			var point := _metres(transform * (shape.normal * shape.distance / shape.normal.length_squared()), 0.0)
			var normal: Vector2 = shape.normal * Transform2D(transform.x, transform.y, Vector2.ZERO).affine_inverse()
			_geometry.include(point)
			_boundaries.append([node, Plane(Vector3(normal.x, 0.0, normal.y).normalized(), point), door])
		else:
			var polygons := WaystoneShapes2D.polygons(shape, transform)
			if polygons.is_empty():
				_report.skip(path_of(node), "its %s has no outline" % shape.get_class())
			for polygon: PackedVector2Array in polygons:
				_add_wall(node, polygon, door)


func _add_layer(layer: TileMapLayer, door: int) -> void:
	var tile_set := layer.tile_set
	if not layer.enabled or not tile_set:
		return
	var solid: Array[int] = []
	for physics: int in tile_set.get_physics_layers_count() if layer.collision_enabled else 0:
		if _on_solid_layer(layer, tile_set.get_physics_layer_collision_layer(physics)):
			solid.append(physics)

	var tile := Rect2(-tile_set.tile_size / 2.0, tile_set.tile_size)
	var used := Rect2()
	var parts: Array[PackedVector2Array] = []
	var cells := layer.get_used_cells()
	cells.sort()
	for cell: Vector2i in cells:
		var centre := layer.map_to_local(cell)
		var rect := Rect2(tile.position + centre, tile.size)
		used = used.merge(rect) if used.has_area() else rect
		var data := _tile_data(layer, cell) if solid else null
		if data:
			var transform := WaystoneShapes2D.tile_transform(layer.get_cell_alternative_tile(cell)).translated(centre)
			for part: PackedVector2Array in _parts_of_tile(layer, data, solid):
				parts.append(transform * part)
	if cells and not layer.get_canvas_layer_node():
		_include(layer.global_transform * WaystoneShapes2D.corners(used))
	for part: PackedVector2Array in WaystoneShapes2D.merge_rectangles(parts):
		_add_wall(layer, layer.global_transform * part, door)


# A tile that is a scene has no data: it is baked as a child of the layer.
func _tile_data(layer: TileMapLayer, cell: Vector2i) -> TileData:
	var id := layer.get_cell_source_id(cell)
	var source := layer.tile_set.get_source(id) if layer.tile_set.has_source(id) else null
	if source is TileSetScenesCollectionSource:
		return null
	if source and not source.texture:
		if not _report.failed():
			_report.fail("%s: the image of its tile set's source %d cannot be loaded" % [path_of(layer), id])
	elif source and source.has_tile(layer.get_cell_atlas_coords(cell)):
		return layer.get_cell_tile_data(cell)
	else:
		_report.skip(path_of(layer), "some of its tiles are not in its tile set")
	return null


func _parts_of_tile(layer: TileMapLayer, data: TileData, solid: Array[int]) -> Array[PackedVector2Array]:
	var key := [layer, data]
	if key in _tile_parts:
		return _tile_parts[key]
	var parts: Array[PackedVector2Array] = []
	for physics: int in solid:
		for i: int in data.get_collision_polygons_count(physics):
			var points := data.get_collision_polygon_points(physics, i)
			if data.is_collision_polygon_one_way(physics, i):
				_report.skip(path_of(layer), "some of its tiles have one-way collision")
			elif points.size() >= 3:
				parts.append_array(Geometry2D.decompose_polygon_in_convex(points))
	_tile_parts[key] = parts
	return parts


func _add_wall(node: Node, polygon: PackedVector2Array, door: int) -> void:
	_add(node, _prism(polygon), door)


func _prism(polygon: PackedVector2Array) -> PackedVector3Array:
	var to_metres := Transform2D.IDENTITY.scaled(Vector2.ONE / pixels_per_metre)
	return WaystoneShapes3D.prism(to_metres * polygon, _BOTTOM, _TOP)


func _include(points: PackedVector2Array) -> void:
	for point: Vector2 in points:
		_geometry.include(_metres(point, 0.0))


func _metres(pixel: Vector2, y: float) -> Vector3:
	return Vector3(pixel.x / pixels_per_metre, y, pixel.y / pixels_per_metre)


# The shorter side of the first tiles under a node, or 0.
static func _tile_size(node: Node) -> int:
	if node is TileMapLayer and node.tile_set:
		var size := Vector2(node.tile_set.tile_size) * (node as Node2D).global_scale.abs()
		return roundi(minf(size.x, size.y))
	for child: Node in node.get_children(true):
		var size := _tile_size(child)
		if size:
			return size
	return 0
