extends RefCounted
## Builds one mesh from balls and tubes. As in glTF, a model faces +Z, and its left is +X.

const Paint := preload("paint.gd")
const Rig := preload("rig.gd")

# There is only one, or a file with two meshes would rename the second.
static var _material := StandardMaterial3D.new()

## The bone that the next parts follow, or two that share them, as in "arm+forearm".
var bone := ""
## Whether the next parts, which are on the left, get a twin on the right.
var is_mirrored := false
## Whether the next parts have flat faces.
var is_faceted := false
## Moves the next parts.
var place := Transform3D.IDENTITY

var _rig: Rig
var _surface := SurfaceTool.new()
var _smooth_group := 0


## With no [param rig], the mesh is rigid.
func _init(rig: Rig = null) -> void:
	_rig = rig
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)


## An ellipsoid, turned by some degrees. A [param power] over 2 brings it nearer to a box.
func ball(paint: Paint, centre: Vector3, radii: Vector3, turn := Vector3.ZERO, sides := 8, power := 2.0) -> void:
	var frame := Transform3D(Basis.from_euler(turn * PI / 180.0) * Basis.from_scale(radii), centre)
	_join(paint, _rings_of_ball(frame, Vector3.ONE * 180.0, sides, power), [])


## The top of a ball. Its rim is at [param reach] degrees from the pole: x in front, y at
## the sides and z behind.
func dome(paint: Paint, centre: Vector3, radii: Vector3, reach: Vector3, sides := 12, power := 2.0) -> void:
	var rings := _rings_of_ball(Transform3D(Basis.from_scale(radii), centre), reach, sides, power)
	rings.append(rings[-1].map(func(point: Vector3) -> Vector3: return point.lerp(centre, 0.3)))
	_join(paint, rings, [])


## A closed tube. Each of [param stations] is [centre, radius], or [centre, radius, bone].
## A radius may be a Vector2, whose x is the width.
func tube(paint: Paint, stations: Array, sides := 8) -> void:
	var axis: Vector3 = stations[0][0].direction_to(stations[-1][0])
	var rings := []
	var bones := []
	for i: int in stations.size():
		var along: Vector3 = stations[maxi(i - 1, 0)][0].direction_to(stations[mini(i + 1, stations.size() - 1)][0])
		var across := (Vector3.RIGHT if absf(axis.x) < 0.8 else Vector3.BACK).slide(along).normalized()
		var radii: Vector2 = Vector2.ONE * stations[i][1]
		rings.append(range(sides).map(func(side: int) -> Vector3:
			var spoke := Vector2.from_angle(TAU * side / sides) * radii
			return stations[i][0] + across * spoke.x + along.cross(across) * spoke.y))
		bones.append(stations[i][2] if stations[i].size() > 2 else bone)
	_join(paint, rings, bones)
	_join(paint, [rings[0].map(func(_point: Vector3) -> Vector3: return stations[0][0]), rings[0]], [bones[0], bones[0]])
	_join(paint, [rings[-1], rings[-1].map(func(_point: Vector3) -> Vector3: return stations[-1][0])], [bones[-1], bones[-1]])


## A tube that swells a little and ends in a point.
func spike(paint: Paint, base: Vector3, tip: Vector3, radius: Variant, sides := 5) -> void:
	tube(paint, [[base, radius], [base.lerp(tip, 0.45), radius * 0.8], [tip, 0.0]], sides)


func finish() -> ArrayMesh:
	_material.resource_name = "Paint"
	_material.vertex_color_use_as_albedo = true
	_surface.generate_normals()
	_surface.index()
	_surface.set_material(_material)
	return _surface.commit()


static func _rings_of_ball(frame: Transform3D, reach: Vector3, sides: int, power: float) -> Array:
	var rows := maxi(roundi(sides * reach.y / 290.0), 2)
	var rings := []
	for row: int in rows + 1:
		rings.append(range(sides).map(func(side: int) -> Vector3:
			var bearing := -TAU * side / sides
			var rim := lerpf(reach.y, reach.x if cos(bearing) > 0.0 else reach.z, minf(absf(cos(bearing)) * 1.3, 1.0))
			var fall := deg_to_rad(rim) * row / rows
			var way := Vector3(sin(fall) * sin(bearing), cos(fall), sin(fall) * cos(bearing))
			return frame * (way / pow(absf(way.x) ** power + absf(way.y) ** power + absf(way.z) ** power, 1.0 / power))))
	return rings


# Covers the gaps between rings of points. [param bones] is each ring's, or empty.
func _join(paint: Paint, rings: Array, bones: Array) -> void:
	paint.apply(_surface)
	for is_twin: bool in [false, true] if is_mirrored else [false]:
		_smooth_group += 1
		_surface.set_smooth_group(0xFFFFFFFF if is_faceted else _smooth_group)
		for row: int in rings.size() - 1:
			var near: String = bones[row] if bones else bone
			var far: String = bones[row + 1] if bones else bone
			for side: int in rings[row].size():
				_triangle([rings[row][side - 1], rings[row + 1][side - 1], rings[row][side]], [near, far, near], is_twin)
				_triangle([rings[row][side], rings[row + 1][side - 1], rings[row + 1][side]], [near, far, far], is_twin)


func _triangle(corners: Array[Vector3], bones: Array[String], is_twin: bool) -> void:
	if (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() < 1e-7:
		return
	for i: int in [0, 2, 1] if is_twin else [0, 1, 2]:
		var point := place * corners[i] * Vector3(-1.0 if is_twin else 1.0, 1.0, 1.0)
		if _rig:
			var first := _rig.find(bones[i].get_slice("+", 0), is_twin)
			var is_shared := bones[i].contains("+")
			_surface.set_bones([first, _rig.find(bones[i].get_slice("+", 1), is_twin) if is_shared else 0, 0, 0])
			_surface.set_weights([0.5, 0.5, 0.0, 0.0] if is_shared else [1.0, 0.0, 0.0, 0.0])
			point *= _rig.size
		_surface.add_vertex(point.snappedf(0.0001))
