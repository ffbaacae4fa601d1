extends RefCounted
## Turns 3D collision shapes into triangles. As everywhere in Godot, a triangle's
## corners run clockwise when it is seen from the front.

## The metres by which triangles may stray from a round shape.
const TOLERANCE := 0.003

const _MAX_SEGMENTS := 128
const _PLANE_REACH := 1000.0
const _PLANE_DEPTH := 64.0
const _BOX_CORNERS: Array[int] = [
	0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
	2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
]

# The triangles of each shape, for each number of segments.
var _cache := {}


## Returns the triangles of [param shape] where [param transform] puts it, or none
## for a shape that has no surface of its own.
func faces(shape: Shape3D, transform: Transform3D) -> PackedVector3Array:
	var segments := 0
	if shape is SphereShape3D or shape is CapsuleShape3D or shape is CylinderShape3D:
		var scale := transform.basis.get_scale().abs()
		segments = segments_for(shape.radius * scale[scale.max_axis_index()], TOLERANCE)
	var key := [shape, segments]
	if key not in _cache:
		_cache[key] = _local_faces(shape, segments)
	return place(_cache[key], transform)


## Transforms triangles, and keeps their fronts outward in a mirror.
static func place(triangles: PackedVector3Array, transform: Transform3D) -> PackedVector3Array:
	var placed := transform * triangles
	if transform.basis.determinant() < 0.0:
		placed.reverse()
	return placed


## Returns how many sides a polygon needs to keep within [param tolerance] of a
## circle, when it lies half inside and half outside.
static func segments_for(radius: float, tolerance: float) -> int:
	var needed := PI / acos(maxf(1.0 - 2.0 * tolerance / maxf(radius, tolerance), 0.0))
	return clampi(ceili(needed / 4.0) * 4, 8, _MAX_SEGMENTS)


## Returns how far out such a polygon's corners lie, on a circle of radius 1.
static func corner_radius(segments: int) -> float:
	return 2.0 / (1.0 + cos(PI / segments))


## Returns a box under an endless [param plane], whose top reaches well beyond
## [param scene].
static func under_plane(plane: Plane, scene: AABB) -> PackedVector3Array:
	var up := plane.normal
	var across := up.cross(Vector3.BACK if absf(up.z) < 0.9 else Vector3.UP).normalized()
	var centre := plane.project(scene.get_center()) - up * _PLANE_DEPTH / 2.0
	var width := scene.size.length() + 2.0 * _PLANE_REACH
	return Transform3D(across, up, across.cross(up), centre) * _box(Vector3(width, _PLANE_DEPTH, width))


## Returns the closed, upright prism on a convex [param outline] of X and Z.
static func prism(outline: PackedVector2Array, bottom: float, top: float) -> PackedVector3Array:
	var corners := outline.duplicate()
	if Geometry2D.is_polygon_clockwise(corners):
		corners.reverse()
	var triangles := PackedVector3Array()
	for i: int in corners.size():
		var a := corners[i - 1]
		var b := corners[i]
		triangles.append_array([_at(a, bottom), _at(b, bottom), _at(b, top), _at(a, bottom), _at(b, top), _at(a, top)])
		if i >= 2:
			triangles.append_array([_at(corners[0], top), _at(a, top), _at(b, top)])
			triangles.append_array([_at(corners[0], bottom), _at(b, bottom), _at(a, bottom)])
	return triangles


static func _at(xz: Vector2, y: float) -> Vector3:
	return Vector3(xz.x, y, xz.y)


static func _local_faces(shape: Shape3D, segments: int) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return shape.get_faces()
	if shape is BoxShape3D:
		return _box(shape.size)
	if shape is SphereShape3D:
		return _capsule(shape.radius, 0.0, segments)
	if shape is CapsuleShape3D:
		return _capsule(shape.radius, shape.height / 2.0 - shape.radius, segments)
	if shape is CylinderShape3D:
		var top := Vector2(shape.radius * corner_radius(segments), shape.height / 2.0)
		return _revolve([Vector2(0.0, top.y), top, Vector2(top.x, -top.y), Vector2(0.0, -top.y)], segments)
	if shape is ConvexPolygonShape3D:
		return _hull(shape)
	if shape is HeightMapShape3D:
		return _height_map(shape)
	return PackedVector3Array()


static func _box(size: Vector3) -> PackedVector3Array:
	var box := AABB(-size / 2.0, size)
	var triangles := PackedVector3Array()
	for corner: int in _BOX_CORNERS:
		triangles.append(box.get_endpoint(corner))
	return triangles


static func _capsule(radius: float, half_shaft: float, segments: int) -> PackedVector3Array:
	var outer := radius * corner_radius(segments)
	var profile := PackedVector2Array()
	for i: int in (segments >> 2) + 1:
		var angle := TAU * i / segments
		profile.append(Vector2(sin(angle) * outer, cos(angle) * outer + half_shaft))
	for i: int in range(profile.size() - (1 if half_shaft > 0.0 else 2), -1, -1):
		profile.append(Vector2(profile[i].x, -profile[i].y))
	return _revolve(profile, segments)


# The profile is radii and heights, from the top down.
static func _revolve(profile: PackedVector2Array, segments: int) -> PackedVector3Array:
	var triangles := PackedVector3Array()
	for i: int in segments:
		var from := Vector3.RIGHT.rotated(Vector3.UP, TAU * i / segments)
		var to := Vector3.RIGHT.rotated(Vector3.UP, TAU * ((i + 1) % segments) / segments)
		for j: int in profile.size() - 1:
			var upper := profile[j]
			var lower := profile[j + 1]
			var a := from * upper.x + Vector3.UP * upper.y
			var c := to * lower.x + Vector3.UP * lower.y
			if upper.x > 0.0:
				triangles.append_array([a, to * upper.x + Vector3.UP * upper.y, c])
			if lower.x > 0.0:
				triangles.append_array([a, c, from * lower.x + Vector3.UP * lower.y])
	return triangles


# Only the navigation server offers scripts the engine's convex hull.
static func _hull(shape: ConvexPolygonShape3D) -> PackedVector3Array:
	var body := StaticBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	(Engine.get_main_loop() as SceneTree).root.add_child(body)
	var options := NavigationMesh.new()
	options.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var parsed := NavigationMeshSourceGeometryData3D.new()
	if shape.points.size() >= 3:
		NavigationServer3D.parse_source_geometry_data(options, parsed, body)
	body.free()

	var numbers := parsed.get_vertices()
	var triangles := PackedVector3Array()
	for i: int in parsed.get_indices():
		triangles.append(Vector3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]))
	triangles.reverse() # The parser's triangles run anticlockwise.
	return triangles


static func _height_map(shape: HeightMapShape3D) -> PackedVector3Array:
	var heights := shape.map_data
	var width := shape.map_width
	var first := -Vector3(width - 1, 0.0, shape.map_depth - 1) / 2.0
	var triangles := PackedVector3Array()
	for z: int in shape.map_depth - 1:
		for x: int in width - 1:
			var i := z * width + x
			var a := first + Vector3(x, heights[i], z)
			var b := first + Vector3(x + 1, heights[i + 1], z)
			var c := first + Vector3(x, heights[i + width], z + 1)
			var d := first + Vector3(x + 1, heights[i + width + 1], z + 1)
			# A height that is not a number makes a hole.
			if is_finite(a.y + b.y + c.y):
				triangles.append_array([a, b, c])
			if is_finite(b.y + d.y + c.y):
				triangles.append_array([b, d, c])
	return triangles
