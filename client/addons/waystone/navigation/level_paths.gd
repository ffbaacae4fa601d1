extends RefCounted
## Finds a way over a level's navigation mesh, through no closed door.
##
## Godot's NavigationServer knows no doors, and the mesh is baked in tiles whose
## triangles may share only part of an edge. So A* goes from gate to gate, where a gate
## is what two triangles share, and the way is then pulled straight.

const WaystoneLevel := preload("res://addons/waystone/level.gd")

# How far from the mesh a way may start or end, in metres. A mesh keeps clear of walls.
const _REACH := 3.0
# The most that two tiles differ in height where they meet.
const _SEAM_HEIGHT := 0.6
# The height over the mesh at which a door is in the way.
const _WAIST := Vector3(0.0, 0.6, 0.0)
# The least that counts as a drop, and how many places to land are tried.
const _DROP := 0.5
const _MAX_DROPS := 4
const _CELL := 8.0

var _level: WaystoneLevel
var _graph := AStar3D.new()
# Three for each triangle.
var _corners := PackedVector3Array()
# Each gate's two ends, and its two triangles.
var _ends := PackedVector3Array()
var _sides := PackedInt32Array()
var _gates_of: Array[PackedInt32Array] = []
# The triangles within reach of each cell.
var _cells := {}
# Each door's box, and the pairs of gates that it parts.
var _door_boxes: Array[AABB] = []
var _door_links: Array[Array] = []


func _init(level: WaystoneLevel) -> void:
	_level = level
	for vertex: int in level.nav_triangles:
		_corners.append(_point(level.nav_vertices, vertex))
	_gates_of.resize(int(_corners.size() / 3.0))
	_find_doors()
	_find_gates()
	for triangle: int in _gates_of.size():
		_add_triangle(triangle)


## The corners of a way, without its start, or none.
func find(from: Vector3, to: Vector3) -> PackedVector3Array:
	var last := _locate(to)
	if last < 0:
		return PackedVector3Array()
	to = _nearest(last, to)
	_follow_doors()
	var first := _locate(from)
	var way := _search(_nearest(first, from), to, first, last) if first >= 0 else PackedVector3Array()
	# From the top of a crate or a ledge, the way begins with a drop.
	var below := _near(from).filter(func(triangle: int) -> bool:
		var landing := _nearest(triangle, from)
		return landing.y < from.y - _DROP and landing.distance_to(from) <= _REACH and not _is_shut(from, landing))
	below.sort_custom(func(a: int, b: int) -> bool: return _nearest(a, from).distance_to(from) < _nearest(b, from).distance_to(from))
	for triangle: int in below.slice(0, _MAX_DROPS):
		if way:
			break
		way = _search(_nearest(triangle, from), to, triangle, last)
		if way:
			way.insert(0, _nearest(triangle, from))
	return way


func _follow_doors() -> void:
	for is_open: bool in [true, false]: # a closed door outweighs an open one
		for door: int in _door_links.size():
			for link: Vector2i in _door_links[door] if _level.is_open(door) == is_open else []:
				if is_open:
					_graph.connect_points(link.x, link.y)
				else:
					_graph.disconnect_points(link.x, link.y)


func _search(from: Vector3, to: Vector3, first: int, last: int) -> PackedVector3Array:
	var start := _sides.size() >> 1
	_add_end(start, from, first)
	_add_end(start + 1, to, last)
	if first == last and not _is_shut(from, to):
		_graph.connect_points(start, start + 1)
	var gates := _graph.get_id_path(start, start + 1)
	_graph.remove_point(start)
	_graph.remove_point(start + 1)
	return _pull_straight(from, to, first, last, gates.slice(1, -1)) if gates else PackedVector3Array()


static func _point(vertices: PackedInt32Array, vertex: int) -> Vector3:
	return Vector3(vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]) / WaystoneLevel.UNITS_PER_METRE


func _find_doors() -> void:
	var boxes := {}
	for at: int in range(0, _level.triangles.size() if _level.doors else 0, 4):
		var shape := _level.triangles[at + 3]
		for corner: int in 3 if shape < _level.doors.size() else 0:
			var point := _point(_level.vertices, _level.triangles[at + corner])
			boxes[shape] = boxes.get(shape, AABB(point, Vector3.ZERO)).expand(point)
	for door: int in _level.doors.size():
		_door_boxes.append(boxes.get(door, AABB()))
		_door_links.append([])


func _find_gates() -> void:
	var unmatched := {} # the first corner of each edge, by its ends
	for corner: int in _corners.size():
		var a := _corners[corner]
		var b := _corners[_next(corner)]
		var key := [a, b] if a < b else [b, a]
		if unmatched.has(key):
			_add_gate(a, b, corner, unmatched[key])
			unmatched.erase(key)
		else:
			unmatched[key] = corner
	# Tiles meet along lines of one X or one Z.
	var lines := {}
	for corner: int in unmatched.values():
		for axis: int in [Vector3.AXIS_X, Vector3.AXIS_Z]:
			if _corners[corner][axis] == _corners[_next(corner)][axis]:
				var line: Array = lines.get_or_add(Vector2(axis, _corners[corner][axis]), [])
				for other: int in line:
					_join(corner, other, 2 - axis)
				line.append(corner)


static func _next(corner: int) -> int:
	return corner - 2 if corner % 3 == 2 else corner + 1


