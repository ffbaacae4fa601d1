extends RefCounted
## One fixed step of walking, sprinting, jumping and falling.
##
## This is the twin of game/internal/space/movement, and the client predicts with it.
## It does the same 64-bit operations in the same order, because a [Vector3] has
## only 32 bits and would drift from the server. Change both together.

const WaystoneCapsule := preload("res://addons/waystone/capsule.gd")
const WaystoneConstants := preload("res://addons/waystone/rpc/movement.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

## The seconds that one call of [method move] covers.
const STEP := 1.0 / WaystoneConstants.TICK_RATE
## The haste of a body that cannot walk or jump.
const ROOTED := -100

# An input is five bytes in one integer: X, Z, two of yaw, and the buttons.
const _SPRINT := 1 << 32
const _JUMP := 1 << 33
const _FULL_TILT := 126
const _LEVEL := 1e-6


## Everything that a step depends on, besides its input.
class WaystoneBody:
	## Where the feet are.
	var x := 0.0
	var y := 0.0
	var z := 0.0
	## The upward speed while airborne.
	var vy := 0.0
	var airborne := false
	## The percentage that the server has added to the body's speed.
	var haste := 0

	func position() -> Vector3:
		return Vector3(x, y, z)

	func equals(other: WaystoneBody) -> bool:
		return (
			x == other.x and y == other.y and z == other.z and vy == other.vy
			and airborne == other.airborne and haste == other.haste
		)

	func copy() -> WaystoneBody:
		var other := WaystoneBody.new()
		other.x = x
		other.y = y
		other.z = z
		other.vy = vy
		other.airborne = airborne
		other.haste = haste
		return other


# A place where a body can be, and the floor there.
class WaystoneFooting:
	var x := 0.0
	var y := 0.0
	var z := 0.0
	var slope_x := 0.0
	var slope_z := 0.0

	func slope_squared() -> float:
		return slope_x * slope_x + slope_z * slope_z

	func is_steep() -> bool:
		return slope_squared() > WaystoneConstants.MAX_SLOPE * WaystoneConstants.MAX_SLOPE

	func blocks(body: WaystoneBody) -> bool:
		return y > body.y + _LEVEL and is_steep()


## Makes the input of one step. [param direction] is along the world's X and Z,
## with a length of 1 for full speed, and [param yaw] is the character's
## rotation.y. A value that is not finite counts as 0.
static func pack_input(direction: Vector2, yaw: float, sprint := false, jump := false) -> int:
	var tilt := direction.limit_length() * 127.0 if direction.is_finite() else Vector2.ZERO
	var turn := roundi(fposmod(yaw, TAU) / TAU * 65536.0) if is_finite(yaw) else 0
	var input := (roundi(tilt.x) & 0xff) | ((roundi(tilt.y) & 0xff) << 8) | ((turn & 0xffff) << 16)
	return input | (_SPRINT if sprint else 0) | (_JUMP if jump else 0)


## Moves [param body] by one step. [param ground] is the zone's level or its terrain.
static func move(body: WaystoneBody, input: int, ground: RefCounted) -> void:
	var x := ((input & 0xff) ^ 0x80) - 0x80
	var z := (((input >> 8) & 0xff) ^ 0x80) - 0x80
	var speed: float = WaystoneConstants.SPRINT_SPEED if input & _SPRINT else WaystoneConstants.WALK_SPEED
	var tilt := sqrt(maxi(x * x + z * z, _FULL_TILT * _FULL_TILT))
	var scale := speed * maxi(100 + body.haste, 0) / (100.0 * WaystoneConstants.TICK_RATE) / tilt
	var jumps := not body.airborne and input & _JUMP != 0 and body.haste > ROOTED
	if ground is WaystoneLevel:
		_move_in_level(body, x * scale, z * scale, jumps, ground as WaystoneLevel)
	else:
		_move_on_island(body, x * scale, z * scale, jumps, ground as WaystoneTerrain)


static func _move_in_level(body: WaystoneBody, dx: float, dz: float, jumps: bool, level: WaystoneLevel) -> void:
	var capsule := WaystoneCapsule.new(level)
	capsule.at.x = body.x
	capsule.at.y = body.y
	capsule.at.z = body.z
	capsule.vy = _jump_speed(body, level) if jumps and level.pixels_per_metre == 0 else body.vy
	capsule.airborne = body.airborne
	capsule.step(dx, dz)
	body.x = capsule.at.x
	body.y = capsule.at.y
	body.z = capsule.at.z
	body.vy = capsule.vy
	body.airborne = capsule.airborne


static func _jump_speed(body: WaystoneBody, level: WaystoneLevel) -> float:
	var surface := level.water_surface(body.x, body.y + WaystoneCapsule.STEP_UP, body.z)
	var depth := clampf(surface - body.y, 0.0, WaystoneConstants.WADE_DEPTH)
	return sqrt(WaystoneConstants.JUMP_SPEED * WaystoneConstants.JUMP_SPEED + 2.0 * WaystoneConstants.GRAVITY * depth)


static func _move_on_island(body: WaystoneBody, dx: float, dz: float, jumps: bool, terrain: WaystoneTerrain) -> void:
	var at := _walk(body, dx, dz, terrain)
	body.x = at.x
	body.z = at.z

	if jumps and not at.is_steep():
		body.airborne = true
		body.vy = WaystoneConstants.JUMP_SPEED
	if body.airborne or body.y - at.y > WaystoneConstants.STEP_DOWN:
		body.vy -= float(WaystoneConstants.GRAVITY) / WaystoneConstants.TICK_RATE
		body.y += body.vy / WaystoneConstants.TICK_RATE
		body.airborne = body.y > at.y
	if not body.airborne:
		body.y = at.y
		body.vy = 0.0


static func _walk(body: WaystoneBody, dx: float, dz: float, terrain: WaystoneTerrain) -> WaystoneFooting:
	var at := _reach(body.x + dx, body.z + dz, terrain)
	if not at.blocks(body):
		return at
	# Go along the cliff, with the part of the stride that does not climb it.
	var uphill := (dx * at.slope_x + dz * at.slope_z) / at.slope_squared()
	at = _reach(body.x + dx - uphill * at.slope_x, body.z + dz - uphill * at.slope_z, terrain)
	if not at.blocks(body):
		return at
	return _reach(body.x, body.z, terrain)


# The nearest footing: on the square, outside any tree, afloat in deep water.
static func _reach(x: float, z: float, terrain: WaystoneTerrain) -> WaystoneFooting:
	var at := WaystoneFooting.new()
	at.x = clampf(x, 0.0, terrain.size)
	at.z = clampf(z, 0.0, terrain.size)
	var tree := terrain.tree_near(at.x, at.z)
	if tree.w > 0.0:
		var dx := at.x - tree.x
		var dz := at.z - tree.z
		var clearance: float = tree.w + WaystoneConstants.BODY_RADIUS
		var distance := sqrt(dx * dx + dz * dz)
		if distance == 0.0:
			at.x += clearance
		elif distance < clearance:
			at.x = tree.x + dx * clearance / distance
			at.z = tree.z + dz * clearance / distance
	var ground := terrain.surface(at.x, at.z)
	var afloat: float = terrain.water - WaystoneConstants.WADE_DEPTH
	at.y = maxf(ground[0], afloat)
	if ground[0] >= afloat:
		at.slope_x = ground[1]
		at.slope_z = ground[2]
	return at
