extends RefCounted
## Moves the player's own body at once, ahead of the server.
##
## It numbers each input and keeps it until a snapshot shows that the server has
## applied it. Then it starts again from the server's body and replays the rest.

const Movement := preload("movement.gd")
const Terrain := preload("terrain.gd")
const View := preload("snapshot.gd")

# The most inputs that the server takes in one payload.
const _MAX_REDUNDANT := 10
# The most that are kept for replay: five seconds' worth.
const _MAX_PENDING := 100
const _HEADER_SIZE := 13
const _INPUT_SIZE := 5

## The predicted body. It means nothing until the first [method reconcile].
var body := Movement.Body.new()

var _terrain: Terrain
var _newest := 0
var _pending: Array[int] = []


## Make one for each connection: the server expects its numbers to go on rising.
func _init(terrain: Terrain) -> void:
	_terrain = terrain


## Call this when the character enters another zone.
func enter(terrain: Terrain) -> void:
	_terrain = terrain


## Takes one step with an input from [method Movement.pack_input].
func step(input: int) -> void:
	Movement.move(body, input, _terrain)
	_newest += 1
	_pending.append(input)
	if _pending.size() > _MAX_PENDING:
		_pending.pop_front()


## The argument of the input RPC: the steps that the server has yet to apply, so
## that a lost datagram costs nothing, and which snapshots [param view] has had.
func payload(view: View) -> PackedByteArray:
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
func reconcile(view: View) -> Vector3:
	var unapplied := maxi(_newest - view.applied, 0)
	while _pending.size() > unapplied:
		_pending.pop_front()
	var before := body
	body = view.own.copy()
	for input: int in _pending:
		Movement.move(body, input, _terrain)
	return Vector3(before.x - body.x, before.y - body.y, before.z - body.z)
