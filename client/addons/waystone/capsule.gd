extends RefCounted
## One body among the triangles of a level, for one step.
##
## This is the twin of level.go and capsule.go in game/internal/space/movement, which
## explain the method. It does the same 64-bit operations in the same order.

const WaystoneFace := preload("res://addons/waystone/face.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")

const _TICK_RATE: float = WaystoneProfile.TICK_RATE
const _SKIN := WaystoneFace.SKIN
const _MIN_SLIP := 1.0 / 128.0
const _SAME_HEIGHT := 1.0 / (1 << 20)
const _MAX_PUSHES := 5
# A Vector2 holds these exactly.
const _DETOURS: Array[Vector2] = [
	Vector2(0.5, 0.0), Vector2(0.75, 0.4375), Vector2(0.75, -0.4375), Vector2(0.25, 0.4375), Vector2(0.25, -0.4375),
]


## A free place for a body's feet.
class WaystoneSpot:
	var x := 0.0
	var y := 0.0
	var z := 0.0
	## The height that the feet would drop to, or -INF if that is far.
	var floor_y := -INF
	## Whether a body could stand there without slipping off.
	var firm := false


## Where the body is.
var at := WaystoneSpot.new()
## Its upward speed, while it is airborne.
var vy := 0.0

var _level: WaystoneLevel
var _floats: bool
var _radius: float
var _height: float
var _step_up: float
var _step_down: float
var _wade_depth: float
var _max_stride: float
var _min_up: float
var _lip: float
var _depth := 0.0
var _lifted := false
var _faces: Array[WaystoneFace] = []
# The box that _faces covers.
var _min_x := INF
var _min_y := 0.0
var _min_z := 0.0
var _max_x := 0.0
var _max_y := 0.0
var _max_z := 0.0


func _init(level: WaystoneLevel, profile: WaystoneProfile, dives: bool) -> void:
	_level = level
	_floats = not dives and level.pixels_per_metre == 0
	_radius = profile.body_radius
	_height = profile.body_height
	_step_down = profile.step_down
	_wade_depth = profile.wade_depth
	_min_up = 1.0 / sqrt(1.0 + profile.max_slope * profile.max_slope) - 1.0 / 256.0
	_lip = _radius * (1.0 - _min_up)
	_step_up = maxf(profile.step_height, _lip + profile.max_slope * _radius * 0.125)
	_max_stride = minf(0.75 * _radius, (_step_up - _lip) / profile.max_slope)


## Moves the body by X and Z, and then up or down. Returns whether it ends on ground
## that it could jump from.
func carry(body: WaystoneState, dx: float, dz: float, up: float, gravity: float) -> bool:
	at.x = body.x
	at.y = body.y
	at.z = body.z
	vy = up - gravity / _TICK_RATE
	_depth = maxf(_step_down, -vy / _TICK_RATE)
	var strides := maxf(ceilf(sqrt(dx * dx + dz * dz) / _max_stride), 1.0)
	if strides <= 2.0:
		_gather_along(dx, dz)
	var walking := not body.airborne
	for _i: int in int(strides):
		_advance(dx / strides, dz / strides, walking)
		walking = walking and at.y == at.floor_y

	if vy > 0.0:
		body.airborne = true
		_rise()
	else:
		body.airborne = not (walking and at.firm) and not _fall()
	body.x = at.x
	body.y = at.y
	body.z = at.z
	body.vy = vy if body.airborne else 0.0
	return not body.airborne


func _advance(dx: float, dz: float, walking: bool) -> void:
	var up := _step_up if walking else _lip
	var down := _step_down if walking else 0.0
	var reach := 1.25 * sqrt(dx * dx + dz * dz) + 4.0 * _SKIN
	var found := _fit(at.y, dx, dz, up, down, reach)
	if found == null and _lifted:
		found = _fit(at.y, dx, dz, 0.0, down, reach)
	if found != null:
		at = found
		return
	for detour: Vector2 in _DETOURS:
		if dx == 0.0 and dz == 0.0:
			break
		found = _fit(at.y, dx * detour.x - dz * detour.y, dz * detour.x + dx * detour.y, up, down, reach)
		if found != null and (found.x - at.x) * dx + (found.z - at.z) * dz > 0.0:
			at = found
			return
	found = _fit(at.y, 0.0, 0.0, 0.0, down, _radius + 4.0 * _SKIN)
	if found != null:
		at = found
	else:
		at.floor_y = at.y
		at.firm = true


func _rise() -> void:
	var target := at.y + vy / _TICK_RATE
	_need(at.x, at.y, at.z, target + _height)
	var ceiling := target
	var steep := false
	for face: WaystoneFace in _faces:
		if face.max_y <= at.y + (_height - _radius) or face.min_y >= ceiling + _height or face.is_beside(at.x, at.z, _radius):
			continue
		face.sweep(at.x, at.z, -1.0, _radius)
		var y := face.centre - (_height - _radius)
		if y < ceiling and y >= at.y - _SAME_HEIGHT:
			ceiling = y
			steep = face.touch - face.centre < _radius * _min_up
	if ceiling >= target:
		at.y = target
		return
	at.y = maxf(at.y, ceiling - _SKIN)
	var slid := _fit(minf(target, at.y + _max_stride), 0.0, 0.0, 0.0, 0.0, _max_stride) if steep else null
	if slid != null:
		at = slid
	else:
		vy = 0.0


