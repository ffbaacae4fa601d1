extends RefCounted
## Everything that a step depends on, besides its input and the ground.
##
## This is the twin of State in game/internal/space/movement, and docs/inputs.md has
## the layout.

const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")

const _MOVE_STATE_SIZE := 4
const _MAX_PERCENT := 400.0
const _MULTIPLIER := 0x2545f4914f6cdd1d
const _NO_SIGN := 0x7fffffffffffffff

enum WaystoneFlag {
	AIRBORNE = 1, CARRIED = 2, JUMP_HELD = 4, STRIDE = 8, PUSH = 16, NEXT_PUSH = 32, COUNTERS = 64, MODIFIERS = 128,
}


## A dash or a knockback.
class WaystonePush:
	## In metres a second.
	var x := 0.0
	var y := 0.0
	var z := 0.0
	var steps := 0
	## The steps until it begins.
	var wait := 0


var profile: WaystoneProfile
## Where the feet are.
var x := 0.0
var y := 0.0
var z := 0.0
## The upward speed while airborne.
var vy := 0.0
var airborne := false
var carried := false
var stride_x := 0.0
var stride_z := 0.0
## The push under way, and one that is to come, or null.
var push: WaystonePush
var next_push: WaystonePush
var dash_wait := 0
var air_jumps := 0
var jump_held := false
## Whether the body has left the water, and has yet to land.
var from_water := false
var teleports := 0
## For each speed modifier, its percentage and the steps that it has left.
var modifiers := PackedInt64Array()
## The state of each of the profile's own moves.
var own: Array[PackedFloat64Array] = []


func position() -> Vector3:
	return Vector3(x, y, z)


## The speed as a percentage of the profile's.
func percent() -> float:
	var product := 100.0
	for i: int in range(0, modifiers.size(), 2):
		product = product * modifiers[i] / 100.0
	return minf(product, _MAX_PERCENT)


## Predicts the server's Push in the handler of an action. The push is exact if the
## server works out the same numbers, as it does from multiples of the action's aim.
func start_push(vx: float, up: float, vz: float, seconds: float) -> void:
	next_push = WaystonePush.new()
	next_push.x = vx
	next_push.y = up
	next_push.z = vz
	next_push.steps = maxi(WaystoneProfile.steps(seconds), 1)


## Takes a step off each timer.
func count_down() -> void:
	dash_wait = maxi(dash_wait - 1, 0)
	for i: int in range(modifiers.size() - 1, 0, -2):
		if modifiers[i] == 1:
			modifiers.remove_at(i)
			modifiers.remove_at(i - 1)
		elif modifiers[i] > 1:
			modifiers[i] -= 1


func encode() -> PackedByteArray:
	var flags := (WaystoneFlag.AIRBORNE if airborne else 0) | (WaystoneFlag.CARRIED if carried else 0)
	flags |= (WaystoneFlag.JUMP_HELD if jump_held else 0) | (WaystoneFlag.STRIDE if stride_x != 0.0 or stride_z != 0.0 else 0)
	flags |= (WaystoneFlag.PUSH if push else 0) | (WaystoneFlag.NEXT_PUSH if next_push else 0)
	flags |= (WaystoneFlag.COUNTERS if dash_wait or air_jumps or from_water else 0) | (WaystoneFlag.MODIFIERS if modifiers else 0)
	var out := StreamPeerBuffer.new()
	out.put_data(PackedByteArray([flags, profile._index, teleports]))
	_put(out, [x, y, z, vy] if airborne else [x, y, z])
	if flags & WaystoneFlag.STRIDE:
		_put(out, [stride_x, stride_z])
	for each: WaystonePush in [push, next_push]:
		if each:
			_put(out, [each.x, each.y, each.z])
			out.put_u8(each.steps)
			out.put_u8(each.wait)
	if flags & WaystoneFlag.COUNTERS:
		out.put_u16(dash_wait)
		out.put_u8(air_jumps)
		out.put_u8(int(from_water))
	if modifiers:
		out.put_u8(modifiers.size() >> 1)
		for i: int in range(0, modifiers.size(), 2):
			out.put_u16(modifiers[i])
			out.put_u32(modifiers[i + 1])
	for numbers: PackedFloat64Array in own:
		_put(out, Array(numbers))
	return out.data_array


## Becomes the state in [param data]. Returns false if that does not fit the profiles.
func decode(data: PackedByteArray, profiles: Array[WaystoneProfile]) -> bool:
	if data.size() < 3 or data[1] >= profiles.size():
		return false
	var flags := data[0]
	profile = profiles[data[1]]
	teleports = data[2]
	airborne = flags & WaystoneFlag.AIRBORNE != 0
	carried = flags & WaystoneFlag.CARRIED != 0
	jump_held = flags & WaystoneFlag.JUMP_HELD != 0
	var from := StreamPeerBuffer.new()
	from.data_array = data
	from.seek(3)
	x = from.get_double()
	y = from.get_double()
	z = from.get_double()
	vy = from.get_double() if airborne else 0.0
	stride_x = from.get_double() if flags & WaystoneFlag.STRIDE else 0.0
	stride_z = from.get_double() if flags & WaystoneFlag.STRIDE else 0.0
	push = _get_push(from) if flags & WaystoneFlag.PUSH else null
	next_push = _get_push(from) if flags & WaystoneFlag.NEXT_PUSH else null
	dash_wait = from.get_u16() if flags & WaystoneFlag.COUNTERS else 0
	air_jumps = from.get_u8() if flags & WaystoneFlag.COUNTERS else 0
	from_water = flags & WaystoneFlag.COUNTERS != 0 and from.get_u8() != 0
	modifiers.clear()
	for _i: int in from.get_u8() if flags & WaystoneFlag.MODIFIERS else 0:
		modifiers.append(from.get_u16())
		modifiers.append(from.get_u32())
	own.clear()
	if from.get_available_bytes() != profile._moves.size() * _MOVE_STATE_SIZE * 8:
		return false
	for at: int in range(from.get_position(), data.size(), _MOVE_STATE_SIZE * 8):
		own.append(data.slice(at, at + _MOVE_STATE_SIZE * 8).to_float64_array())
	return true


## The 16 bits by which the server knows whether it has the same encoded state.
static func checksum(encoded: PackedByteArray) -> int:
	var padded := encoded + PackedByteArray([0, 0, 0, 0, 0, 0, 0])
	var sum := 0
	for at: int in range(0, encoded.size(), 8):
		sum = (sum + _top(sum) + padded.decode_s64(at)) * _MULTIPLIER
	return _top(sum)


# GDScript refuses to shift a negative number.
static func _top(sum: int) -> int:
	return (sum & _NO_SIGN) >> 48 | (0x8000 if sum < 0 else 0)


# Go and GDScript do not always agree on the sign of a zero.
static func _put(out: StreamPeerBuffer, values: Array) -> void:
	for value: float in values:
		if value == 0.0:
			out.put_64(0)
		else:
			out.put_double(value)


static func _get_push(from: StreamPeerBuffer) -> WaystonePush:
	var found := WaystonePush.new()
	found.x = from.get_double()
	found.y = from.get_double()
	found.z = from.get_double()
	found.steps = from.get_u8()
	found.wait = from.get_u8()
	return found
