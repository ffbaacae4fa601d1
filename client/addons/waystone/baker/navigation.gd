extends RefCounted
## Bakes a level's navigation mesh, in tiles.
##
## Godot's baker takes time and memory for each cell of ground. So only tiles with
## a wall in them get cells small enough for a doorway, open country gets larger
## ones, and a flat floor needs none.

const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneSettings := preload("res://addons/waystone/nodes/level_settings.gd")
const WaystoneShapes2D := preload("res://addons/waystone/baker/shapes_2d.gd")
const WaystoneSolids := preload("res://addons/waystone/baker/solids.gd")

const _UNIT := 1.0 / WaystoneLevel.UNITS_PER_METRE
# Sizes in small cells. A wall also takes the cell that it is in, so that paths
# keep about a body's radius from it.
const _RADIUS := 3
const _LARGE_CELL := 3
const _BORDER := 12
const _TILE := 192
const _BLOCK := 8 * _TILE
# Godot's baker counts heights in 13 bits.
const _MAX_LAYERS := 8000
const _CELL_HEIGHT := 1.0 / 32.0
# The metres by which the mesh may miss the floor's height.
const _HEIGHT_ERROR := 0.2
# How far beyond the scene paths go, on the floor that a world boundary makes.
const _MARGIN := 64.0
# The metres under the surface at which a body floats.
const _WADE_DEPTH := 1.0
# The tiles that wait in memory for a thread.
const _BATCH := 64

## Three corners for each triangle, in metres.
var faces := PackedVector3Array()

var _level: WaystoneLevel
var _settings: WaystoneSettings
var _solids: WaystoneSolids
var _cell: float
var _region: AABB
var _water := PackedVector3Array()
# Each is [origin, mesh, source].
var _waiting: Array[Array] = []


## Every door of [param level] must be open.
func _init(level: WaystoneLevel, settings: WaystoneSettings, bounds: AABB, water: Array) -> void:
	_level = level
	_settings = settings
	_solids = WaystoneSolids.new(level)
	# A whole number of units is exact as a float, so tiles meet exactly.
	_cell = snappedf(settings.body_radius / (_RADIUS + 0.2), 2.0 * _UNIT)
	_region = bounds if level.pixels_per_metre else bounds.grow(_MARGIN)
	for prism: Dictionary in water if not level.pixels_per_metre else []:
		_add_water(prism)

	var size := _BLOCK * _cell
	for z: int in range(floori(_region.position.z / size) - 1, ceili(_region.end.z / size)):
		for x: int in range(floori(_region.position.x / size) - 1, ceili(_region.end.x / size)):
			# Walls stand on round numbers, where they would take the cells on both sides.
			_add_block(Rect2(Vector2(x, z) * size + Vector2.ONE * _cell / 2.0, Vector2.ONE * size))
	_bake_waiting()


# Bodies float, so paths cross deep water at that height.
func _add_water(prism: Dictionary) -> void:
	var y: float = prism.top * _UNIT - _WADE_DEPTH
	var outline: Array = prism.outline
	for i: int in range(2, outline.size() if y > prism.bottom * _UNIT else 0):
		for corner: Array in [outline[0], outline[i - 1], outline[i]]:
			_water.append(Vector3(corner[0] * _UNIT, y, corner[1] * _UNIT))


func _add_block(block: Rect2) -> void:
	var ground := Rect2(_region.position.x, _region.position.z, _region.size.x, _region.size.z)
	if not block.intersects(ground) or _add_plain(block, _faces_near(block)):
		return
	for z: int in range(0, _BLOCK, _TILE):
		for x: int in range(0, _BLOCK, _TILE):
			var tile := Rect2(block.position + Vector2(x, z) * _cell, Vector2.ONE * _TILE * _cell)
			if tile.intersects(ground):
				var near := _faces_near(tile)
				if not _add_plain(tile, near):
					_add_tile(tile, near)


# The clockwise triangles that bear on the mesh of a square.
func _faces_near(square: Rect2) -> PackedVector3Array:
	var rect := square.grow(_BORDER * _cell)
	var box := AABB(Vector3(rect.position.x, _region.position.y, rect.position.y), Vector3(rect.size.x, _region.size.y, rect.size.y))
	var near := PackedVector3Array()
	for triangle: int in _solids.overlapping(box):
		var corners := _solids.corners(triangle)
		# Nobody walks on the walls of a 2D level.
		if not _level.pixels_per_metre or minf(corners[0].y, minf(corners[1].y, corners[2].y)) <= 0.0:
			near.append_array(corners)
	for i: int in range(0, _water.size(), 3):
		if AABB(_water[i], Vector3.ZERO).expand(_water[i + 1]).expand(_water[i + 2]).intersects(box):
			near.append_array(_water.slice(i, i + 3))
	return near


# Deals with a square that is empty, or that one flat floor covers.
func _add_plain(square: Rect2, near: PackedVector3Array) -> bool:
	if near.is_empty():
		return true
	if near.size() > 3 * 16:
		return false
	var top := near[0].y
	for corner: Vector3 in near:
		top = maxf(top, corner.y)
	var bare: Array[PackedVector2Array] = [WaystoneShapes2D.corners(square.grow(_BORDER * _cell))]
	for i: int in range(0, near.size(), 3):
		if near[i].y != near[i + 1].y or near[i].y != near[i + 2].y:
			return false
		if Plane(near[i], near[i + 1], near[i + 2]).normal.y < 0.0:
			continue
		if near[i].y != top:
			return false
		bare = _subtract(bare, [_flat(near[i]), _flat(near[i + 1]), _flat(near[i + 2])])
	if bare:
		return false
	var corners := WaystoneShapes2D.corners(square)
	for i: int in [0, 1, 2, 0, 2, 3]:
		faces.append(Vector3(corners[i].x, top, corners[i].y))
	return true


