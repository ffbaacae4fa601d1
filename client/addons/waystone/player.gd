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

const Movement := preload("movement.gd")
const Predictor := preload("movement_predictor.gd")
const Terrain := preload("terrain.gd")
const View := preload("snapshot.gd")

## An error of more metres than this is taken for a teleport.
const TELEPORT_DISTANCE := 4.0

# The offset loses 63% in this time.
const _EASE_SECONDS := 0.12
# With no word from the server for this long, the character waits. Any further
# steps would not fit in an input's redundancy, and would be taken back.
const _PATIENCE_SECONDS := 0.45
const _MAX_TIMED_STEPS := 100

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

var _predictor: Predictor
var _is_placed := false
var _jump_wanted := false
var _stride := Vector3.ZERO # of the last step
var _since_step := 0.0
var _since_snapshot := 0.0
var _steps := 0
var _step_times: Array[int] = [] # of the unconfirmed steps, in microseconds


# Steps are numbered for each connection.
func _reconnect() -> void:
	_predictor = Predictor.new(null)
	_is_placed = false
	_steps = 0
	_step_times.clear()


func _enter(terrain: Terrain) -> void:
	_predictor.enter(terrain)
	_is_placed = false


# Takes the steps that are due, and returns an input to send, or nothing.
func _advance(delta: float, view: View) -> PackedByteArray:
	_since_step += delta
	_since_snapshot += delta
	var is_due := _since_step >= Movement.STEP
	while _since_step >= Movement.STEP:
		_since_step -= Movement.STEP
		_stride = Vector3.ZERO
		if _is_placed and _since_snapshot < _PATIENCE_SECONDS:
			_step()
	if correcting:
		offset *= exp(-delta / _EASE_SECONDS)
	if _is_placed:
		position = _predicted() + offset
		velocity = _stride / Movement.STEP
		airborne = _predictor.body.airborne
	return _predictor.payload(view) if is_due else PackedByteArray()


func _step() -> void:
	var before := _predictor.body.position()
	_predictor.step(Movement.pack_input(direction.rotated(-yaw), yaw, sprint, _jump_wanted))
	_stride = _predictor.body.position() - before
	_jump_wanted = jump
	_steps += 1
	_step_times.append(Time.get_ticks_usec())
	if _step_times.size() > _MAX_TIMED_STEPS:
		_step_times.pop_front()


# Part of the way through the last step, since frames fall between steps.
func _predicted() -> Vector3:
	return _predictor.body.position() - _stride * (1.0 - _since_step / Movement.STEP)


func _reconcile(view: View) -> void:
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
	if error.length() > TELEPORT_DISTANCE:
		offset = Vector3.ZERO
		position = _predicted()
		teleported.emit()


func _time_confirmation(applied: int) -> void:
	var confirmed := mini(_step_times.size() - (_steps - applied), _step_times.size())
	if confirmed > 0:
		var seconds := (Time.get_ticks_usec() - _step_times[confirmed - 1]) / 1e6
		confirmation_time = lerpf(confirmation_time, seconds, 0.1) if confirmation_time > 0.0 else seconds
		_step_times.assign(_step_times.slice(confirmed))