# Returns whether the body has landed.
func _fall() -> bool:
	var target := at.y + vy / _TICK_RATE
	if target > at.floor_y:
		at.y = target
		return false
	at.y = at.floor_y
	if at.firm:
		return true
	var slip := minf(maxf(at.y - target, _MIN_SLIP), _max_stride)
	for _i: int in 2:
		var slid := _fit(at.y - slip, 0.0, 0.0, slip + _lip, 0.0, 1.25 * slip + 4.0 * _SKIN)
		if slid != null and slid.y < at.y:
			at = slid
			vy = maxf(vy, -_max_stride * _TICK_RATE)
			return at.y == at.floor_y and at.firm
		slip *= 0.25
	return true


# The free place for the body at a height, moved by X and Z, or null.
func _fit(y: float, dx: float, dz: float, up: float, down: float, reach: float) -> WaystoneSpot:
	_lifted = false
	var x := at.x + dx
	var z := at.z + dz
	var last_x := 0.0
	var last_z := 0.0
	for _i: int in _MAX_PUSHES + 1:
		if _level.pixels_per_metre != 0:
			x = minf(maxf(x, _level.bounds[0]), _level.bounds[3])
			z = minf(maxf(z, _level.bounds[2]), _level.bounds[5])
		var spot := _find_floor(x, y, z, up)
		if spot.y - spot.floor_y <= down:
			_lifted = _lifted or spot.floor_y > spot.y + _SAME_HEIGHT
			spot.y = spot.floor_y
		var wall := _deepest_wall(spot)
		if wall == null:
			dx = x - at.x
			dz = z - at.z
			return spot if dx * dx + dz * dz <= reach * reach else null
		var distance := wall.push(_radius)
		if distance > 2.0 * _radius:
			break
		var along_x := wall.out_x
		var along_z := wall.out_z
		if wall.out_x * last_x + wall.out_z * last_z < 0.0:
			var sine := wall.out_z * last_x - wall.out_x * last_z
			if distance > 2.0 * _radius * absf(sine):
				break
			along_x = -last_z / sine
			along_z = last_x / sine
		x += along_x * distance
		z += along_z * distance
		last_x = wall.out_x
		last_z = wall.out_z
	return null


func _find_floor(x: float, y: float, z: float, up: float) -> WaystoneSpot:
	_need(x, y, z, y + _step_up + _height)
	var tread := -INF
	for face: WaystoneFace in _faces:
		if face.is_beside(x, z, _radius):
			face.feet = -INF
			face.touch = -INF
		elif face.min_y > y + _step_up:
			face.feet = INF
			face.touch = INF
		else:
			face.sweep(x, z, 1.0, _radius)
			face.feet = face.centre - _radius
			if face.ny >= _min_up and face.touch <= y + up and face.touch > tread:
				tread = face.touch

	var feet := -INF
	var touch := 0.0
	var low := y + minf(up, _lip)
	for face: WaystoneFace in _faces:
		if face.feet > feet and (face.feet <= y + _SAME_HEIGHT or face.touch <= tread + _SAME_HEIGHT or face.max_y <= low):
			feet = face.feet
			touch = face.touch
	if _floats:
		var afloat := minf(_level.water_surface(x, y + _step_up, z) - _wade_depth, y + up)
		if afloat > feet:
			feet = afloat
			touch = afloat

	var spot := WaystoneSpot.new()
	spot.x = x
	spot.y = y
	spot.z = z
	spot.floor_y = feet
	spot.firm = touch - feet <= _lip or _is_on_stair(feet, touch)
	return spot


func _is_on_stair(feet: float, touch: float) -> bool:
	var above := false
	var below := false
	for face: WaystoneFace in _faces:
		if face.ny >= _min_up:
			above = above or (face.touch >= touch - _SAME_HEIGHT and face.touch <= feet + _step_up)
			below = below or (face.touch >= feet - _step_up and face.touch <= feet + _lip)
	return above and below


func _deepest_wall(spot: WaystoneSpot) -> WaystoneFace:
	var deepest: WaystoneFace
	var touching := _radius - 1.0 / (1 << 30)
	var squared := touching * touching
	var axis_length := _height - 2.0 * _radius
	var y := spot.y
	for face: WaystoneFace in _faces:
		if face.feet > y + _SAME_HEIGHT and face.min_y < y + _height and face.approach(spot.x, y + _radius, spot.z, axis_length, squared):
			deepest = face
			squared = face.squared
	return deepest


func _gather_along(dx: float, dz: float) -> void:
	const MARGIN := 1.0 / 16.0
	_min_x = minf(at.x, at.x + dx) - MARGIN - _radius
	_min_y = at.y - _max_stride - _depth - _step_up
	_min_z = minf(at.z, at.z + dz) - MARGIN - _radius
	_max_x = maxf(at.x, at.x + dx) + MARGIN + _radius
	_max_y = at.y + _max_stride + _step_up + _height
	_max_z = maxf(at.z, at.z + dz) + MARGIN + _radius
	_gather()


# Makes sure that the faces round a body are loaded, up to the height top.
func _need(x: float, y: float, z: float, top: float) -> void:
	var bottom := y - _depth - _step_up
	if (
		x - _radius < _min_x or bottom < _min_y or z - _radius < _min_z
		or x + _radius > _max_x or top > _max_y or z + _radius > _max_z
	):
		_min_x = x - _radius - _max_stride
		_min_y = bottom - _max_stride
		_min_z = z - _radius - _max_stride
		_max_x = x + _radius + _max_stride
		_max_y = top + _max_stride
		_max_z = z + _radius + _max_stride
		_gather()


func _gather() -> void:
	_faces = _level.faces(_min_x, _min_y, _min_z, _max_x, _max_y, _max_z)
