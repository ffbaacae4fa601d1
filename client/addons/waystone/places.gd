extends RefCounted
## Turns the places that content names into points of a level or an island.

const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMarker := preload("res://addons/waystone/marker.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

# How far from a marker's radius a character still counts as standing at it.
const _MARKER_MARGIN := 0.5
# What counts as a floor for drawing something on, whoever may walk there.
const _HEADROOM := 1.8
const _MAX_SINKING := 0.5
const _MAX_SLOPE := 1.0


static func on_island(place: Variant, terrain: WaystoneTerrain) -> Vector3:
	if place is not Array or place.size() < 2:
		return Vector3.INF
	return Vector3(place[0], terrain.height_at(place[0], place[-1]), place[-1])


static func in_level(place: Variant, level: WaystoneLevel) -> Vector3:
	if place is Array and place.size() == 3:
		return _floor_under(Vector3(place[0], place[1], place[2]), level)
	var spawns := level.markers.values().filter(func(marker: WaystoneMarker) -> bool: return marker.kind == "spawn")
	if place is Array and place.size() == 2:
		var at := Vector3(place[0], 0.0, place[1]) / maxi(level.pixels_per_metre, 1)
		at.y = spawns[0].position.y if spawns else 0.0
		return _floor_nearest(at, level)
	# A zone with no spawn of its own uses the level's first.
	var found: WaystoneMarker = level.markers.get(place) if place else spawns.pop_front()
	return _floor_under(found.position, level) if found else Vector3.INF


## The nearest marker at which a character that is at [param at] can have arrived,
## or null.
static func arrival_at(at: Vector3, level: WaystoneLevel) -> WaystoneMarker:
	var nearest: WaystoneMarker = null
	for marker: WaystoneMarker in level.markers.values():
		var distance := at.distance_to(marker.position)
		if marker.kind in ["spawn", "place"] and distance <= marker.radius + _MARKER_MARGIN:
			if nearest == null or distance < at.distance_to(nearest.position):
				nearest = marker
	return nearest


static func _floor_under(at: Vector3, level: WaystoneLevel) -> Vector3:
	var under := _floors(at, level).filter(func(y: float) -> bool: return y <= at.y + _MAX_SINKING)
	return Vector3(at.x, under.max(), at.z) if under else at


static func _floor_nearest(at: Vector3, level: WaystoneLevel) -> Vector3:
	var nearest := INF
	for y: float in _floors(at, level):
		if absf(y - at.y) < absf(nearest - at.y):
			nearest = y
	return Vector3(at.x, nearest, at.z) if is_finite(nearest) else at


# The height of each walkable surface over or under a point, but for those that
# another covers, as a step covers the ground.
static func _floors(at: Vector3, level: WaystoneLevel) -> Array:
	var from := Vector3(at.x, level.bounds[4] + 1.0, at.z)
	var heights: Array[float] = []
	for triangle: int in level.overlapping(at.x, level.bounds[1] - 1.0, at.z, at.x, from.y, at.z):
		var corners := level.corners(triangle)
		var normal := (corners[1] - corners[0]).cross(corners[2] - corners[0])
		var hit: Variant = Geometry3D.ray_intersects_triangle(from, Vector3.DOWN, corners[0], corners[1], corners[2])
		if hit != null and Vector2(normal.x, normal.z).length() <= normal.y * _MAX_SLOPE:
			heights.append(hit.y)
	return heights.filter(func(y: float) -> bool:
		return not heights.any(func(other: float) -> bool: return other > y and other < y + _HEADROOM))