# Adds a gate where two edges on one line, which runs along an axis, overlap.
func _join(corner: int, other: int, axis: int) -> void:
	var a := _corners[corner]
	var b := _corners[_next(corner)]
	var c := _corners[other]
	var d := _corners[_next(other)]
	var low := maxf(minf(a[axis], b[axis]), minf(c[axis], d[axis]))
	var high := minf(maxf(a[axis], b[axis]), maxf(c[axis], d[axis]))
	if high <= low:
		return
	var from := a.lerp(b, inverse_lerp(a[axis], b[axis], low))
	var to := a.lerp(b, inverse_lerp(a[axis], b[axis], high))
	if absf(c.lerp(d, inverse_lerp(c[axis], d[axis], (low + high) / 2.0)).y - (from.y + to.y) / 2.0) <= _SEAM_HEIGHT:
		_add_gate(from, to, corner, other)


func _add_gate(a: Vector3, b: Vector3, corner: int, other: int) -> void:
	var gate := _sides.size() >> 1
	_graph.add_point(gate, (a + b) / 2.0)
	_ends.append_array([a, b])
	for triangle: int in [floori(corner / 3.0), floori(other / 3.0)]:
		_sides.append(triangle)
		_gates_of[triangle].append(gate)


func _add_triangle(triangle: int) -> void:
	var box := AABB(_corners[3 * triangle], Vector3.ZERO).expand(_corners[3 * triangle + 1]).expand(_corners[3 * triangle + 2]).grow(_REACH)
	for z: int in range(floori(box.position.z / _CELL), floori(box.end.z / _CELL) + 1):
		for x: int in range(floori(box.position.x / _CELL), floori(box.end.x / _CELL) + 1):
			_cells.get_or_add(Vector2i(x, z), []).append(triangle)
	var doors := range(_door_boxes.size()).filter(func(door: int) -> bool: return _door_boxes[door].intersects(box))
	var gates := _gates_of[triangle]
	for i: int in gates.size():
		for j: int in i:
			_graph.connect_points(gates[i], gates[j])
			for door: int in doors:
				if _crosses(door, _graph.get_point_position(gates[i]), _graph.get_point_position(gates[j])):
					_door_links[door].append(Vector2i(gates[i], gates[j]))


func _crosses(door: int, from: Vector3, to: Vector3) -> bool:
	return _door_boxes[door].intersects_segment(from + _WAIST, to + _WAIST) != null


func _is_shut(from: Vector3, to: Vector3) -> bool:
	return range(_door_boxes.size()).any(func(door: int) -> bool: return not _level.is_open(door) and _crosses(door, from, to))


func _add_end(id: int, at: Vector3, triangle: int) -> void:
	_graph.add_point(id, at)
	for gate: int in _gates_of[triangle]:
		if not _is_shut(at, _graph.get_point_position(gate)):
			_graph.connect_points(id, gate)


func _near(at: Vector3) -> Array:
	return _cells.get(Vector2i(floori(at.x / _CELL), floori(at.z / _CELL)), [])


# The triangle nearest to a point, or -1.
func _locate(at: Vector3) -> int:
	var found := -1
	var least := _REACH
	for triangle: int in _near(at):
		var distance := _nearest(triangle, at).distance_to(at)
		if distance < least:
			found = triangle
			least = distance
	return found


# The point of a triangle that is over or under a point, or else nearest to it.
func _nearest(triangle: int, at: Vector3) -> Vector3:
	var first := 3 * triangle
	var under: Variant = Geometry3D.ray_intersects_triangle(
		at + Vector3.UP * _REACH, Vector3.DOWN, _corners[first], _corners[first + 1], _corners[first + 2]
	)
	if under != null:
		return under
	var best := Vector3.INF
	for corner: int in range(first, first + 3):
		var point := Geometry3D.get_closest_point_to_segment(at, _corners[corner], _corners[_next(corner)])
		if not best.is_finite() or point.distance_to(at) < best.distance_to(at):
			best = point
	return best


# The shortest line through the gates, by narrowing a funnel from each of its corners.
func _pull_straight(from: Vector3, to: Vector3, triangle: int, last: int, gates: PackedInt64Array) -> PackedVector3Array:
	var lefts := PackedVector3Array()
	var rights := PackedVector3Array()
	for i: int in gates.size():
		var gate := gates[i]
		var next := _sides[2 * gate] + _sides[2 * gate + 1] - triangle
		# To get round a door, A* may touch a gate and not go through it.
		if _gates_of[next].has(gates[i + 1]) if i + 1 < gates.size() else next == last:
			var centre := (_corners[3 * triangle] + _corners[3 * triangle + 1] + _corners[3 * triangle + 2]) / 3.0
			var is_swapped := _turn(centre, _ends[2 * gate], _ends[2 * gate + 1]) < 0.0
			rights.append(_ends[2 * gate + int(is_swapped)])
			lefts.append(_ends[2 * gate + 1 - int(is_swapped)])
			triangle = next
	lefts.append(to)
	rights.append(to)

	var corners := PackedVector3Array()
	var left := 0
	var right := 0
	var i := 1
	while i < lefts.size():
		var narrows_right := _turn(from, rights[right], rights[i]) >= 0.0
		var narrows_left := _turn(from, lefts[left], lefts[i]) <= 0.0
		var passes_left := narrows_right and _turn(from, lefts[left], rights[i]) > 0.0
		if passes_left or (narrows_left and _turn(from, rights[right], lefts[i]) < 0.0):
			from = lefts[left] if passes_left else rights[right]
			corners.append(from)
			i = (left if passes_left else right) + 1
			left = i
			right = i
		else:
			right = i if narrows_right else right
			left = i if narrows_left else left
		i += 1
	corners.append(to)
	return corners


# Positive if c is to the left of the line from a to b, seen from below.
static func _turn(a: Vector3, b: Vector3, c: Vector3) -> float:
	return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)
