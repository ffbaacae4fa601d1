extends MeshInstance2D
## A level from above, in metres: its navigation mesh and its water. So any bake has a
## map, and indoors that is of the character's own storey.


## Shows nothing for null.
func show_level(level: Waystone.Level) -> void:
	mesh = null
	var triangles := _floors_of(level) + _water_of(level) if level else []
	if triangles.is_empty():
		return
	triangles.sort() # by height, so that a bridge is drawn over its river
	var points := PackedVector2Array()
	var details := PackedVector2Array()
	for triangle: Array in triangles:
		for corner: Vector3 in triangle.slice(2):
			points.append(Vector2(corner.x, corner.z))
			details.append(Vector2(corner.y, triangle[1]))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_TEX_UV] = details
	var made := ArrayMesh.new()
	made.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh = made


func follow(here: Vector3) -> void:
	material.set_shader_parameter(&"feet", here.y)


# Each triangle is its height, 1 for water or else 0, and its corners.
static func _floors_of(level: Waystone.Level) -> Array:
	var found := []
	var v := level.nav_vertices
	for first: int in range(0, level.nav_triangles.size(), 3):
		var triangle := [0.0, 0.0]
		for corner: int in 3:
			var at := level.nav_triangles[first + corner] * 3
			triangle.append(Vector3(v[at], v[at + 1], v[at + 2]) / Waystone.Level.UNITS_PER_METRE)
			triangle[0] += triangle[-1].y / 3.0
		found.append(triangle)
	return found


static func _water_of(level: Waystone.Level) -> Array:
	var found := []
	for water: Dictionary in level.description.get("water", []):
		var top: float = water["top"] / Waystone.Level.UNITS_PER_METRE
		var outline := PackedVector2Array()
		for corner: Array in water["outline"]:
			outline.append(Vector2(corner[0], corner[1]) / Waystone.Level.UNITS_PER_METRE)
		var indices := Geometry2D.triangulate_polygon(outline)
		for i: int in indices.size():
			if i % 3 == 0:
				found.append([top, 1.0])
			found[-1].append(Vector3(outline[indices[i]].x, top, outline[indices[i]].y))
	return found
