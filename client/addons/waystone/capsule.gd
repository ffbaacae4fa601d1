extends RefCounted
## One body among the triangles of a level, for one step.
##
## This is the twin of level.go and capsule.go in game/internal/space/movement, which
## explain the method. It does the same 64-bit operations in the same order.

const WaystoneConstants := preload("res://addons/waystone/rpc/movement.gd")
const WaystoneFace := preload("res://addons/waystone/face.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")

const BODY_HEIGHT := WaystoneFace.BODY_HEIGHT
## The highest step that a body walks up.
const STEP_UP := 0.5

const _RADIUS: float = WaystoneConstants.BODY_RADIUS
const _TICK_RATE: float = WaystoneConstants.TICK_RATE
const _STEP_DOWN: float = WaystoneConstants.STEP_DOWN
const _SKIN := WaystoneFace.SKIN
const _MAX_STRIDE := 0.75 * _RADIUS
const _MIN_SLIP := 1.0 / 128.0
const _SAME_HEIGHT := 1.0 / (1 << 20)
const _TOUCHING := _RADIUS - 1.0 / (1 << 30)
const _MAX_PUSHES := 5
# A Vector2 holds these exactly.
const _DETOURS: Array[Vector2] = [
	Vector2(0.5, 0.0), Vector2(0.75, 0.4375), Vector2(0.75, -0.4375), Vector2(0.25, 0.4375), Vector2(0.25, -0.4375),
]
const _MIN_UP := 1.0 / sqrt(1.0 + WaystoneConstants.MAX_SLOPE * WaystoneConstants.MAX_SLOPE) - 1.0 / 256.0
const _LIP := _RADIUS * (1.0 - _MIN_UP)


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
var airborne := false

var _level: WaystoneLevel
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


func _init(level: WaystoneLevel) -> void:
	_level = level


## Moves the body by X and Z, and then up or down.
func step(dx: float, dz: float) -> void:
	vy -= WaystoneConstants.GRAVITY / _TICK_RATE
	_depth = maxf(_STEP_DOWN, -vy / _TICK_RATE)
	var strides := maxf(ceilf(sqrt(dx * dx + dz * dz) / _MAX_STRIDE), 1.0)
	if strides <= 2.0:
		_gather_along(dx, dz)
	var walking := not airborne
	for _i: int in int(strides):
		_advance(dx / strides, dz / strides, walking)
		walking = walking and at.y == at.floor_y

	if vy > 0.0:
		airborne = true
		_rise()
	else:
		airborne = not (walking and at.firm) and not _fall()
	if not airborne:
		vy = 0.0


func _advance(dx: float, dz: float, walking: bool) -> void:
	var up := STEP_UP if walking else _LIP
	var down := _STEP_DOWN if walking else 0.0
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
	found = _fit(at.y, 0.0, 0.0, 0.0, down, _RADIUS + 4.0 * _SKIN)
	if found != null:
		at = found
	else:
		at.floor_y = at.y
		at.firm = true


func _rise() -> void:
	var target := at.y + vy / _TICK_RATE
	_need(at.x, at.y, at.z, target + BODY_HEIGHT)
	var ceiling := target
	var steep := false
	for face: WaystoneFace in _faces:
		if face.max_y <= at.y + (BODY_HEIGHT - _RADIUS) or face.min_y >= ceiling + BODY_HEIGHT or face.is_beside(at.x, at.z):
			continue
		face.sweep(at.x, at.z, -1.0)
		var y := face.centre - (BODY_HEIGHT - _RADIUS)
		if y < ceiling and y >= at.y - _SAME_HEIGHT:
			ceiling = y
			steep = face.touch - face.centre < _RADIUS * _MIN_UP
	if ceiling >= target:
		at.y = target
		return
	at.y = maxf(at.y, ceiling - _SKIN)
	var slid := _fit(minf(target, at.y + _MAX_STRIDE), 0.0, 0.0, 0.0, 0.0, _MAX_STRIDE) if steep else null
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
	var slip := minf(maxf(at.y - target, _MIN_SLIP), _MAX_STRIDE)
	for _i: int in 2:
		var slid := _fit(at.y - slip, 0.0, 0.0, slip + _LIP, 0.0, 1.25 * slip + 4.0 * _SKIN)
		if slid != null and slid.y < at.y:
			at = slid
			vy = maxf(vy, -_MAX_STRIDE * _TICK_RATE)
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
		var distance := wall.push()
		if distance > 2.0 * _RADIUS:
			break
		var along_x := wall.out_x
		var along_z := wall.out_z
		if wall.out_x * last_x + wall.out_z * last_z < 0.0:
			var sine := wall.out_z * last_x - wall.out_x * last_z
			if distance > 2.0 * _RADIUS * absf(sine):
				break
			along_x = -last_z / sine
			along_z = last_x / sine
		x += along_x * distance
		z += along_z * distance
		last_x = wall.out_x
		last_z = wall.out_z
	return null


