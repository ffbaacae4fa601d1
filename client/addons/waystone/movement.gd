extends RefCounted
## One fixed step: walking, jumping, dashing, swimming, flying and being pushed.
##
## This is the twin of step.go and custom.go in game/internal/space/movement, which
## explain the method, and the client predicts with it. It does the same 64-bit
## operations in the same order, because a [Vector3] has only 32 bits and would drift
## from the server. Change both together.

const WaystoneCapsule := preload("res://addons/waystone/capsule.gd")
const WaystoneInput := preload("res://addons/waystone/movement_input.gd")
const WaystoneIsland := preload("res://addons/waystone/movement_island.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMoveStep := preload("res://addons/waystone/move_step.gd")
const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

## The seconds that one call of [method advance] covers.
const STEP := 1.0 / WaystoneProfile.TICK_RATE

const _TICK_RATE: float = WaystoneProfile.TICK_RATE
const _FULL_TILT := 126
const _MAX_SPEED := 50.0
const _MAX_GRAVITY := 200.0
const _SURFACE_GAP := 1.0 / 1024.0
const _SKY := 50.0
const _BLOCKED := 0.9

## What the last step found.
var swimming := false
var pushed := false

var _level: WaystoneLevel
var _terrain: WaystoneTerrain
var _is_flat := false
var _bounds: PackedFloat64Array

# The step under way: whose it is, what the body is in, and the motion so far.
var _s: WaystoneState
var _p: WaystoneProfile
var _percent := 0.0
var _is_free := false
var _dives := false
var _headroom := 0.0
var _dx := 0.0
var _dz := 0.0
var _vy := 0.0
var _gravity := 0.0
var _jumps := false


## [param ground] is the zone's level or its terrain.
func _init(ground: RefCounted) -> void:
	_level = ground as WaystoneLevel
	_terrain = ground as WaystoneTerrain
	_is_flat = _level != null and _level.pixels_per_metre != 0
	_bounds = _level.bounds if _level else PackedFloat64Array([0.0, 0.0, 0.0, _terrain.size, _terrain.max_height, _terrain.size])


## Moves [param state] on by one step.
func advance(state: WaystoneState, input: WaystoneInput) -> void:
	_s = state
	_p = state.profile
	pushed = false
	if state.carried:
		swimming = false
		state.push = null
		state.next_push = null
		state.stride_x = 0.0
		state.stride_z = 0.0
		state.from_water = false
		state.count_down()
		return
	_percent = state.percent()
	var jump := input.buttons & WaystoneInput.WaystoneButton.JUMP != 0
	var rise := 127 if jump else input.y
	_find_medium(rise)
	_steer(input, rise)
	_accelerate(rise)
	if jump and _percent > 0.0 and not (_is_free or state.push or _is_flat) and _p.jump_speed != 0.0:
		_jump()
	state.jump_held = _p.air_jumps > 0 and jump
	if _percent > 0.0 and input.buttons & WaystoneInput.WaystoneButton.DASH:
		_dash(input)
	_push()
	for i: int in _p._moves.size():
		_run_move(i, input if _percent > 0.0 else WaystoneInput.new())
	_confine()
	_carry()
	state.count_down()


func _water() -> float:
	return _level.water_surface(_s.x, _s.y + _p.step_height, _s.z) if _level else _terrain.water


func _find_medium(rise: int) -> void:
	_is_free = false
	_dives = false
	if _is_flat:
		swimming = _water() != -INF
		return
	var depth := _water() - _p.wade_depth - _s.y
	swimming = depth >= -_SURFACE_GAP
	if swimming and _p.dive and (depth > _SURFACE_GAP or rise < 0):
		_is_free = true
		_dives = true
		_headroom = depth
	elif _p.fly_speed > 0.0:
		_is_free = true
		_headroom = _bounds[4] + _SKY - _s.y


func _swims() -> bool:
	return _p.swim_speed > 0.0 and (swimming or (_s.from_water and not _is_free))


func _speed(sprints: bool, rise: int) -> float:
	if _swims():
		return _p.swim_speed
	if _is_free and not _dives and (_s.airborne or rise > 0):
		return _p.fly_speed
	return _p.sprint_speed if sprints else _p.walk_speed


func _steer(input: WaystoneInput, rise: int) -> void:
	var speed := _speed(input.buttons & WaystoneInput.WaystoneButton.SPRINT != 0, rise)
	if not _is_free or (rise < 0 and not _s.airborne and not _dives):
		rise = 0
	var tilt := sqrt(maxi(input.x * input.x + rise * rise + input.z * input.z, _FULL_TILT * _FULL_TILT))
	var scale := speed * _percent / (100.0 * _TICK_RATE) / tilt
	_dx = input.x * scale
	_dz = input.z * scale
	_vy = _s.vy
	_gravity = _p.gravity
	_jumps = false
	if _is_free:
		_vy = rise * scale * _TICK_RATE
		_gravity = 0.0
		if _dives and _vy == 0.0:
			_vy = _p.float_speed


func _accelerate(rise: int) -> void:
	if _percent == 0.0 or (_p.acceleration == 0.0 and _p.air_control == 1.0):
		_s.stride_x = 0.0
		_s.stride_z = 0.0
		return
	var longest := maxf(_speed(false, rise), _speed(true, rise)) * _percent / (100.0 * _TICK_RATE)
	var stride := sqrt(_s.stride_x * _s.stride_x + _s.stride_z * _s.stride_z)
	if stride > longest:
		_s.stride_x = _s.stride_x * longest / stride
		_s.stride_z = _s.stride_z * longest / stride
	var change := _p.acceleration / (_TICK_RATE * _TICK_RATE) if _p.acceleration > 0.0 else INF
	if _s.airborne and not _is_free and _p.air_control < 1.0:
		change = minf(change, _p.sprint_speed / _TICK_RATE) * _p.air_control
	var dx := _dx - _s.stride_x
	var dz := _dz - _s.stride_z
	var length := sqrt(dx * dx + dz * dz)
	if length > change:
		_dx = _s.stride_x + dx * change / length
		_dz = _s.stride_z + dz * change / length
	_s.stride_x = _dx
	_s.stride_z = _dz


func _jump() -> void:
	if not _s.airborne:
		_jumps = true
		_vy = _p.jump_speed
		if _level:
			var depth := clampf(_water() - _s.y, 0.0, _p.wade_depth)
			_vy = sqrt(_p.jump_speed * _p.jump_speed + 2.0 * _p.gravity * depth)
	elif not _s.jump_held and _s.air_jumps < _p.air_jumps:
		_vy = _p.jump_speed
		_s.air_jumps += 1


func _dash(input: WaystoneInput) -> void:
	if _p.dash_speed == 0.0 or _s.dash_wait > 0 or _s.push or (input.x == 0 and input.z == 0):
		return
	var scale := _p.dash_speed / sqrt(input.x * input.x + input.z * input.z)
	_s.push = WaystoneState.WaystonePush.new()
	_s.push.x = input.x * scale
	_s.push.z = input.z * scale
	_s.push.steps = WaystoneProfile.steps(_p.dash_time)
	_s.dash_wait = WaystoneProfile.steps(_p.dash_cooldown)


func _push() -> void:
	if _s.next_push and _s.next_push.wait > 0:
		_s.next_push.wait -= 1
	elif _s.next_push:
		_s.push = _s.next_push
		_s.next_push = null
		if _s.push.y != 0.0:
			_vy = _s.push.y
			_jumps = false
	if not _s.push:
		return
	pushed = true
	_dx = _s.push.x / _TICK_RATE
	_dz = _s.push.z / _TICK_RATE
	if _is_free:
		_vy = _s.push.y
	_s.push.steps -= 1
	if _s.push.steps == 0:
		_s.push = null


func _run_move(i: int, input: WaystoneInput) -> void:
	var run: Callable = _p._moves[i][1]
	if not run.is_valid():
		return
	var tilt := sqrt(maxi(input.x * input.x + input.z * input.z, _FULL_TILT * _FULL_TILT))
	var step := WaystoneMoveStep.new()
	step.input = input.moves.decode_s8(_p._moves[i][0])
	step.direction_x = input.x / tilt
	step.direction_z = input.z / tilt
	step.jump = input.buttons & WaystoneInput.WaystoneButton.JUMP != 0
	step.sprint = input.buttons & WaystoneInput.WaystoneButton.SPRINT != 0
	step.x = _s.x
	step.y = _s.y
	step.z = _s.z
	step.airborne = _s.airborne
	step.swimming = swimming
	step.pushed = pushed
	step.speed = _percent / 100.0
	step.settings = _p._moves[i][2]
	step.vx = _dx * _TICK_RATE
	step.vy = _vy
	step.vz = _dz * _TICK_RATE
	step.gravity = _gravity
	step.state = _s.own[i].duplicate()
	run.call(step)
	var kept := step.state
	kept.resize(_s.own[i].size())
	if not is_finite(step.vx + step.vy + step.vz + step.gravity + kept[0] + kept[1] + kept[2] + kept[3]):
		return
	if step.vx != _dx * _TICK_RATE or step.vz != _dz * _TICK_RATE:
		_dx = step.vx / _TICK_RATE
		_dz = step.vz / _TICK_RATE
	if step.vy != _vy:
		_vy = clampf(step.vy, -_MAX_SPEED, _MAX_SPEED)
		_jumps = false
	_gravity = clampf(step.gravity, 0.0, _MAX_GRAVITY)
	_s.own[i] = kept


func _confine() -> void:
	const LONGEST := _MAX_SPEED / _TICK_RATE
	var length := sqrt(_dx * _dx + _dz * _dz)
	if length > LONGEST:
		_dx = _dx * LONGEST / length if is_finite(length) else 0.0
		_dz = _dz * LONGEST / length if is_finite(length) else 0.0
	if _is_flat:
		_vy = _s.vy
		_gravity = _p.gravity
	if _is_free:
		_vy = minf(_vy, maxf(_headroom, 0.0) * _TICK_RATE)
		_dx = minf(maxf(_dx, minf(_bounds[0] - _s.x, 0.0)), maxf(_bounds[3] - _s.x, 0.0))
		_dz = minf(maxf(_dz, minf(_bounds[2] - _s.z, 0.0)), maxf(_bounds[5] - _s.z, 0.0))


func _carry() -> void:
	var from_x := _s.x
	var from_z := _s.z
	var is_firm: bool
	if _level:
		is_firm = WaystoneCapsule.new(_level, _p, _dives).carry(_s, _dx, _dz, _vy, _gravity)
	else:
		is_firm = WaystoneIsland.new(_terrain, _p, _dives).carry(_s, _dx, _dz, _vy, _gravity, _jumps)
	if is_firm:
		_s.air_jumps = 0
	if _is_free:
		_s.vy = 0.0
	_s.from_water = _s.airborne and _swims()
	var dx := _s.x - from_x
	var dz := _s.z - from_z
	if dx * dx + dz * dz < _BLOCKED * (_s.stride_x * _s.stride_x + _s.stride_z * _s.stride_z):
		_s.stride_x = dx
		_s.stride_z = dz
