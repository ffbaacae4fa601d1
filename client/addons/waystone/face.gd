extends RefCounted
## A triangle of a level, in metres, as a body's capsule meets it.
##
## This is the twin of game/internal/space/movement/face.go, which explains the
## method. It does the same 64-bit operations in the same order, and leaves each
## answer in members, since returning several numbers would allocate.

## The gap that a body keeps from a wall or a ceiling.
const SKIN := 1.0 / 1024.0

const _METRES_PER_UNIT := 1.0 / 1024.0

## The Y of the normal, which is never negative.
var ny := 0.0
var min_y := 0.0
var max_y := 0.0

## From [method sweep]: the heights of the sphere's centre and of what it touches.
var centre := 0.0
var touch := 0.0
## Where the capsule has found that the face would hold its feet.
var feet := 0.0
## From [method approach]: the square of the distance to the capsule's axis.
var squared := 0.0
## From [method push]: the level direction away from the face.
var out_x := 0.0
var out_z := 0.0

var _ax := 0.0
var _ay := 0.0
var _az := 0.0
var _bx := 0.0
var _by := 0.0
var _bz := 0.0
var _cx := 0.0
var _cy := 0.0
var _cz := 0.0
var _nx := 0.0
var _nz := 0.0
var _min_x := 0.0
var _max_x := 0.0
var _min_z := 0.0
var _max_z := 0.0
# The rest of what approach finds.
var _run_x := 0.0
var _run_z := 0.0
var _along := 0.0


## Takes the corners that start at three places in [param v]. Returns false for a
## triangle with no area.
func read(v: PackedInt32Array, a: int, b: int, c: int) -> bool:
	var ux := v[b] - v[a]
	var uy := v[b + 1] - v[a + 1]
	var uz := v[b + 2] - v[a + 2]
	var vx := v[c] - v[a]
	var vy := v[c + 1] - v[a + 1]
	var vz := v[c + 2] - v[a + 2]
	var x := float(uy * vz - uz * vy)
	var y := float(uz * vx - ux * vz)
	var z := float(ux * vy - uy * vx)
	var length := sqrt(x * x + y * y + z * z)
	if length == 0.0:
		return false
	if y < 0.0:
		var second := b
		b = c
		c = second
		length = -length
	var scale := 1.0 / length
	_nx = x * scale
	ny = y * scale
	_nz = z * scale
	_ax = v[a] * _METRES_PER_UNIT
	_ay = v[a + 1] * _METRES_PER_UNIT
	_az = v[a + 2] * _METRES_PER_UNIT
	_bx = v[b] * _METRES_PER_UNIT
	_by = v[b + 1] * _METRES_PER_UNIT
	_bz = v[b + 2] * _METRES_PER_UNIT
	_cx = v[c] * _METRES_PER_UNIT
	_cy = v[c + 1] * _METRES_PER_UNIT
	_cz = v[c + 2] * _METRES_PER_UNIT
	_min_x = minf(_ax, minf(_bx, _cx))
	_max_x = maxf(_ax, maxf(_bx, _cx))
	min_y = minf(_ay, minf(_by, _cy))
	max_y = maxf(_ay, maxf(_by, _cy))
	_min_z = minf(_az, minf(_bz, _cz))
	_max_z = maxf(_az, maxf(_bz, _cz))
	return true


## Whether a body at X and Z is clear of the face's box, at any height.
func is_beside(x: float, z: float, radius: float) -> bool:
	return _min_x >= x + radius or _max_x <= x - radius or _min_z >= z + radius or _max_z <= z - radius


## Brings a sphere to the face along the upright line at X and Z: from above if
## [param side] is 1, and from below if it is -1.
func sweep(x: float, z: float, side: float, radius: float) -> void:
	var offset := side * radius
	var px := x - offset * _nx
	var pz := z - offset * _nz
	var upright := ny == 0.0
	var ab := upright or (_bz - _az) * (px - _ax) < (_bx - _ax) * (pz - _az)
	var bc := upright or (_cz - _bz) * (px - _bx) < (_cx - _bx) * (pz - _bz)
	var ca := upright or (_az - _cz) * (px - _cx) < (_ax - _cx) * (pz - _cz)
	if not (ab or bc or ca):
		touch = _ay - (_nx * (px - _ax) + _nz * (pz - _az)) / ny
		centre = touch + offset * ny
		return
	centre = side * -INF
	touch = centre
	if ab:
		_sweep_edge(_ay, _bx - _ax, _by - _ay, _bz - _az, x - _ax, z - _az, side, radius)
	if bc:
		_sweep_edge(_by, _cx - _bx, _cy - _by, _cz - _bz, x - _bx, z - _bz, side, radius)
	if ca:
		_sweep_edge(_cy, _ax - _cx, _ay - _cy, _az - _cz, x - _cx, z - _cz, side, radius)


