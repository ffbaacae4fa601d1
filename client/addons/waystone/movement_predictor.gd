extends RefCounted
## Moves the player's own body at once, ahead of the server.
##
## It numbers each input and keeps it until a snapshot shows that the server has
## applied it. If the server's body is not the one that it predicted, it starts
## again from that and replays the rest.

const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

# The most inputs that the server takes in one payload.
const _MAX_REDUNDANT := 10
# The most that are kept for replay: five seconds' worth.
const _MAX_PENDING := 100
const _HEADER_SIZE := 13
const _INPUT_SIZE := 5

## The predicted body. It means nothing until the first [method reconcile].
var body := WaystoneMovement.WaystoneBody.new()

var _ground: RefCounted
var _newest := 0
var _pending: Array[int] = []
# The body before each pending input.
var _starts: Array[WaystoneMovement.WaystoneBody] = []
# What the pending inputs were last replayed on.
var _replayed_ground: RefCounted
var _replayed_doors := PackedByteArray()


## Make one for each connection: the server expects its numbers to go on rising.
## [param ground] is the zone's level or its terrain.
func _init(ground: RefCounted) -> void:
	_ground = ground


## Call this when the character enters another zone.
func enter(ground: RefCounted) -> void:
	_ground = ground


## Takes one step with an input from [method WaystoneMovement.pack_input].
func step(input: int) -> void:
	_starts.append(body.copy())
	WaystoneMovement.move(body, input, _ground)
	_newest += 1
	_pending.append(input)
	_keep(_MAX_PENDING)


## The argument of the input RPC: the steps that the server has yet to apply, so
## that a lost datagram costs nothing, and which snapshots [param view] has had.
func payload(view: WaystoneView) -> PackedByteArray:
	var count := mini(_pending.size(), _MAX_REDUNDANT)
	var data := PackedByteArray()
	data.resize(_HEADER_SIZE + count * _INPUT_SIZE)
	data.encode_u8(0, view.epoch)
	data.encode_u32(1, view.tick)
	data.encode_u32(5, view.earlier)
	data.encode_u32(9, _newest)
	for i: int in count:
		var input := _pending[i - count]
		data.encode_u32(_HEADER_SIZE + i * _INPUT_SIZE, input & 0xffffffff)
		data.encode_u8(_HEADER_SIZE + i * _INPUT_SIZE + 4, input >> 32)
	return data


## Corrects [member body] by the newest snapshot in [param view]. Returns the old
## position less the new: an offset to draw with and let fade.
func reconcile(view: WaystoneView) -> Vector3:
	_keep(maxi(_newest - view.applied, 0))
	var doors := (_ground as WaystoneLevel).open_doors if _ground is WaystoneLevel else PackedByteArray()
	var predicted := body if _starts.is_empty() else _starts[0]
	if predicted.equals(view.own) and _ground == _replayed_ground and doors == _replayed_doors:
		return Vector3.ZERO

	_replayed_ground = _ground
	_replayed_doors = doors.duplicate()
	var before := body
	body = view.own.copy()
	for i: int in _pending.size():
		_starts[i] = body.copy()
		WaystoneMovement.move(body, _pending[i], _ground)
	return Vector3(before.x - body.x, before.y - body.y, before.z - body.z)


func _keep(newest: int) -> void:
	while _pending.size() > newest:
		_pending.pop_front()
		_starts.pop_front()
