extends RefCounted
## The client's picture of the world, built from the snapshots of one epoch.
##
## This is the twin of the View in game/internal/engine/snapshot, and
## docs/movement.md has the layout. Signals come once a snapshot has been
## applied in full, so an entity that enters has its position and components.

## An entity has come into sight. The player's own does too.
signal entered(entity: WaystoneEntityState)
## An entity in sight has a new position or yaw. The player's own is in [member own].
signal moved(entity: WaystoneEntityState)
## One of an entity's components has been set or removed.
signal changed(entity: WaystoneEntityState, kind: int)
## An entity has gone out of sight, or out of the world.
signal left(entity: WaystoneEntityState)

const WaystoneMovement := preload("res://addons/waystone/movement.gd")

## The component that holds the name over an entity, in UTF-8.
const KIND_NAME := 0
## The component that holds a player's look, as an int32. Only players have it.
const KIND_LOOK := 1

const _HEADER_SIZE := 38
const _POSE_SIZE := 8
const _SLOT_MASK := 0x3ff
const _OWN_SLOT := 0
const _REMOVED := 255
const _UNITS_PER_METRE := 64.0

enum WaystoneNotice { CHANGE, ENTER, LEAVE }


## An entity in sight.
class WaystoneEntityState:
	var id := 0
	var position := Vector3.ZERO
	## As rotation.y.
	var yaw := 0.0
	var airborne := false
	## The tick of the snapshot that last gave its position.
	var tick := 0
	## A [PackedByteArray] for each kind. Ignore the kinds that you do not know.
	var components := {}

	var _slot := 0


var epoch := 0
## The tick of the newest snapshot, or 0 before the first.
var tick := 0
## Bit n is set if the snapshot of [member tick] - 1 - n was applied too.
var earlier := 0
## When the server made the newest snapshot: the low 16 bits of Unix time in ms.
var made := 0
## The player's body, exactly as the server has it.
var own := WaystoneMovement.WaystoneBody.new()
## The number of the last input that has moved [member own].
var applied := 0
## The id of the player's own entity, or 0 until it has entered.
var own_id := 0
## Each [WaystoneEntityState] by its id, the player's own included.
var entities := {}

var _slots := {}
var _events: Array[Callable] = []


func _init(first_epoch: int) -> void:
	epoch = first_epoch & 0xff


## Applies the argument of a snapshot RPC. Returns false for one that is
## malformed, of another epoch, or overtaken by a later one.
func apply(data: PackedByteArray) -> bool:
	if data.size() < _HEADER_SIZE or data[0] != epoch or data.decode_u32(1) <= tick:
		return false
	var airborne := (data[11] & 1) != 0
	var at := _HEADER_SIZE + (8 if airborne else 0)
	var poses := data.size() - data[13] * _POSE_SIZE
	if at > poses:
		return false

	var known_before := entities.duplicate() if at < poses else entities
	while at >= 0 and at < poses:
		at = _apply_notice(data, at, poses)
	var whole := at == poses
	if whole:
		_apply_header(data, airborne)
		for pose_at: int in range(poses, data.size(), _POSE_SIZE):
			_apply_pose(data.decode_s64(pose_at), known_before)

	var events := _events
	_events = []
	for event: Callable in events:
		event.call()
	return whole


func _apply_header(data: PackedByteArray, airborne: bool) -> void:
	var gap := data.decode_u32(1) - tick
	earlier = 0 if tick == 0 or gap > 32 else (((earlier << 1) | 1) << (gap - 1)) & 0xffffffff
	tick += gap
	made = data.decode_u16(5)
	applied = data.decode_u32(7)
	own.airborne = airborne
	own.haste = data.decode_s8(12)
	own.x = data.decode_double(14)
	own.y = data.decode_double(22)
	own.z = data.decode_double(30)
	own.vy = data.decode_double(_HEADER_SIZE) if airborne else 0.0
	var entity: WaystoneEntityState = _slots.get(_OWN_SLOT)
	if entity:
		entity.position = own.position()
		entity.airborne = airborne
		entity.tick = tick


func _apply_pose(pose: int, known_before: Dictionary) -> void:
	var entity: WaystoneEntityState = _slots.get(pose & _SLOT_MASK)
	if not entity:
		return # its entry was lost, and will come again
	var airborne := pose < 0
	pose &= 0x7fffffffffffffff # GDScript refuses to shift a negative number
	entity.position = Vector3(
		_unpack(pose >> 10, 14, own.x), _unpack(pose >> 38, 16, own.y), _unpack(pose >> 24, 14, own.z)
	)
	entity.yaw = (pose >> 54) * TAU / 512.0
	entity.airborne = airborne
	entity.tick = tick
	if known_before.has(entity.id):
		_events.append(moved.emit.bind(entity))


# The coordinate nearest to the player's own that has these low bits.
func _unpack(packed: int, bits: int, near: float) -> float:
	var origin := floori(near * _UNITS_PER_METRE + 0.5)
	var half := 1 << (bits - 1)
	return (origin + ((packed - origin + half) & (2 * half - 1)) - half) / _UNITS_PER_METRE


# Returns where the next notice begins, or -1 if this one is malformed.
func _apply_notice(data: PackedByteArray, at: int, end: int) -> int:
	if at + 2 > end:
		return -1
	var slot := data.decode_u16(at) & _SLOT_MASK
	var notice := data.decode_u16(at) >> 10
	if notice == WaystoneNotice.LEAVE:
		_leave(slot)
		return at + 2
	var start := at + (8 if notice == WaystoneNotice.ENTER else 4)
	if notice > WaystoneNotice.LEAVE or start > end or start + data.decode_u16(start - 2) > end:
		return -1
	end = start + data.decode_u16(start - 2)

	var is_new := notice == WaystoneNotice.ENTER and _enter(slot, data.decode_u32(at + 2))
	var entity: WaystoneEntityState = _slots.get(slot)
	if entity and not _set_components(entity, data.slice(start, end), is_new):
		return -1
	return end


# Returns false if the entity was in sight already, as it is when the server
# could not tell that its entry had arrived, or when its leaving was lost.
func _enter(slot: int, id: int) -> bool:
	var entity: WaystoneEntityState = entities.get(id)
	var is_new := entity == null
	if is_new:
		entity = WaystoneEntityState.new()
		entity.id = id
	else:
		_slots.erase(entity._slot)
	_leave(slot)
	entity._slot = slot
	_slots[slot] = entity
	entities[id] = entity
	if slot == _OWN_SLOT:
		own_id = id
	if is_new:
		_events.append(entered.emit.bind(entity))
	return is_new


func _leave(slot: int) -> void:
	var entity: WaystoneEntityState = _slots.get(slot)
	if entity:
		_slots.erase(slot)
		entities.erase(entity.id)
		_events.append(left.emit.bind(entity))


func _set_components(entity: WaystoneEntityState, data: PackedByteArray, is_new: bool) -> bool:
	var at := 0
	while at + 2 <= data.size():
		var kind := data[at]
		var length := data[at + 1]
		at += 2
		var differs: bool
		if length == _REMOVED:
			differs = entity.components.erase(kind)
		elif at + length > data.size():
			return false
		else:
			var value := data.slice(at, at + length)
			differs = not entity.components.has(kind) or entity.components[kind] != value
			entity.components[kind] = value
			at += length
		if differs and not is_new:
			_events.append(changed.emit.bind(entity, kind))
	return at == data.size()