func _add_tile(tile: Rect2, near: PackedVector3Array) -> void:
	var low := INF
	var high := -INF
	var open := _LARGE_CELL * _cell * tan(deg_to_rad(_settings.max_slope)) < _settings.step_height
	for i: int in range(0, near.size(), 3):
		low = minf(low, minf(near[i].y, minf(near[i + 1].y, near[i + 2].y)))
		high = maxf(high, maxf(near[i].y, maxf(near[i + 1].y, near[i + 2].y)))
		open = open and absf(Plane(near[i], near[i + 1], near[i + 2]).normal.y) > 0.25
	var origin := Vector3(tile.position.x, floorf(maxf(low, _region.position.y)) - 1.0 - _CELL_HEIGHT / 2.0, tile.position.y)
	var height := minf(high, _region.end.y) + 1.0 - origin.y
	var source := NavigationMeshSourceGeometryData3D.new()
	source.add_faces(near, Transform3D(Basis.IDENTITY, -origin))
	_waiting.append([origin, _new_mesh(_cell * (_LARGE_CELL if open else 1), height), source])
	if _waiting.size() == _BATCH:
		_bake_waiting()


func _new_mesh(cell: float, height: float) -> NavigationMesh:
	var layer := _CELL_HEIGHT * nearest_po2(ceili(height / _CELL_HEIGHT / _MAX_LAYERS))
	var border := _BORDER * _cell
	var side := _TILE * _cell + 2.0 * border
	var mesh := NavigationMesh.new()
	mesh.cell_size = cell
	mesh.cell_height = layer
	mesh.border_size = border
	mesh.filter_baking_aabb = AABB(Vector3(-border, 0.0, -border), Vector3(side, height, side))
	mesh.agent_radius = _RADIUS * _cell
	mesh.agent_height = ceilf(_settings.body_height / layer) * layer
	mesh.agent_max_climb = floorf(_settings.step_height / layer) * layer
	mesh.agent_max_slope = _settings.max_slope + 0.05 # A ramp of just that slope counts.
	mesh.edge_max_error = 1.0
	mesh.detail_sample_distance = 8.0
	mesh.detail_sample_max_error = _HEIGHT_ERROR / layer
	mesh.filter_low_hanging_obstacles = true
	mesh.filter_walkable_low_height_spans = true
	return mesh


func _bake_waiting() -> void:
	if _waiting.is_empty():
		return
	var bake := func(i: int) -> void: NavigationServer3D.bake_from_source_geometry_data(_waiting[i][1], _waiting[i][2])
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(bake, _waiting.size(), -1, true))
	for tile: Array in _waiting:
		for island: PackedVector3Array in _islands(tile[1], tile[0]):
			# Godot's baker sees only surfaces, so it also finds floors inside solids.
			if not _solids.contain(_middle(island) + Vector3.UP * _settings.body_height / 2.0):
				faces.append_array(island)
	_waiting.clear()


# The triangles of each connected part of a mesh.
static func _islands(mesh: NavigationMesh, origin: Vector3) -> Array:
	var points := mesh.get_vertices()
	var parents := PackedInt32Array(range(points.size()))
	for i: int in mesh.get_polygon_count():
		var polygon := mesh.get_polygon(i)
		for corner: int in polygon:
			parents[_find(parents, corner)] = _find(parents, polygon[0])
	var islands := {}
	for i: int in mesh.get_polygon_count():
		var polygon := mesh.get_polygon(i)
		var island: PackedVector3Array = islands.get_or_add(_find(parents, polygon[0]), PackedVector3Array())
		for corner: int in polygon:
			island.append(origin + points[corner])
	return islands.values()


static func _find(parents: PackedInt32Array, i: int) -> int:
	while parents[i] != i:
		parents[i] = parents[parents[i]]
		i = parents[i]
	return i


# The centre of the largest triangle.
static func _middle(triangles: PackedVector3Array) -> Vector3:
	var largest := -1.0
	var centre := Vector3.ZERO
	for i: int in range(0, triangles.size(), 3):
		var area := (triangles[i + 1] - triangles[i]).cross(triangles[i + 2] - triangles[i]).length_squared()
		if area > largest:
			largest = area
			centre = (triangles[i] + triangles[i + 1] + triangles[i + 2]) / 3.0
	return centre


# A hole is kept as a polygon, so the result is empty only if all is covered.
static func _subtract(polygons: Array[PackedVector2Array], cover: PackedVector2Array) -> Array[PackedVector2Array]:
	var grown := Geometry2D.offset_polygon(cover, 0.01) # This closes the seams between triangles.
	if grown.is_empty():
		return polygons
	var rest: Array[PackedVector2Array] = []
	for polygon: PackedVector2Array in polygons:
		rest.append_array(Geometry2D.clip_polygons(polygon, grown[0]))
	return rest


static func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