## Whether the face is nearer to the axis that rises by a length from X, Y and Z
## than the square root of [param within].
func approach(x: float, y: float, z: float, axis_length: float, within: float) -> bool:
	var wx := x - _ax
	var wy := y - _ay
	var wz := z - _az
	var distance := wx * _nx + wy * ny + wz * _nz
	if distance < 0.0 and ny > 0.0:
		var rise := minf(-distance / ny, axis_length)
		wy += rise
		distance += rise * ny
	squared = distance * distance
	if squared >= within:
		return false

	var ux := _bx - _ax
	var uy := _by - _ay
	var uz := _bz - _az
	var vx := _cx - _ax
	var vy := _cy - _ay
	var vz := _cz - _az
	var uu := ux * ux + uy * uy + uz * uz
	var uv := ux * vx + uy * vy + uz * vz
	var vv := vx * vx + vy * vy + vz * vz
	var wu := wx * ux + wy * uy + wz * uz
	var wv := wx * vx + wy * vy + wz * vz
	var s := vv * wu - uv * wv
	var t := uu * wv - uv * wu
	if s > 0.0 and t > 0.0 and s + t < uu * vv - uv * uv:
		_run_x = distance * _nx
		_run_z = distance * _nz
		_along = (_run_x * _run_x + _run_z * _run_z) * ny * ny
		return true
	squared = within
	_approach_edge(ux, uy, uz, x - _ax, y - _ay, z - _az, axis_length)
	_approach_edge(_cx - _bx, _cy - _by, _cz - _bz, x - _bx, y - _by, z - _bz, axis_length)
	_approach_edge(_ax - _cx, _ay - _cy, _az - _cz, x - _cx, y - _cy, z - _cz, axis_length)
	return squared < within


## The level distance that ends the overlap that [method approach] found, or INF.
func push(radius: float) -> float:
	var flat := _run_x * _run_x + _run_z * _run_z
	if flat < 1.0 / (1 << 40):
		return INF
	var run := sqrt(flat)
	var missing := (radius + SKIN) * (radius + SKIN) - squared
	out_x = _run_x / run
	out_z = _run_z / run
	return missing / (run + sqrt(flat + (1.0 - _along / flat) * missing))


# The edge runs by e from a corner at the height y, and the line is w from that corner.
func _sweep_edge(y: float, ex: float, ey: float, ez: float, wx: float, wz: float, side: float, radius: float) -> void:
	var run := ex * ex + ez * ez
	var cross := ex * wz - ez * wx
	var circle := radius * radius * run - cross * cross
	if circle <= 0.0:
		return
	circle /= run
	var nearest := (wx * ex + wz * ez) / run
	var t := nearest
	if ey != 0.0:
		t += side * ey * sqrt(circle / (run * (run + ey * ey)))
	t = clampf(t, 0.0, 1.0)
	var rise := circle - (t - nearest) * (t - nearest) * run
	if rise <= 0.0:
		return
	y += t * ey
	var stop := y + side * sqrt(rise)
	if side * stop > side * centre:
		centre = stop
		touch = y


func _approach_edge(ex: float, ey: float, ez: float, wx: float, wy: float, wz: float, axis_length: float) -> void:
	var run := ex * ex + ez * ez
	var length := run + ey * ey
	var t := clampf((wx * ex + wz * ez) / run, 0.0, 1.0) if run > 0.0 else 0.0
	var over := t * ey - wy
	if over < 0.0 or over > axis_length:
		var end := wy + axis_length if over > 0.0 else wy
		t = clampf((wx * ex + end * ey + wz * ez) / length, 0.0, 1.0)
		over = t * ey - wy
	var dx := wx - t * ex
	var dy := over - clampf(over, 0.0, axis_length)
	var dz := wz - t * ez
	var here := dx * dx + dy * dy + dz * dz
	if here < squared:
		squared = here
		_run_x = dx
		_run_z = dz
		var along := dx * ex + dz * ez if t > 0.0 and t < 1.0 else 0.0
		_along = along * along / length
