extends RefCounted
## Finds a way over an island's squares, round its cliffs.

const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

const _SPACING: float = WaystoneTerrain.SPACING
# In squares: how far to the side a way may lead, and the most that are searched.
const _MARGIN := 24
const _MAX_SQUARES := 200 * 200

var _terrain: WaystoneTerrain
var _profile: WaystoneProfile


func _init(terrain: WaystoneTerrain, profile: WaystoneProfile) -> void:
	_terrain = terrain
	_profile = profile


## The corners of a way, without its start, or none.
func find(from: Vector3, to: Vector3) -> PackedVector3Array:
	var start := Vector2(from.x, from.z)
	var goal := Vector2(to.x, to.z)
	if not Rect2(Vector2.ZERO, Vector2.ONE * _terrain.size).has_point(goal):
		return PackedVector3Array()
	var points := PackedVector2Array([goal]) if _is_clear(start, goal) else _search(start, goal)
	var corners := PackedVector3Array()
	for i: int in points.size():
		if i == points.size() - 1 or not _is_clear(start, points[i + 1]):
			start = points[i]
			corners.append(Vector3(start.x, _terrain.height_at(start.x, start.y), start.y))
	return corners


func _search(start: Vector2, goal: Vector2) -> PackedVector2Array:
	var all := Rect2i(Vector2i.ZERO, Vector2i.ONE * int(_terrain.size / _SPACING))
	var first := Vector2i(start / _SPACING).min(all.end - Vector2i.ONE)
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(first, Vector2i.ZERO).expand(Vector2i(goal / _SPACING)).grow(_MARGIN).intersection(all)
	if grid.region.get_area() > _MAX_SQUARES:
		return PackedVector2Array()
	grid.cell_size = Vector2.ONE * _SPACING
	grid.offset = grid.cell_size / 2.0
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	for row: int in range(grid.region.position.y, grid.region.end.y):
		for column: int in range(grid.region.position.x, grid.region.end.x):
			var square := Vector2i(column, row)
			var corner := Vector2(square) * _SPACING
			if square != first and (_is_steep(corner + grid.cell_size / 4.0) or _is_steep(corner + grid.cell_size * 0.75)):
				grid.set_point_solid(square)
	var points := grid.get_point_path(first, Vector2i(goal / _SPACING))
	if points:
		points[-1] = goal
	return points


func _is_clear(from: Vector2, to: Vector2) -> bool:
	var samples := ceili(from.distance_to(to) * 2.0)
	for i: int in samples:
		if _is_steep(from.lerp(to, (i + 1.0) / samples)):
			return false
	return true


func _is_steep(at: Vector2) -> bool:
	var ground := _terrain.surface(at.x, at.y)
	return ground[0] > _terrain.water - _profile.wade_depth and Vector2(ground[1], ground[2]).length() > _profile.max_slope
