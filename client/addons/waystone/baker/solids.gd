extends RefCounted
## Answers the baker's questions about a level's triangles.

const WaystoneLevel := preload("res://addons/waystone/level.gd")

# Up comes first, since most points have nothing over them.
const _DIRECTIONS: Array[Vector3] = [Vector3.UP, Vector3.DOWN, Vector3.RIGHT, Vector3.LEFT, Vector3.BACK, Vector3.FORWARD]
# These odd lengths keep a line from passing along an edge.
const _NUDGE := Vector3(0.0031, 0.0027, 0.0014)
const _FAR := 32768.0

var _level: WaystoneLevel


func _init(level: WaystoneLevel) -> void:
	_level = level


func overlapping(box: AABB) -> PackedInt32Array:
	return _level.overlapping(box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z)


## Returns a triangle's corners, clockwise and in metres.
func corners(triangle: int) -> PackedVector3Array:
	var found := PackedVector3Array()
	for corner: int in [0, 2, 1]:
		var at := 3 * _level.triangles[4 * triangle + corner]
		found.append(Vector3(_level.vertices[at], _level.vertices[at + 1], _level.vertices[at + 2]) / WaystoneLevel.UNITS_PER_METRE)
	return found


## Tells whether [param point] is inside a solid, as docs/level-format.md defines it.
func contain(point: Vector3) -> bool:
	var from := point + _NUDGE
	var around := {}
	for direction: Vector3 in _DIRECTIONS:
		var exits := {}
		for triangle: int in overlapping(AABB(from, Vector3.ZERO).expand(from + direction * _FAR)):
			var shape := _level.triangles[4 * triangle + 3]
			if around and shape not in around:
				continue
			var c := corners(triangle)
			if Geometry3D.ray_intersects_triangle(from, direction, c[0], c[1], c[2]) != null:
				exits[shape] = exits.get(shape, 0) + (1 if Plane(c[0], c[1], c[2]).normal.dot(direction) > 0.0 else -1)
		around = {}
		for shape: int in exits:
			if exits[shape] > 0:
				around[shape] = true
		if around.is_empty():
			return false
	return true
