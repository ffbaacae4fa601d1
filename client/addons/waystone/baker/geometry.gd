extends RefCounted
## The solid triangles of a level, in the file's units and winding.

const WaystoneLevel := preload("res://addons/waystone/level.gd")

const MAX_TRIANGLES := 4_000_000
## No coordinate may be farther from 0, in metres.
const MAX_COORDINATE := 16384.0

var vertices: Array[Vector3i] = []
## Three vertex numbers and a shape for each triangle.
var triangles := PackedInt32Array()
## The box round what was added, in metres. It means nothing while
## [member has_bounds] is false.
var bounds := AABB()
var has_bounds := false

var _numbers := {}
var _next_shape: int


## The first shapes of a level are its [param doors].
func _init(doors: int) -> void:
	_next_shape = doors


static func units(metres: float) -> int:
	return roundi(metres * WaystoneLevel.UNITS_PER_METRE)


static func point_units(point: Vector3) -> Array[int]:
	return [units(point.x), units(point.y), units(point.z)]


static func in_range(point: Vector3) -> bool:
	return point.is_finite() and point.abs().max(Vector3.ONE * MAX_COORDINATE) == Vector3.ONE * MAX_COORDINATE


static func flatten(points: Array[Vector3i]) -> PackedInt32Array:
	var numbers := PackedInt32Array()
	for point: Vector3i in points:
		numbers.append(point.x)
		numbers.append(point.y)
		numbers.append(point.z)
	return numbers


## Adds clockwise triangles as one shape, or as part of the [param door] with that
## number. Returns why it could not, or "".
func add(faces: PackedVector3Array, door := -1) -> String:
	if faces.is_empty():
		return ""
	if count() + faces.size() / 3.0 > MAX_TRIANGLES:
		return "with it the level has more than %d triangles" % MAX_TRIANGLES
	var box := AABB(faces[0], Vector3.ZERO)
	var sum := Vector3.ZERO # A box passes over a corner that is not a number.
	for corner: Vector3 in faces:
		box = box.expand(corner)
		sum += corner
	if not (sum.is_finite() and in_range(box.position) and in_range(box.end)):
		return "it does not lie within %d m of the origin" % MAX_COORDINATE
	include(box.position)
	include(box.end)

	var shape := door
	if door < 0:
		shape = _next_shape
		_next_shape += 1
	for i: int in range(0, faces.size(), 3):
		var a := _number(faces[i])
		var b := _number(faces[i + 2])
		var c := _number(faces[i + 1])
		if a != b and b != c and c != a:
			triangles.append_array([a, b, c, shape])
	return ""


## Grows the bounds to hold [param point].
func include(point: Vector3) -> void:
	bounds = bounds.expand(point) if has_bounds else AABB(point, Vector3.ZERO)
	has_bounds = true


func count() -> int:
	return triangles.size() >> 2


func _number(metres: Vector3) -> int:
	var point := Vector3i((metres * WaystoneLevel.UNITS_PER_METRE).round())
	var number: int = _numbers.get_or_add(point, vertices.size())
	if number == vertices.size():
		vertices.append(point)
	return number
