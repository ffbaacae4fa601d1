extends RefCounted
## Gathers a level's markers, areas, water and doors, as the file's JSON has them.

const WaystoneColliders := preload("res://addons/waystone/baker/colliders.gd")
const WaystoneGeometry := preload("res://addons/waystone/baker/geometry.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")

const _MARKERS: Array[Script] = [
	preload("res://addons/waystone/nodes/marker_3d.gd"), preload("res://addons/waystone/nodes/marker_2d.gd")]
const _AREAS: Array[Script] = [
	preload("res://addons/waystone/nodes/area_3d.gd"), preload("res://addons/waystone/nodes/area_2d.gd")]
const _WATER: Array[Script] = [
	preload("res://addons/waystone/nodes/water_3d.gd"), preload("res://addons/waystone/nodes/water_2d.gd")]
const _DOORS: Array[Script] = [
	preload("res://addons/waystone/nodes/door_3d.gd"), preload("res://addons/waystone/nodes/door_2d.gd")]

const _MAX_NAME := 64
const _MAX_OUTLINE := 256
const _MAX_DOORS := 256
const _MAX_WATER := 256

var json := {"markers": [], "areas": [], "water": [], "doors": []}
## The box round the scene, in metres.
var bounds: AABB

var _colliders: WaystoneColliders
var _geometry: WaystoneGeometry
var _report: WaystoneReport
# The node that has each [noun, name].
var _named := {}
var _doors: Array[Node] = []


func _init(colliders: WaystoneColliders, geometry: WaystoneGeometry, report: WaystoneReport) -> void:
	_colliders = colliders
	_geometry = geometry
	_report = report


static func is_door(node: Node) -> bool:
	return _is_any(node, _DOORS)


## Tells whether [param node] is a marker, an area or water.
static func describes(node: Node) -> bool:
	return _is_any(node, _MARKERS) or _is_any(node, _AREAS) or _is_any(node, _WATER)


## Returns the door's number.
func add_door(door: Node) -> int:
	json.doors.append({"name": _unique_name(door, "door"), "open": door.open})
	_doors.append(door)
	return _doors.size() - 1


func add_node(node: Node) -> void:
	if _is_any(node, _MARKERS):
		_add_marker(node)
	elif _is_any(node, _AREAS):
		for prism: Dictionary in _prisms(node):
			prism.name = _name(node)
			json.areas.append(prism)
	elif _is_any(node, _WATER):
		for prism: Dictionary in _prisms(node):
			if _colliders.pixels_per_metre:
				prism.top = 0 # A body in a 2D level never leaves the floor.
			json.water.append(prism)


func finish(scene: AABB) -> void:
	bounds = scene
	json.bounds = {"min": WaystoneGeometry.point_units(bounds.position), "max": WaystoneGeometry.point_units(bounds.end)}
	json.pixels_per_metre = _colliders.pixels_per_metre
	if _doors.size() > _MAX_DOORS:
		_report.fail("the scene has %d doors, and the limit is %d" % [_doors.size(), _MAX_DOORS])
	if json.water.size() > _MAX_WATER:
		_report.fail("the scene has %d shapes of water, and the limit is %d" % [json.water.size(), _MAX_WATER])
	var solid := {}
	for i: int in range(3, _geometry.triangles.size() if _doors else 0, 4):
		solid[_geometry.triangles[i]] = true
	for door: int in _doors.size():
		if door not in solid:
			_report.warn(_colliders.path_of(_doors[door]), "the door has no collider under it, so it stops nobody")


func _add_marker(marker: Node) -> void:
	var at := _colliders.placement(marker)
	var radius: float = marker.radius / maxi(_colliders.pixels_per_metre, 1)
	if not _include(marker, at.origin):
		return
	json.markers.append({
		"kind": marker.kind,
		"name": _unique_name(marker, "marker"),
		"position": WaystoneGeometry.point_units(at.origin),
		"yaw": roundi(atan2(at.basis.z.x, at.basis.z.z) / TAU * 65536.0) & 0xffff,
		"radius": WaystoneGeometry.units(clampf(radius, 0.0, WaystoneGeometry.MAX_COORDINATE)),
	})
	if marker.kind not in ["spawn", "place", "portal", "monster", "npc"]:
		_report.fail('%s: "%s" is not a kind of marker' % [_colliders.path_of(marker), marker.kind])


# The upright prism round each convex part of an area.
func _prisms(area: Node) -> Array[Dictionary]:
	var prisms: Array[Dictionary] = []
	for corners: PackedVector3Array in _colliders.area_parts(area):
		var box := AABB(corners[0], Vector3.ZERO)
		var ground := PackedVector2Array()
		for corner: Vector3 in corners:
			box = box.expand(corner)
			ground.append(Vector2(WaystoneGeometry.units(corner.x), WaystoneGeometry.units(corner.z)))
		var hull := Geometry2D.convex_hull(ground).slice(0, -1)
		if hull.size() < 3:
			_report.skip(_colliders.path_of(area), "one of its shapes covers no ground")
		elif _include(area, box.position) and _include(area, box.end):
			var outline: Array[Array] = []
			for i: int in range(0, hull.size(), ceili(hull.size() / float(_MAX_OUTLINE))):
				outline.append([int(hull[i].x), int(hull[i].y)])
			prisms.append({
				"outline": outline,
				"bottom": WaystoneGeometry.units(box.position.y),
				"top": WaystoneGeometry.units(box.end.y),
			})
	return prisms


func _include(node: Node, point: Vector3) -> bool:
	if not WaystoneGeometry.in_range(point):
		_report.fail("%s: it does not lie within %d m of the origin" % [
				_colliders.path_of(node), WaystoneGeometry.MAX_COORDINATE])
		return false
	_geometry.include(point)
	return true


func _unique_name(node: Node, noun: String) -> String:
	var text := _name(node)
	var other: Node = _named.get_or_add([noun, text], node)
	if other != node:
		_report.fail('%s and %s are both %ss named "%s". Rename one, or give it an Id' % [
				_colliders.path_of(other), _colliders.path_of(node), noun, text])
	return text


func _name(node: Node) -> String:
	var text: String = node.id if node.id else node.name
	var printable := true
	for i: int in text.length():
		var code := text.unicode_at(i)
		printable = printable and code >= 0x20 and (code < 0x7f or code > 0x9f)
	if text.length() > _MAX_NAME or not printable:
		_report.fail("%s: a name has at most %d characters, and no control character" % [_colliders.path_of(node), _MAX_NAME])
	return text


static func _is_any(node: Node, scripts: Array[Script]) -> bool:
	return is_instance_of(node, scripts[0]) or is_instance_of(node, scripts[1])
