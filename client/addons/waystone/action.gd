extends RefCounted
## Something that the player does between two steps, and what they saw as they did it.
##
## This is the twin of Action in game/internal/space/movement, and docs/inputs.md has
## the layout.

const WaystoneEntity := preload("res://addons/waystone/entity.gd")

## In bytes, of the name and of the data.
const MAX_SIZE := 32

const _MAX_DRAWN := 12
const _PARTS_OF_TICK := 256.0
const _FAR := 1e6

## The number of the input that it comes just before.
var id := 0
## Changes the predicted state as the server's handler will, if it is set.
var effect: Callable

var _aim: Vector3
var _target: int
var _out := StreamPeerBuffer.new()


## What is wrong with an action, or "".
static func check(name: String, aim: Vector3, data: PackedByteArray) -> String:
	if name.is_empty() or name.to_utf8_buffer().size() > MAX_SIZE or data.size() > MAX_SIZE:
		return "An action needs a name, and that and its data have at most %d bytes each." % MAX_SIZE
	return "" if aim.length() <= _FAR else "An action's aim must be finite."


func _init(name: String, aim: Vector3, target: int, data: PackedByteArray) -> void:
	_aim = aim
	_target = target
	_put_bytes(name.to_utf8_buffer())
	for axis: int in 3:
		_out.put_float(aim[axis])
	_out.put_u32(target)
	_put_bytes(data)


## Records the frame: the newest snapshot's epoch and tick, the clock by which others
## are drawn, and exactly where those nearest to the line of aim from [param eyes] are.
func note_view(epoch: int, tick: int, clock: float, entities: Array, eyes: Vector3) -> void:
	_out.put_u8(epoch)
	_out.put_u32(tick)
	for delay: float in [WaystoneEntity.NEAR_DELAY, WaystoneEntity.FAR_DELAY]:
		_out.put_u16(clampi(roundi((tick - clock + delay) * _PARTS_OF_TICK), 0, 0xffff))

	var way := _aim.normalized()
	var ranked: Array[Vector2] = []
	for i: int in entities.size():
		var entity: WaystoneEntity = entities[i]
		if not entity.is_own and not entity.is_projectile:
			var to := entity.position - eyes
			# Of those on the line, the near are the likelier to be hit.
			var miss := to.distance_to(way * maxf(to.dot(way), 0.0)) + to.length() / 16.0
			ranked.append(Vector2(-1.0 if entity.id == _target else miss, i))
	ranked.sort()
	ranked.resize(mini(ranked.size(), _MAX_DRAWN))
	_out.put_u8(ranked.size())
	for rank: Vector2 in ranked:
		var entity: WaystoneEntity = entities[int(rank.y)]
		_out.put_u32(entity.id)
		_out.put_u8(clampi(tick - entity._drawn_from, 0, 0xff))
		_out.put_u8(clampi(tick - entity._drawn_to, 0, 0xff))
		_out.put_u16(roundi(entity._drawn_weight * 0xffff))


func write(out: StreamPeerBuffer) -> void:
	out.put_u32(id)
	out.put_data(_out.data_array)


func _put_bytes(bytes: PackedByteArray) -> void:
	_out.put_u8(bytes.size())
	_out.put_data(bytes)
