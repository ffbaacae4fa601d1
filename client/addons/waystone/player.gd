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
## A walk that [method walk_to] began is over, at its goal or not.
signal walk_ended(arrived: bool)

const WaystoneAction := preload("res://addons/waystone/action.gd")
const WaystoneInput := preload("res://addons/waystone/movement_input.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystonePlaces := preload("res://addons/waystone/places.gd")
const WaystonePredictor := preload("res://addons/waystone/movement_predictor.gd")
const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneRoute := preload("res://addons/waystone/navigation/route.gd")
const WaystoneRules := preload("res://addons/waystone/movement_rules.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

## A teleport of more metres than this is not eased.
const TELEPORT_DISTANCE := 4.0

# The offset loses 63% in this time.
const _EASE_SECONDS := 0.12
# Nor does it fade faster than this, in metres a second, unless that would take long.
const _EASE_SPEED := 12.0
const _LONGEST_EASE_SECONDS := 0.5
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
## Dashes while true, as often as the profile allows: along [member direction], or
## forwards. Being true for one frame is enough.
var dash := false:
	set(value):
		dash = value
		_dash_wanted = _dash_wanted or value
## Goes up at 1 and down at -1, while flying or diving. [member jump] goes up too.
var rise := 0.0
## The input of the game's own moves, by name: a bool, or an int from -128 to 127.
var moves := {}
## Where the scripts of those moves are. Set it before joining.
var moves_folder := "res://moves"
## While false, the offset does not fade, which shows what correction is for.
var correcting := true

## Where to draw the feet in this frame.
var position := Vector3.ZERO
## How far [member position] still is from the corrected prediction.
var offset := Vector3.ZERO
## In metres a second, over the last step.
var velocity := Vector3.ZERO
var airborne := false
var swimming := false
## Whether a dash or the server's push is moving the character.
var pushed := false
## The numbers by which the character moves, or null until it has been placed.
var profile: WaystoneProfile:
	get:
		return _predictor.state.profile if _is_placed else null
## The product of the character's speed modifiers.
var speed: float:
	get:
		return _predictor.state.percent() / 100.0 if _is_placed else 1.0
## The seconds until the character can dash again.
var dash_wait: float:
	get:
		return _predictor.state.dash_wait * WaystoneMovement.STEP if _is_placed else 0.0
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
var _rules: WaystoneRules
var _route: WaystoneRoute
var _jump_wanted := false
var _dash_wanted := false
var _stride := Vector3.ZERO # of the last step
var _since_step := 0.0
var _since_snapshot := 0.0
var _step_times: Array[int] = [] # of the unconfirmed steps, in microseconds


## Walks to a point along the navigation mesh, until [signal walk_ended]. Any
## [member direction] ends the walk. Returns false if there is no way there.
func walk_to(goal: Vector3) -> bool:
	return _is_placed and _route.plan(_predictor.state.position(), goal, profile)


## [method walk_to] in pixels, for a 2D game.
func walk_to_2d(goal: Vector2) -> bool:
	return walk_to(Vector3(goal.x, 0.0, goal.y) / pixels_per_metre)


func stop_walking() -> void:
	if _route and _route.is_active():
		_route.clear()
		walk_ended.emit.call_deferred(false)


## The four numbers that one of the game's own moves keeps, or none if the profile
## lacks the move.
func move_state(move: String) -> PackedFloat64Array:
	for i: int in profile._moves.size() if _is_placed else 0:
		if _rules.moves[profile._moves[i][0]] == move:
			return _predictor.state.own[i].duplicate()
	return PackedFloat64Array()


# Steps are numbered for each connection.
func _reconnect() -> void:
	_predictor = WaystonePredictor.new()
	_is_placed = false
	_step_times.clear()


# The character stands still until the next _enter.
func _wait() -> void:
	_is_placed = false
	_predictor.wait()
	velocity = Vector3.ZERO


func _leave() -> void:
	_is_placed = false
	velocity = Vector3.ZERO
	stop_walking()
	_route = null


# [param ground] is the zone's level or its terrain.
func _enter(ground: RefCounted, rules: WaystoneRules, is_new_zone: bool) -> void:
	var level := ground as WaystoneLevel
	_rules = rules
	_predictor.enter(ground, rules.profiles)
	_is_placed = false
	if is_new_zone:
		_arriving_in = level
	pixels_per_metre = float(level.pixels_per_metre) if level and level.pixels_per_metre else _PIXELS_PER_METRE
	if not _route or _route.ground != ground:
		stop_walking()
		_route = WaystoneRoute.new(ground)


func _act(action: WaystoneAction) -> bool:
	return _predictor.act(action)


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
		var most := maxf(_EASE_SPEED, offset.length() / _LONGEST_EASE_SECONDS) * delta
		offset -= (offset * (1.0 - exp(-delta / _EASE_SECONDS))).limit_length(most)
	if _is_placed:
		position = _predicted() + offset
		velocity = _stride / WaystoneMovement.STEP
		airborne = _predictor.state.airborne
		swimming = _predictor.movement.swimming
		pushed = _predictor.movement.pushed
	return _predictor.payload(view) if is_due else PackedByteArray()


# Draws the character where it is being carried. When that ends, it eases from there.
func _carry(at: Vector3) -> void:
	position = at
	velocity = Vector3.ZERO
	if _is_placed:
		offset = at - _predicted()


func _step() -> void:
	var before := _predictor.state.position()
	_predictor.step(_read_controls())
	_stride = _predictor.state.position() - before
	_jump_wanted = jump
	_dash_wanted = dash
	_step_times.append(Time.get_ticks_usec())
	if _step_times.size() > _MAX_TIMED_STEPS:
		_step_times.pop_front()


func _read_controls() -> WaystoneInput:
	var way := direction.rotated(-yaw) + direction_2d
	if way:
		stop_walking()
	elif _route.is_active():
		way = _route.steer(_predictor.state, sprint)
		facing_2d = way
		if not _route.is_active():
			walk_ended.emit.call_deferred(_route.has_arrived)
	var dashes := _dash_wanted and profile.dash_speed > 0.0 and dash_wait == 0.0
	if dashes and not way:
		way = facing_2d
	var buttons: int = WaystoneInput.WaystoneButton.SPRINT if sprint else 0
	buttons |= (WaystoneInput.WaystoneButton.JUMP if _jump_wanted else 0) | (WaystoneInput.WaystoneButton.DASH if dashes else 0)
	# Where going up or down does nothing, it must not slow the walk.
	var is_free := (profile.fly_speed > 0.0 and (airborne or rise > 0.0)) or (profile.dive and swimming and (airborne or rise < 0.0))
	way = way.limit_length()
	var input := WaystoneInput.new(Vector3(way.x, rise if is_free else 0.0, way.y), yaw, buttons)
	for i: int in _rules.moves.size():
		input.moves.encode_s8(i, clampi(int(moves.get(_rules.moves[i], 0)), -128, 127))
	return input


# Part of the way through the last step, since frames fall between steps.
func _predicted() -> Vector3:
	return _predictor.state.position() - _stride * (1.0 - _since_step / WaystoneMovement.STEP)


func _reconcile(view: WaystoneView) -> void:
	_since_snapshot = 0.0
	_time_confirmation(view.applied)
	var before := _predictor.state
	var error := _predictor.reconcile(view)
	var state := _predictor.state
	if not state:
		return
	var has_jumped := not _is_placed or state.teleports != before.teleports
	if _is_placed:
		offset += error
		reconciled.emit(0.0 if state.carried or before.carried else error.length())
	else:
		# After a hand-over or an outage the character is usually close by.
		_is_placed = true
		_stride = Vector3.ZERO
		error = position - _predicted()
		offset = error
		_face_as_marker(state.position())
	if has_jumped and error.length() > TELEPORT_DISTANCE and _is_placed:
		offset = Vector3.ZERO
		position = _predicted()
		stop_walking()
		teleported.emit()


func _face_as_marker(at: Vector3) -> void:
	var marker := WaystonePlaces.arrival_at(at, _arriving_in) if _arriving_in else null
	if marker:
		yaw = marker.yaw
	_arriving_in = null


func _time_confirmation(applied: int) -> void:
	var confirmed := mini(_step_times.size() - (_predictor.newest - applied), _step_times.size())
	if confirmed > 0:
		var seconds := (Time.get_ticks_usec() - _step_times[confirmed - 1]) / 1e6
		confirmation_time = lerpf(confirmation_time, seconds, 0.1) if confirmation_time > 0.0 else seconds
		_step_times.assign(_step_times.slice(confirmed))
