extends RefCounted
## What a player asks of one step. This is the twin of Input in
## game/internal/space/movement, and docs/inputs.md has the layout.

const MAX_MOVES := 8

enum WaystoneButton { SPRINT = 1, JUMP = 2, DASH = 4 }
enum WaystonePart { DIRECTION = 8, YAW = 16, RISE = 32, MOVES = 64 }

## The direction along the world's axes, from -127 to 127.
var x := 0
var y := 0
var z := 0
## In 65,536ths of a turn.
var yaw := 0
var buttons := 0
## A signed byte for each of the game's own moves.
var moves := PackedByteArray([0, 0, 0, 0, 0, 0, 0, 0])


## [param direction] has a length of 1 for full speed, and [param facing] is the
## character's rotation.y. A value that is not finite counts as 0.
func _init(direction := Vector3.ZERO, facing := 0.0, held := 0) -> void:
	var tilt := direction.limit_length() * 127.0 if direction.is_finite() else Vector3.ZERO
	x = roundi(tilt.x)
	y = roundi(tilt.y)
	z = roundi(tilt.z)
	yaw = roundi(fposmod(facing, TAU) / TAU * 65536.0) & 0xffff if is_finite(facing) else 0
	buttons = held


## Writes what differs from the input before.
func write(out: StreamPeerBuffer, last: RefCounted) -> void:
	var head := buttons
	head |= WaystonePart.DIRECTION if x != last.x or z != last.z else 0
	head |= WaystonePart.YAW if yaw != last.yaw else 0
	head |= WaystonePart.RISE if y != last.y else 0
	head |= WaystonePart.MOVES if moves != last.moves else 0
	out.put_u8(head)
	if head & WaystonePart.DIRECTION:
		out.put_8(x)
		out.put_8(z)
	if head & WaystonePart.YAW:
		out.put_u16(yaw)
	if head & WaystonePart.RISE:
		out.put_8(y)
	if head & WaystonePart.MOVES:
		var given := PackedByteArray([0])
		for i: int in MAX_MOVES:
			if moves[i] != 0:
				given[0] |= 1 << i
				given.append(moves[i])
		out.put_data(given)
