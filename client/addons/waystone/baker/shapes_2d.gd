extends RefCounted
## Turns 2D collision shapes and tiles into convex polygons, in pixels.

const WaystoneShapes3D := preload("res://addons/waystone/baker/shapes_3d.gd")

## The pixels by which a polygon may stray from a round shape.
const TOLERANCE := 0.1


## Returns the polygons of [param shape] where [param transform] puts it. One of
## two points is a line.
static func polygons(shape: Shape2D, transform: Transform2D) -> Array[PackedVector2Array]:
	var found: Array[PackedVector2Array] = []
	if shape is RectangleShape2D:
		found.append(corners(shape.get_rect()))
	elif shape is CircleShape2D:
		found.append(_capsule(shape.radius, 0.0, transform))
	elif shape is CapsuleShape2D:
		found.append(_capsule(shape.radius, shape.height / 2.0 - shape.radius, transform))
	elif shape is ConvexPolygonShape2D and shape.points.size() >= 3:
		found = Geometry2D.decompose_polygon_in_convex(shape.points)
	elif shape is SegmentShape2D:
		found.append(PackedVector2Array([shape.a, shape.b]))
	elif shape is ConcavePolygonShape2D:
		var ends: PackedVector2Array = shape.segments
		for i: int in range(1, ends.size(), 2):
			found.append(ends.slice(i - 1, i + 1))
	for i: int in found.size():
		found[i] = transform * found[i]
	return found


static func corners(rect: Rect2) -> PackedVector2Array:
	return [rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)]


## Returns how a cell's alternative tile flips and turns its polygons.
static func tile_transform(alternative: int) -> Transform2D:
	var turn := Transform2D.IDENTITY
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		turn = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	return turn.scaled(Vector2(
			-1.0 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H else 1.0,
			-1.0 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V else 1.0))


## Joins upright rectangles that share a whole side, so that a wall of tiles is
## one polygon.
static func merge_rectangles(parts: Array[PackedVector2Array]) -> Array[PackedVector2Array]:
	var merged: Array[PackedVector2Array] = []
	# Each is the least Y, the greatest Y, the least X and the greatest X.
	var rows: Array[Vector4] = []
	for part: PackedVector2Array in parts:
		var rect := Rect2(part[0], Vector2.ZERO)
		for point: Vector2 in part:
			rect = rect.expand(point)
		if part.size() == 4 and Array(corners(rect)).all(func(corner: Vector2) -> bool: return corner in part):
			rows.append(Vector4(rect.position.y, rect.end.y, rect.position.x, rect.end.x))
		else:
			merged.append(part)
	for sides: Vector4 in _join(_join(rows)):
		merged.append(corners(Rect2(sides.z, sides.x, sides.w - sides.z, sides.y - sides.x)))
	return merged


# Joins rectangles whose first ranges are equal and whose second ranges touch,
# and swaps the two ranges.
static func _join(rectangles: Array[Vector4]) -> Array[Vector4]:
	rectangles.sort()
	var joined: Array[Vector4] = []
	for next: Vector4 in rectangles:
		if joined and joined[-1].z == next.x and joined[-1].w == next.y and joined[-1].y >= next.z:
			joined[-1].y = maxf(joined[-1].y, next.w)
		else:
			joined.append(Vector4(next.z, next.w, next.x, next.y))
	return joined


static func _capsule(radius: float, half_shaft: float, transform: Transform2D) -> PackedVector2Array:
	var scale := transform.get_scale().abs()
	var segments := WaystoneShapes3D.segments_for(radius * maxf(scale.x, scale.y), TOLERANCE)
	var outer := radius * WaystoneShapes3D.corner_radius(segments)
	var points := PackedVector2Array()
	for side: float in [1.0, -1.0]:
		for i: int in (segments >> 1) + (1 if half_shaft > 0.0 else 0):
			points.append((Vector2.from_angle(TAU * i / segments) * outer + Vector2(0.0, half_shaft)) * side)
	return points
