extends RefCounted
## Moves the player's own body at once, ahead of the server.
##
## It numbers each input and keeps it until a snapshot shows that the server has
## applied it. Each payload has a checksum of the prediction, and the server sends its
## own state while that differs. Prediction then starts again from there, and replays
## the rest.

const WaystoneAction := preload("res://addons/waystone/action.gd")
const WaystoneInput := preload("res://addons/waystone/movement_input.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

# The most inputs and actions that the server takes in one payload.
const _MAX_REDUNDANT := 10
const _MAX_ACTIONS := 4
# The most that are kept for replay: five seconds' worth.
const _MAX_PENDING := 100
const _WANTED := 1 << 4
const _PREDICTED := 2 << 4

## The prediction, or null until the server has sent the state in this zone.
var state: WaystoneState
var movement: WaystoneMovement
## The number of the newest input.
var newest := 0

var _level: WaystoneLevel
var _profiles: Array[WaystoneProfile] = []
var _pending: Array[WaystoneInput] = []
# The encoded state before each pending input, and after the last.
var _states: Array[PackedByteArray] = [PackedByteArray()]
# In order. The last may be for inputs that are yet to come.
var _actions: Array[WaystoneAction] = []
# The doors with which the pending inputs were last replayed.
var _doors := PackedByteArray()


## Call this when the character enters a zone. [param ground] is its level or its
## terrain. Make a predictor for each connection: the server expects its numbers to
## go on rising.
func enter(ground: RefCounted, profiles: Array[WaystoneProfile]) -> void:
	movement = WaystoneMovement.new(ground)
	_level = ground as WaystoneLevel
	_profiles = profiles
	wait()


## Forgets the prediction, and asks the server for the state.
func wait() -> void:
	state = null
	for action: WaystoneAction in _actions:
		action.effect = Callable()


## Has an action go before the next input that has none, and gives it that input's
## number. Returns false if too many are pending.
func act(action: WaystoneAction) -> bool:
	if _actions.size() == _MAX_ACTIONS:
		return false
	action.id = maxi(newest, _actions[-1].id if _actions else 0) + 1
	_actions.append(action)
	return true


func step(input: WaystoneInput) -> void:
	newest += 1
	_pending.append(input)
	_states.append(_play(newest, input))
	_keep(_MAX_PENDING)


## The argument of the input RPC: the steps and actions that the server has yet to
## apply, so that a lost datagram costs nothing, and which snapshots [param view] has had.
func payload(view: WaystoneView) -> PackedByteArray:
	var count := mini(_pending.size(), _MAX_REDUNDANT)
	var out := StreamPeerBuffer.new()
	out.put_u8(view.epoch)
	out.put_u32(view.tick)
	out.put_u32(view.earlier)
	out.put_u32(newest)
	out.put_u8(count | (_PREDICTED if state else _WANTED))
	if state:
		out.put_u16(WaystoneState.checksum(_states[-1]))
	var last := WaystoneInput.new()
	for i: int in range(-count, 0):
		_pending[i].write(out, last)
		last = _pending[i]
	for action: WaystoneAction in _actions:
		if action.id <= newest:
			action.write(out)
	return out.data_array


## Corrects [member state] by the newest snapshot in [param view]. Returns the old
## position less the new: an offset to draw with and let fade.
func reconcile(view: WaystoneView) -> Vector3:
	_keep(maxi(newest - view.applied, 0))
	while _actions and _actions[0].id <= view.applied:
		_actions.pop_front()
	var start := view.state if view.state or not state else _states[0]
	var doors := _level.open_doors if _level else PackedByteArray()
	if state and start == _states[0] and doors == _doors:
		return Vector3.ZERO
	var before := state
	var corrected := WaystoneState.new()
	if not corrected.decode(start, _profiles):
		return Vector3.ZERO

	state = corrected
	_doors = doors.duplicate()
	_states[0] = start
	for i: int in _pending.size():
		_states[i + 1] = _play(newest - _pending.size() + 1 + i, _pending[i])
	return Vector3(before.x - state.x, before.y - state.y, before.z - state.z) if before else Vector3.ZERO


func _play(number: int, input: WaystoneInput) -> PackedByteArray:
	for action: WaystoneAction in _actions:
		if action.id == number and action.effect.is_valid():
			action.effect.call(state)
	movement.advance(state, input)
	return state.encode()


func _keep(count: int) -> void:
	while _pending.size() > count:
		_pending.pop_front()
		_states.pop_front()
