extends RefCounted
## A baked level: the triangles that the server moves bodies on.
##
## This is the twin of game/internal/space/level, and docs/level-format.md
## describes the bytes. Make one with [method parse], and look at [member error].

const WaystoneFace := preload("res://addons/waystone/face.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMarker := preload("res://addons/waystone/marker.gd")

const MAGIC := "WAYLEVEL"
const VERSION := 1
## The arrays and the description count in units.
const UNITS_PER_METRE := 1024.0

const _CHECKSUM_AT := 12
const _LENGTHS_AT := 44
const _HEADER_SIZE := 68
const _MAX_FACES := 2048
const _ENTRY_SIZES: Array[int] = [1, 12, 16, 32, 12, 12]

## Why the file was refused, or "" if it was read.
var error := ""
## The SHA-256 in the file's header, in hexadecimal.
var checksum := ""
## The file's JSON: markers, areas, water, doors and the rest.
var description := {}
## 0 in a 3D level.
var pixels_per_metre := 0
## The least X, Y and Z of the scene, then the greatest, in metres.
var bounds := PackedFloat64Array()
## Each [WaystoneMarker] by its name.
var markers := {}
## The number of each door by its name.
var doors := {}

## X, Y and Z of each vertex.
var vertices := PackedInt32Array()
## Three vertex numbers and a shape for each triangle.
var triangles := PackedInt32Array()
## Eight numbers for each node of the index.
var nodes := PackedInt32Array()
var nav_vertices := PackedInt32Array()
var nav_triangles := PackedInt32Array()

## The doors that are open: door n is bit n % 8 of byte n / 8. The server says
## when this changes.
var open_doors := PackedByteArray()

# Each is its box, as in bounds, and then X and Z of each corner, in metres.
var _water: Array[PackedFloat64Array] = []
# The faces that recent steps have used, by triangle. One step needs mostly the
# same ones as the last.
var _faces := {}


## Reads a level file.
static func parse(bytes: PackedByteArray) -> WaystoneLevel:
	var level := WaystoneLevel.new()
	level.error = level._read(bytes)
	return level


## Whether the door with this number, in the description's order, is open.
func is_open(door: int) -> bool:
	return door >> 3 < open_doors.size() and open_doors[door >> 3] & (1 << (door & 7)) != 0


## Whether the level has a door with this name, and it is open.
func is_door_open(door: String) -> bool:
	return doors.has(door) and is_open(doors[door])


## A triangle's corners in metres, anticlockwise from its front.
func corners(triangle: int) -> PackedVector3Array:
	var found := PackedVector3Array()
	for corner: int in 3:
		var at := triangles[triangle * 4 + corner] * 3
		found.append(Vector3(vertices[at], vertices[at + 1], vertices[at + 2]) / UNITS_PER_METRE)
	return found


## The triangles whose boxes touch a box in metres, in the file's order. Open doors
## are left out.
func faces(min_x: float, min_y: float, min_z: float, max_x: float, max_y: float, max_z: float) -> Array[WaystoneFace]:
	var found: Array[WaystoneFace] = []
	if _faces.size() > _MAX_FACES:
		_faces.clear()
	for triangle: int in overlapping(min_x, min_y, min_z, max_x, max_y, max_z):
		if not _faces.has(triangle):
			var face := WaystoneFace.new()
			var at := triangle * 4
			var has_area := face.read(vertices, triangles[at] * 3, triangles[at + 1] * 3, triangles[at + 2] * 3)
			_faces[triangle] = face if has_area else null
		if _faces[triangle] != null:
			found.append(_faces[triangle])
	return found


## Like [method faces], but returns the triangles' numbers.
func overlapping(min_x: float, min_y: float, min_z: float, max_x: float, max_y: float, max_z: float) -> PackedInt32Array:
	var x0 := floori(min_x * UNITS_PER_METRE)
	var y0 := floori(min_y * UNITS_PER_METRE)
	var z0 := floori(min_z * UNITS_PER_METRE)
	var x1 := ceili(max_x * UNITS_PER_METRE)
	var y1 := ceili(max_y * UNITS_PER_METRE)
	var z1 := ceili(max_z * UNITS_PER_METRE)
	var found := PackedInt32Array()
	var index := nodes
	var v := vertices
	var end := index.size()
	var at := 0
	while at < end:
		var count := index[at + 6]
		if (
			index[at] > x1 or index[at + 3] < x0 or index[at + 2] > z1 or index[at + 5] < z0
			or index[at + 1] > y1 or index[at + 4] < y0
		):
			at = index[at + 7] * 8 if count == 0 else at + 8
			continue
		for i: int in count:
			var triangle := index[at + 7] + i
			var a := triangles[triangle * 4] * 3
			var b := triangles[triangle * 4 + 1] * 3
			var c := triangles[triangle * 4 + 2] * 3
			if not (
				(v[a] > x1 and v[b] > x1 and v[c] > x1) or (v[a] < x0 and v[b] < x0 and v[c] < x0)
				or (v[a + 2] > z1 and v[b + 2] > z1 and v[c + 2] > z1)
				or (v[a + 2] < z0 and v[b + 2] < z0 and v[c + 2] < z0)
				or (v[a + 1] > y1 and v[b + 1] > y1 and v[c + 1] > y1)
				or (v[a + 1] < y0 and v[b + 1] < y0 and v[c + 1] < y0)
				or is_open(triangles[triangle * 4 + 3])
			):
				found.append(triangle)
		at += 8
	return found


## The highest surface of water at X and Z whose bottom is not over Y, or -INF.
func water_surface(x: float, y: float, z: float) -> float:
	var surface := -INF
	for prism: PackedFloat64Array in _water:
		if prism[1] <= y and prism[4] > surface and _covers(prism, x, z):
			surface = prism[4]
	return surface


static func _covers(prism: PackedFloat64Array, x: float, z: float) -> bool:
	if x < prism[0] or x > prism[3] or z < prism[2] or z > prism[5]:
		return false
	var inside := false
	var a := prism.size() - 2
	for b: int in range(6, prism.size(), 2):
		if (prism[a + 1] > z) != (prism[b + 1] > z):
			if x < prism[a] + (z - prism[a + 1]) * (prism[b] - prism[a]) / (prism[b + 1] - prism[a + 1]):
				inside = not inside
		a = b
	return inside


func _read(bytes: PackedByteArray) -> String:
	if bytes.slice(0, MAGIC.length()) != MAGIC.to_ascii_buffer().slice(0, bytes.size()):
		return "This is not a level file."
	if bytes.size() < _HEADER_SIZE:
		return "The level file is cut short."
	if bytes.decode_u32(MAGIC.length()) > VERSION:
		return "The level file has a newer format. Update the game."

	var sections: Array[PackedByteArray] = []
	var at := _HEADER_SIZE
	for i: int in _ENTRY_SIZES.size():
		var length := bytes.decode_u32(_LENGTHS_AT + 4 * i)
		if length % _ENTRY_SIZES[i] != 0:
			return "The level file is damaged."
		if at + length > bytes.size():
			return "The level file is cut short."
		sections.append(bytes.slice(at, at + length))
		at += length
	var sha := HashingContext.new()
	sha.start(HashingContext.HASH_SHA256)
	sha.update(bytes.slice(_LENGTHS_AT))
	checksum = bytes.slice(_CHECKSUM_AT, _LENGTHS_AT).hex_encode()
	var json := JSON.new()
	if sha.finish().hex_encode() != checksum or json.parse(sections[0].get_string_from_utf8()) != OK:
		return "The level file is damaged."

	vertices = sections[1].to_int32_array()
	triangles = sections[2].to_int32_array()
	nodes = sections[3].to_int32_array()
	nav_vertices = sections[4].to_int32_array()
	nav_triangles = sections[5].to_int32_array()
	_describe(json.data)
	return ""


func _describe(json: Dictionary) -> void:
	description = json
	pixels_per_metre = int(json.get("pixels_per_metre", 0))
	for units: float in json["bounds"]["min"] + json["bounds"]["max"]:
		bounds.append(units / UNITS_PER_METRE)

	for entry: Dictionary in json.get("markers", []):
		var marker := WaystoneMarker.new()
		marker.name = entry["name"]
		marker.kind = entry["kind"]
		marker.position = Vector3(entry["position"][0], entry["position"][1], entry["position"][2]) / UNITS_PER_METRE
		marker.yaw = entry.get("yaw", 0) * TAU / 65536.0
		marker.radius = entry.get("radius", 0) / UNITS_PER_METRE
		markers[marker.name] = marker

	var entries: Array = json.get("doors", [])
	open_doors.resize((entries.size() + 7) >> 3)
	open_doors.fill(0)
	for door: int in entries.size():
		doors[entries[door]["name"]] = door
		if entries[door].get("open", false):
			open_doors[door >> 3] |= 1 << (door & 7)

	for water: Dictionary in json.get("water", []):
		var prism := PackedFloat64Array([INF, water["bottom"] / UNITS_PER_METRE, INF, -INF, water["top"] / UNITS_PER_METRE, -INF])
		for corner: Array in water["outline"]:
			for axis: int in 2:
				var metres: float = corner[axis] / UNITS_PER_METRE
				prism[2 * axis] = minf(prism[2 * axis], metres)
				prism[2 * axis + 3] = maxf(prism[2 * axis + 3], metres)
				prism.append(metres)
		_water.append(prism)
