extends RefCounted
## The player's own character: what it is asked to do, and where to draw it.
##
## It moves at once, ahead of the server. When the server turns out to disagree,
## the difference becomes an offset that fades, so the view never jumps.

## A snapshot has been compared with the prediction, which was off by
## [param error] metres. This comes with every snapshot, and is usually 0.
signal reconciled(error: float)
## The character is somewhere else, too far away to ease to.
signal teleported

const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystonePlaces := preload("res://addons/waystone/places.gd")
const WaystonePredictor := preload("res://addons/waystone/movement_predictor.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

## An error of more metres than this is taken for a teleport.
const TELEPORT_DISTANCE := 4.0

# The offset loses 63% in this time.
const _EASE_SECONDS := 0.12
# With no word from the server for this long, the character waits. Any further
# steps would not fit in an input's redundancy, and would be taken back.
const _PATIENCE_SECONDS := 0.45
const _MAX_TIMED_STEPS := 100
# The scale for a 2D game in a zone that has none of its own.
const _PIXELS_PER_METRE := 32.0

## Where to walk, as from [method Input.get_vector]: x is to the right of
## [member yaw] and y is backwards.
var direction := Vector2.ZERO
## Where the character faces, as rotation.y.
var yaw := 0.0
var sprint := false
## Jumps while true. Being true for one frame between two steps is enough.
var jump := false:
	set(value):
		jump = value
		_jump_wanted = _jump_wanted or value
## While false, the offset does not fade, which shows what correction is for.
var correcting := true

## Where to draw the feet in this frame.
var position := Vector3.ZERO
## How far [member position] still is from the corrected prediction.
var offset := Vector3.ZERO
## In metres a second, over the last step.
var velocity := Vector3.ZERO
var airborne := false
## The seconds from sending a step to the snapshot that confirms it, smoothed.
## That is the network's round trip plus up to two ticks in the server's queue.
var confirmation_time := 0.0

## Where to walk in a 2D game: along the screen, whichever way the character faces.
var direction_2d := Vector2.ZERO
## [member yaw] as a direction on the screen. Setting it to zero changes nothing.
var facing_2d: Vector2:
	get:
		return Vector2.UP.rotated(-yaw)
	set(value):
		if value:
			yaw = atan2(-value.x, -value.y)
## [member position] in pixels.
var position_2d: Vector2:
	get:
		return Vector2(position.x, position.z) * pixels_per_metre
## The scale of the zone's 2D level.
var pixels_per_metre := _PIXELS_PER_METRE

var _predictor: WaystonePredictor
var _is_placed := false
# The level that the character is arriving in, until the first snapshot.
var _arriving_in: WaystoneLevel
var _jump_wanted := false
var _stride := Vector3.ZERO # of the last step
var _since_step := 0.0
var _since_snapshot := 0.0
var _steps := 0
var _step_times: Array[int] = [] # of the unconfirmed steps, in microseconds


# Steps are numbered for each connection.
func _reconnect() -> void:
	_predictor = WaystonePredictor.new(null)
	_is_placed = false
	_steps = 0
	_step_times.clear()


# The character stands still until the next _enter.
func _wait() -> void:
	_is_placed = false
	velocity = Vector3.ZERO


# [param ground] is the zone's level or its terrain.
func _enter(ground: RefCounted, is_new_zone: bool) -> void:
	var level := ground as WaystoneLevel
	_predictor.enter(ground)
	_is_placed = false
	if is_new_zone:
		_arriving_in = level
	pixels_per_metre = float(level.pixels_per_metre) if level and level.pixels_per_metre else _PIXELS_PER_METRE


# Takes the steps that are due, and returns an input to send, or nothing.
func _advance(delta: float, view: WaystoneView) -> PackedByteArray:
	_since_step += delta
	_since_snapshot += delta
	var is_due := _since_step >= WaystoneMovement.STEP
	while _since_step >= WaystoneMovement.STEP:
		_since_step -= WaystoneMovement.STEP
		_stride = Vector3.ZERO
		if _is_placed and _since_snapshot < _PATIENCE_SECONDS:
			_step()
	if correcting:
		offset *= exp(-delta / _EASE_SECONDS)
	if _is_placed:
		position = _predicted() + offset
		velocity = _stride / WaystoneMovement.STEP
		airborne = _predictor.body.airborne
	return _predictor.payload(view) if is_due else PackedByteArray()


func _step() -> void:
	var before := _predictor.body.position()
	_predictor.step(WaystoneMovement.pack_input(direction.rotated(-yaw) + direction_2d, yaw, sprint, _jump_wanted))
	_stride = _predictor.body.position() - before
	_jump_wanted = jump
	_steps += 1
	_step_times.append(Time.get_ticks_usec())
	if _step_times.size() > _MAX_TIMED_STEPS:
		_step_times.pop_front()


# Part of the way through the last step, since frames fall between steps.
func _predicted() -> Vector3:
	return _predictor.body.position() - _stride * (1.0 - _since_step / WaystoneMovement.STEP)


func _reconcile(view: WaystoneView) -> void:
	_since_snapshot = 0.0
	_time_confirmation(view.applied)
	var error := _predictor.reconcile(view)
	if _is_placed:
		offset += error
		reconciled.emit(error.length())
	else:
		# After a hand-over or an outage the character is usually close by.
		_is_placed = true
		_stride = Vector3.ZERO
		error = position - _predicted()
		offset = error
		_face_as_marker(view.own.position())
	if error.length() > TELEPORT_DISTANCE:
		offset = Vector3.ZERO
		position = _predicted()
		teleported.emit()


func _face_as_marker(at: Vector3) -> void:
	var marker := WaystonePlaces.arrival_at(at, _arriving_in) if _arriving_in else null
	if marker:
		yaw = marker.yaw
	_arriving_in = null


func _time_confirmation(applied: int) -> void:
	var confirmed := mini(_step_times.size() - (_steps - applied), _step_times.size())
	if confirmed > 0:
		var seconds := (Time.get_ticks_usec() - _step_times[confirmed - 1]) / 1e6
		confirmation_time = lerpf(confirmation_time, seconds, 0.1) if confirmation_time > 0.0 else seconds
		_step_times.assign(_step_times.slice(confirmed))
