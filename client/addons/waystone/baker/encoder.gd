extends RefCounted
## Makes the bytes of a level file from what was collected in a scene.

const WaystoneCollector := preload("res://addons/waystone/baker/collector.gd")
const WaystoneGeometry := preload("res://addons/waystone/baker/geometry.gd")
const WaystoneIndex := preload("res://addons/waystone/baker/index.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneNavigation := preload("res://addons/waystone/baker/navigation.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")

const _MAX_FILE := 256 << 20
const _MAX_DESCRIPTION := 4 << 20
const _MAX_NAV_TRIANGLES := 1_000_000
const _MAX_SKIPPED := 1000

## The SHA-256 of all that the level is made from. A level file with another is stale.
var source: String

var _scene: WaystoneCollector
var _json: Dictionary
var _vertices: PackedInt32Array


func _init(scene: WaystoneCollector) -> void:
	_scene = scene
	_vertices = WaystoneGeometry.flatten(scene.geometry.vertices)
	_json = scene.description.json.duplicate()
	_json.body = {
		"radius": WaystoneGeometry.units(scene.settings.body_radius),
		"height": WaystoneGeometry.units(scene.settings.body_height),
		"step": WaystoneGeometry.units(scene.settings.step_height),
		"slope": roundi(scene.settings.max_slope / 360.0 * 65536.0),
	}
	var parts := JSON.stringify(_json).to_utf8_buffer() + _vertices.to_byte_array() + scene.geometry.triangles.to_byte_array()
	source = _sha256(parts).hex_encode()


## Builds the index and the navigation mesh, which take most of a bake's time.
func encode(report: WaystoneReport) -> PackedByteArray:
	var index := WaystoneIndex.new(_scene.geometry.vertices, _scene.geometry.triangles)
	var level := WaystoneLevel.new()
	level.pixels_per_metre = _json.pixels_per_metre
	level.vertices = _vertices
	level.triangles = index.triangles
	level.nodes = index.nodes
	level.open_doors.resize((_json.doors.size() + 7) >> 3)
	level.open_doors.fill(0)
	for door: int in _json.doors.size():
		level.open_doors[door >> 3] |= 1 << (door & 7)

	var navigation := WaystoneGeometry.new(0)
	var problem := navigation.add(WaystoneNavigation.new(level, _scene.settings, _scene.description.bounds, _json.water).faces)
	var nav_triangles := PackedInt32Array()
	for i: int in range(0, navigation.triangles.size(), 4):
		nav_triangles.append_array(navigation.triangles.slice(i, i + 3))
	if problem:
		report.fail("the navigation mesh: " + problem)
	elif navigation.count() > _MAX_NAV_TRIANGLES:
		report.fail("the navigation mesh has %d triangles, and the limit is %d" % [navigation.count(), _MAX_NAV_TRIANGLES])
	elif navigation.count() == 0:
		report.warn("the navigation mesh", "it is empty, since no floor has room for a body")

	_json.source = source
	_json.skipped = report.skipped.slice(0, _MAX_SKIPPED)
	var description := JSON.stringify(_json).to_utf8_buffer()
	var bytes := _seal([
		description, _vertices.to_byte_array(), index.triangles.to_byte_array(), index.nodes.to_byte_array(),
		WaystoneGeometry.flatten(navigation.vertices).to_byte_array(), nav_triangles.to_byte_array(),
	])
	if description.size() > _MAX_DESCRIPTION:
		report.fail("the markers and areas take more than %s" % String.humanize_size(_MAX_DESCRIPTION))
	if bytes.size() > _MAX_FILE:
		report.fail("the level takes more than %s" % String.humanize_size(_MAX_FILE))
	return bytes


static func _seal(sections: Array[PackedByteArray]) -> PackedByteArray:
	var rest := PackedInt32Array(sections.map(func(section: PackedByteArray) -> int: return section.size())).to_byte_array()
	for section: PackedByteArray in sections:
		rest.append_array(section)
	return WaystoneLevel.MAGIC.to_ascii_buffer() + PackedInt32Array([WaystoneLevel.VERSION]).to_byte_array() + _sha256(rest) + rest


static func _sha256(bytes: PackedByteArray) -> PackedByteArray:
	var sha := HashingContext.new()
	sha.start(HashingContext.HASH_SHA256)
	sha.update(bytes)
	return sha.finish()
