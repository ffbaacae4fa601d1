extends Node3D
## A zone's ground and plants, in chunks.
##
## Growing a whole island takes seconds of GDScript. So every chunk starts coarse
## and bare, and is finished in a later frame, those nearest the camera first.

const WaystonePlants := preload("plants.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

## The side of a chunk in metres.
const CHUNK := 32

const _COARSE_STRIDE := 4
# Coarse chunks further away than this wait too, which bounds a large zone's start.
const _FIRST_SIGHT := 400.0
const _SHARE_OF_FRAME := 0.3

var material := ShaderMaterial.new()

var _terrain: WaystoneTerrain
var _plants: WaystonePlants
var _unfinished: Array[Vector2] = [] # chunks' corners, the nearest last
var _coarse := {} # by corner
var _sorted_from := Vector2.INF


func _init(terrain: WaystoneTerrain, look: Dictionary) -> void:
	_terrain = terrain
	_plants = WaystonePlants.new(terrain, look)
	material.shader = preload("ground.gdshader")
	for key: String in ["sand", "grass", "rock", "peak", "water"]:
		material.set_shader_parameter(key, Color(look[key]))
	material.set_shader_parameter(&"water_level", terrain.water)
	material.set_shader_parameter(&"snow_line", maxf(terrain.max_height * 0.72, terrain.water + 8.0))
	for z: int in range(0, int(terrain.size), CHUNK):
		for x: int in range(0, int(terrain.size), CHUNK):
			_unfinished.append(Vector2(x, z))


func _process(delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if not camera:
		return
	var eye := Vector2(camera.global_position.x, camera.global_position.z) - Vector2.ONE * CHUNK / 2.0
	if eye.distance_to(_sorted_from) > CHUNK:
		_look_from(eye)
	var deadline := Time.get_ticks_usec() + delta * _SHARE_OF_FRAME * 1e6
	# What is underfoot cannot wait: the coarse ground may be metres off.
	while _unfinished and (Time.get_ticks_usec() < deadline or _unfinished[-1].distance_to(eye) < CHUNK):
		_finish(_unfinished.pop_back())
	set_process(not _unfinished.is_empty())


func _look_from(eye: Vector2) -> void:
	_sorted_from = eye
	_unfinished.sort_custom(func(a: Vector2, b: Vector2) -> bool: return a.distance_to(eye) > b.distance_to(eye))
	for corner: Vector2 in _unfinished:
		if not _coarse.has(corner) and corner.distance_to(eye) < _FIRST_SIGHT:
			_coarse[corner] = _add_ground(corner, _COARSE_STRIDE)


func _finish(corner: Vector2) -> void:
	if _coarse.has(corner):
		_coarse[corner].queue_free()
		_coarse.erase(corner)
	_add_ground(corner, 1)
	add_child(_plants.grow(Rect2(corner, Vector2.ONE * CHUNK)))


# Uses every stride-th corner, cut into the same triangles that characters walk on.
func _add_ground(corner: Vector2, stride: int) -> MeshInstance3D:
	var first := Vector2i(corner / WaystoneTerrain.SPACING)
	var cells := roundi(float(CHUNK) / (WaystoneTerrain.SPACING * stride))
	var points := PackedVector3Array()
	var triangles := PackedInt32Array()
	for row: int in cells + 1:
		for column: int in cells + 1:
			var at := first + Vector2i(column, row) * stride
			var here := points.size()
			points.append(Vector3(at.x * WaystoneTerrain.SPACING, _terrain.corner(at.x, at.y), at.y * WaystoneTerrain.SPACING))
			if row < cells and column < cells:
				var south := here + cells + 1
				triangles.append_array([here, here + 1, south, here + 1, south + 1, south])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_INDEX] = triangles
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, material)
	var node := MeshInstance3D.new()
	node.mesh = mesh
	add_child(node)
	return node
