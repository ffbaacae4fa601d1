@tool
extends MeshInstance3D
## Draws a level's collision and navigation mesh over its scene.

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")

# It draws a little nearer to the camera, so that the scene's own surfaces do not hide it.
const _SHADER := """
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform, fog_disabled;
uniform vec4 colour : source_color;
void vertex() { VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.99; }
void fragment() { ALBEDO = colour.rgb; ALPHA = colour.a; }
"""

var _shader := Shader.new()
# In a 2D level, each is [mesh, colour].
var _flat: Array[Array] = []


func _init() -> void:
	_shader.code = _SHADER
	cast_shadow = SHADOW_CASTING_SETTING_OFF


## Shows [param level], or nothing if it is null.
func show_level(level: WaystoneLevel) -> void:
	mesh = ArrayMesh.new()
	_flat.clear()
	if not level:
		return
	var floors: Variant = _points(level, level.nav_vertices)
	_add(floors, level.nav_triangles, Mesh.PRIMITIVE_TRIANGLES, Color(WaystoneColours.NAVIGATION, 0.3))
	_add(floors, _edges(level.nav_triangles, 3), Mesh.PRIMITIVE_LINES, Color(WaystoneColours.NAVIGATION, 0.8))
	_add(_points(level, level.vertices), _outlines(level) if level.pixels_per_metre else _edges(level.triangles, 4),
			Mesh.PRIMITIVE_LINES, WaystoneColours.COLLISION)


## Draws a 2D level on the editor's [param canvas].
func draw_2d(canvas: Control, view: Transform2D) -> void:
	for part: Array in _flat:
		canvas.draw_mesh(part[0], null, view, part[1])


func _add(points: Variant, indices: PackedInt32Array, primitive: Mesh.PrimitiveType, colour: Color) -> void:
	if indices.is_empty():
		return
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_INDEX] = indices
	var target: ArrayMesh = mesh if points is PackedVector3Array else ArrayMesh.new()
	target.add_surface_from_arrays(primitive, arrays)
	if target == mesh:
		var material := ShaderMaterial.new()
		material.shader = _shader
		material.set_shader_parameter("colour", colour)
		target.surface_set_material(target.get_surface_count() - 1, material)
	else:
		_flat.append([target, colour])


# Metres in 3D, and pixels in 2D.
static func _points(level: WaystoneLevel, units: PackedInt32Array) -> Variant:
	var points: Variant = PackedVector3Array()
	if level.pixels_per_metre:
		points = PackedVector2Array()
	for i: int in range(0, units.size(), 3):
		var point := Vector3(units[i], units[i + 1], units[i + 2]) / WaystoneLevel.UNITS_PER_METRE
		if level.pixels_per_metre:
			points.append(Vector2(point.x, point.z) * level.pixels_per_metre)
		else:
			points.append(point)
	return points


static func _edges(triangles: PackedInt32Array, stride: int) -> PackedInt32Array:
	var edges := PackedInt32Array()
	for i: int in range(0, triangles.size(), stride):
		edges.append_array([triangles[i], triangles[i + 1], triangles[i + 1], triangles[i + 2], triangles[i + 2], triangles[i]])
	return edges


# Seen from above, a wall's triangles are the outline of its polygon.
static func _outlines(level: WaystoneLevel) -> PackedInt32Array:
	var walls := PackedInt32Array()
	for i: int in range(0, level.triangles.size(), 4):
		var corners := level.triangles.slice(i, i + 3)
		var y := level.vertices[3 * corners[0] + 1]
		if y != level.vertices[3 * corners[1] + 1] or y != level.vertices[3 * corners[2] + 1]:
			walls.append_array(corners)
	return _edges(walls, 3)