func _find_floor(x: float, y: float, z: float, up: float) -> WaystoneSpot:
	_need(x, y, z, y + STEP_UP + BODY_HEIGHT)
	var tread := -INF
	for face: WaystoneFace in _faces:
		if face.is_beside(x, z):
			face.feet = -INF
			face.touch = -INF
		elif face.min_y > y + STEP_UP:
			face.feet = INF
			face.touch = INF
		else:
			face.sweep(x, z, 1.0)
			face.feet = face.centre - _RADIUS
			if face.ny >= _MIN_UP and face.touch <= y + up and face.touch > tread:
				tread = face.touch

	var feet := -INF
	var touch := 0.0
	var low := y + minf(up, _LIP)
	for face: WaystoneFace in _faces:
		if face.feet > feet and (face.feet <= y + _SAME_HEIGHT or face.touch <= tread + _SAME_HEIGHT or face.max_y <= low):
			feet = face.feet
			touch = face.touch
	if _level.pixels_per_metre == 0:
		var afloat := minf(_level.water_surface(x, y + STEP_UP, z) - WaystoneConstants.WADE_DEPTH, y + up)
		if afloat > feet:
			feet = afloat
			touch = afloat

	var spot := WaystoneSpot.new()
	spot.x = x
	spot.y = y
	spot.z = z
	spot.floor_y = feet
	spot.firm = touch - feet <= _LIP or _is_on_stair(feet, touch)
	return spot


func _is_on_stair(feet: float, touch: float) -> bool:
	var above := false
	var below := false
	for face: WaystoneFace in _faces:
		if face.ny >= _MIN_UP:
			above = above or (face.touch >= touch - _SAME_HEIGHT and face.touch <= feet + STEP_UP)
			below = below or (face.touch >= feet - STEP_UP and face.touch <= feet + _LIP)
	return above and below


func _deepest_wall(spot: WaystoneSpot) -> WaystoneFace:
	var deepest: WaystoneFace
	var squared := _TOUCHING * _TOUCHING
	var y := spot.y
	for face: WaystoneFace in _faces:
		if face.feet > y + _SAME_HEIGHT and face.min_y < y + BODY_HEIGHT and face.approach(spot.x, y + _RADIUS, spot.z, squared):
			deepest = face
			squared = face.squared
	return deepest


func _gather_along(dx: float, dz: float) -> void:
	const MARGIN := 1.0 / 16.0
	_min_x = minf(at.x, at.x + dx) - MARGIN - _RADIUS
	_min_y = at.y - _MAX_STRIDE - _depth - STEP_UP
	_min_z = minf(at.z, at.z + dz) - MARGIN - _RADIUS
	_max_x = maxf(at.x, at.x + dx) + MARGIN + _RADIUS
	_max_y = at.y + _MAX_STRIDE + STEP_UP + BODY_HEIGHT
	_max_z = maxf(at.z, at.z + dz) + MARGIN + _RADIUS
	_gather()


# Makes sure that the faces round a body are loaded, up to the height top.
func _need(x: float, y: float, z: float, top: float) -> void:
	var bottom := y - _depth - STEP_UP
	if (
		x - _RADIUS < _min_x or bottom < _min_y or z - _RADIUS < _min_z
		or x + _RADIUS > _max_x or top > _max_y or z + _RADIUS > _max_z
	):
		_min_x = x - _RADIUS - _MAX_STRIDE
		_min_y = bottom - _MAX_STRIDE
		_min_z = z - _RADIUS - _MAX_STRIDE
		_max_x = x + _RADIUS + _MAX_STRIDE
		_max_y = top + _MAX_STRIDE
		_max_z = z + _RADIUS + _MAX_STRIDE
		_gather()


func _gather() -> void:
	_faces = _level.faces(_min_x, _min_y, _min_z, _max_x, _max_y, _max_z)
