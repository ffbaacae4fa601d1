extends RefCounted
## The client's picture of the world, built from the snapshots of one epoch.
##
## This is the twin of the View in game/internal/engine/snapshot, and
## docs/snapshots.md has the layout. Signals come once a snapshot has been
## applied in full, so an entity that enters has its position and components.

## An entity has come into sight. The player's own does too.
signal entered(entity: WaystoneEntityState)
## An entity in sight has a new position, yaw or pitch.
signal moved(entity: WaystoneEntityState)
## One of an entity's components has been set or removed.
signal changed(entity: WaystoneEntityState, kind: int)
## An entity has gone out of sight, or out of the world.
signal left(entity: WaystoneEntityState)

## The component that holds the name over an entity, in UTF-8.
const KIND_NAME := 0
## The component that holds a player's look, as an int32. Only players have it.
const KIND_LOOK := 1

const _HEADER_SIZE := 8
const _SLOT_BITS_MASK := 0x0f
const _HAS_HIGH_BITS := 0x10
const _HAS_STATE := 0x20
const _HAS_NOTICES := 0x40
const _MAX_SLOT_BITS := 10
const _OWN_SLOT := 0
const _REMOVED := 255
const _UNITS_PER_METRE := 64.0
const _RADIANS_PER_UNIT := TAU / 512.0
# The bits of a pose in each form, and of its X and Z.
const _POSE_BITS: Array[int] = [24, 40, 55, 93]
const _PLANE_BITS: Array[int] = [8, 10, 12, 24]
# GDScript refuses to shift a negative number.
const _NO_SIGN := 0x7fffffffffffffff

enum WaystoneNotice { CHANGE, ENTER, LEAVE }
enum WaystonePoseForm { STEP, TURN, TILT, WHOLE }


## An entity in sight.
class WaystoneEntityState:
	var id := 0
	var position := Vector3.ZERO
	## As rotation.y.
	var yaw := 0.0
	## As rotation.x.
	var pitch := 0.0
	var airborne := false
	## The tick of the snapshot that last gave its position.
	var tick := 0
	## A [PackedByteArray] for each kind. Ignore the kinds that you do not know.
	var components := {}

	var _slot := 0
	var _units := Vector3i.ZERO


var epoch := 0
## The tick of the newest snapshot, or 0 before the first.
var tick := 0
## Bit n is set if the snapshot of [member tick] - 1 - n was applied too.
var earlier := 0
## When the server made the newest snapshot: the low 16 bits of Unix time in ms.
var made := 0
## The player's exact state, if the newest snapshot had it.
var state := PackedByteArray()
## The number of the last input that has moved the player.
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
	if data.size() < _HEADER_SIZE or data[0] != epoch:
		return false
	var flags := data[1]
	var at := _HEADER_SIZE
	var new_tick := _nearest(tick, data.decode_u16(4), 16) if tick else 0
	var new_applied := _nearest(applied, data.decode_u16(6), 16) & 0xffffffff
	if flags & _HAS_HIGH_BITS:
		at += 4
		if at > data.size():
			return false
		new_tick = data.decode_u16(4) | data.decode_u16(8) << 16
		new_applied = data.decode_u16(6) | data.decode_u16(10) << 16
	var notices := _end_of_part(data, at) if flags & _HAS_STATE else at
	var poses := _end_of_part(data, notices) if flags & _HAS_NOTICES else notices
	if new_tick <= tick or poses > data.size() or (flags & _SLOT_BITS_MASK) > _MAX_SLOT_BITS:
		return false

	var whole := notices == poses or _apply_notices(data.slice(notices + 2, poses))
	whole = whole and _apply_poses(data.slice(poses), flags & _SLOT_BITS_MASK, new_tick)
	if whole:
		var gap := new_tick - tick
		earlier = 0 if tick == 0 or gap > 32 else (((earlier << 1) | 1) << (gap - 1)) & 0xffffffff
		tick = new_tick
		made = data.decode_u16(2)
		applied = new_applied
		state = data.slice(at + 2, notices) if notices > at else PackedByteArray()

	var events := _events
	_events = []
	for event: Callable in events:
		event.call()
	return whole


# A part is a 16-bit length and that many bytes. It may claim to end past the data.
static func _end_of_part(data: PackedByteArray, at: int) -> int:
	return at + 2 + (data.decode_u16(at) if at + 2 <= data.size() else 0)


# The number nearest to old that has the same low bits as packed.
static func _nearest(old: int, packed: int, bits: int) -> int:
	var half := 1 << (bits - 1)
	return old + ((packed - old + half) & (2 * half - 1)) - half


# At least 56 bits.
static func _bits_at(data: PackedByteArray, bit: int) -> int:
	return (data.decode_s64(bit >> 3) & _NO_SIGN) >> (bit & 7)


func _apply_poses(data: PackedByteArray, slot_bits: int, new_tick: int) -> bool:
	var end := data.size() * 8
	data.resize(data.size() + 16) # for reads that pass the end
	var at := 0
	while at + 8 <= end:
		var packed := _bits_at(data, at)
		var entity: WaystoneEntityState = _slots.get(packed & ((1 << slot_bits) - 1))
		var form := (packed >> slot_bits) & 3
		if entity: # or else its entry was lost, and will come again
			_apply_pose(entity, form, data, at + slot_bits + 2)
			if entity.tick:
				_events.append(moved.emit.bind(entity))
			entity.tick = new_tick
		at += slot_bits + _POSE_BITS[form]
	return at <= end


func _apply_pose(entity: WaystoneEntityState, form: int, data: PackedByteArray, at: int) -> void:
	var packed := _bits_at(data, at)
	var plane := _PLANE_BITS[form]
	var height := plane - 2
	var old := entity._units
	var rest := packed >> (2 * plane)
	if form == WaystonePoseForm.WHOLE:
		height = plane
		old = Vector3i.ZERO
		rest = _bits_at(data, at + 2 * plane)
	entity._units = Vector3i(_nearest(old.x, packed, plane), _nearest(old.y, rest, height), _nearest(old.z, packed >> plane, plane))
	entity.position = Vector3(entity._units) / _UNITS_PER_METRE
	if form >= WaystonePoseForm.TURN:
		rest >>= height
		entity.yaw = (rest & 511) * _RADIANS_PER_UNIT
		entity.airborne = (rest & 512) != 0
		if form >= WaystonePoseForm.TILT:
			entity.pitch = _nearest(0, rest >> 10, 9) * _RADIANS_PER_UNIT


func _apply_notices(data: PackedByteArray) -> bool:
	var at := 0
	while at + 2 <= data.size():
		var slot := data.decode_u16(at) & ((1 << _MAX_SLOT_BITS) - 1)
		var notice := data.decode_u16(at) >> _MAX_SLOT_BITS
		at += 2
		if notice == WaystoneNotice.LEAVE:
			_leave(slot)
			continue
		var enters := notice == WaystoneNotice.ENTER
		var start := at + (4 if enters else 0)
		var end := _end_of_part(data, start)
		if notice > WaystoneNotice.LEAVE or end > data.size():
			return false
		if enters:
			_enter(slot, data.decode_u32(at))
		if _slots.has(slot) and not _set_components(_slots[slot], data.slice(start + 2, end), enters):
			return false
		at = end
	return at == data.size()


# The entity may be in sight already: when the server could not tell that its
# entry had arrived, or when its leaving was lost.
func _enter(slot: int, id: int) -> void:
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


func _leave(slot: int) -> void:
	var entity: WaystoneEntityState = _slots.get(slot)
	if entity:
		_slots.erase(slot)
		entities.erase(entity.id)
		_events.append(left.emit.bind(entity))


# If data is complete, the entity has no other components.
func _set_components(entity: WaystoneEntityState, data: PackedByteArray, is_complete: bool) -> bool:
	var gone := entity.components.keys() if is_complete else []
	var at := 0
	while at + 2 <= data.size():
		var kind := data[at]
		var length := data[at + 1]
		at += 2
		if length == _REMOVED:
			gone.append(kind)
			continue
		if at + length > data.size():
			return false
		var value := data.slice(at, at + length)
		at += length
		gone.erase(kind)
		if not entity.components.has(kind) or entity.components[kind] != value:
			entity.components[kind] = value
			_note_change(entity, kind)
	for kind: int in gone:
		if entity.components.erase(kind):
			_note_change(entity, kind)
	return at == data.size()


func _note_change(entity: WaystoneEntityState, kind: int) -> void:
	if entity.tick: # or else it is only now entering
		_events.append(changed.emit.bind(entity, kind))
