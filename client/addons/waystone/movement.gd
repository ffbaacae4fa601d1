extends RefCounted
## One fixed step of walking, sprinting, jumping and falling.
##
## This is the twin of game/internal/movement, and the client predicts with it.
## It does the same 64-bit operations in the same order, because a [Vector3] has
## only 32 bits and would drift from the server. Change both together.

const Constants := preload("rpc/movement.gd")
const Terrain := preload("terrain.gd")

## The seconds that one call of [method move] covers.
const STEP := 1.0 / Constants.TICK_RATE
## The haste of a body that cannot walk or jump.
const ROOTED := -100

# An input is five bytes in one integer: X, Z, two of yaw, and the buttons.
const _SPRINT := 1 << 32
const _JUMP := 1 << 33
const _FULL_TILT := 126
const _LEVEL := 1e-6


## Everything that a step depends on, besides its input.
class Body:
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

	func copy() -> Body:
		var other := Body.new()
		other.x = x
		other.y = y
		other.z = z
		other.vy = vy
		other.airborne = airborne
		other.haste = haste
		return other


# A place where a body can be, and the floor there.
class Footing:
	var x := 0.0
	var y := 0.0
	var z := 0.0
	var slope_x := 0.0
	var slope_z := 0.0

	func slope_squared() -> float:
		return slope_x * slope_x + slope_z * slope_z

	func is_steep() -> bool:
		return slope_squared() > Constants.MAX_SLOPE * Constants.MAX_SLOPE

	func blocks(body: Body) -> bool:
		return y > body.y + _LEVEL and is_steep()


## Makes the input of one step. [param direction] is along the world's X and Z,
## with a length of 1 for full speed, and [param yaw] is the character's
## rotation.y. A value that is not finite counts as 0.
static func pack_input(direction: Vector2, yaw: float, sprint := false, jump := false) -> int:
	var tilt := direction.limit_length() * 127.0 if direction.is_finite() else Vector2.ZERO
	var turn := roundi(fposmod(yaw, TAU) / TAU * 65536.0) if is_finite(yaw) else 0
	var input := (roundi(tilt.x) & 0xff) | ((roundi(tilt.y) & 0xff) << 8) | ((turn & 0xffff) << 16)
	return input | (_SPRINT if sprint else 0) | (_JUMP if jump else 0)


## Moves [param body] by one step.
static func move(body: Body, input: int, terrain: Terrain) -> void:
	var x := ((input & 0xff) ^ 0x80) - 0x80
	var z := (((input >> 8) & 0xff) ^ 0x80) - 0x80
	var speed: float = Constants.SPRINT_SPEED if input & _SPRINT else Constants.WALK_SPEED
	var tilt := sqrt(maxi(x * x + z * z, _FULL_TILT * _FULL_TILT))
	var scale := speed * maxi(100 + body.haste, 0) / (100.0 * Constants.TICK_RATE) / tilt
	var at := _walk(body, x * scale, z * scale, terrain)
	body.x = at.x
	body.z = at.z

	if not body.airborne and input & _JUMP and body.haste > ROOTED and not at.is_steep():
		body.airborne = true
		body.vy = Constants.JUMP_SPEED
	if body.airborne or body.y - at.y > Constants.STEP_DOWN:
		body.vy -= float(Constants.GRAVITY) / Constants.TICK_RATE
		body.y += body.vy / Constants.TICK_RATE
		body.airborne = body.y > at.y
	if not body.airborne:
		body.y = at.y
		body.vy = 0.0


static func _walk(body: Body, dx: float, dz: float, terrain: Terrain) -> Footing:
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
static func _reach(x: float, z: float, terrain: Terrain) -> Footing:
	var at := Footing.new()
	at.x = clampf(x, 0.0, terrain.size)
	at.z = clampf(z, 0.0, terrain.size)
	var tree := terrain.tree_near(at.x, at.z)
	if tree.w > 0.0:
		var dx := at.x - tree.x
		var dz := at.z - tree.z
		var clearance: float = tree.w + Constants.BODY_RADIUS
		var distance := sqrt(dx * dx + dz * dz)
		if distance == 0.0:
			at.x += clearance
		elif distance < clearance:
			at.x = tree.x + dx * clearance / distance
			at.z = tree.z + dz * clearance / distance
	var ground := terrain.surface(at.x, at.z)
	var afloat: float = terrain.water - Constants.WADE_DEPTH
	at.y = maxf(ground[0], afloat)
	if ground[0] >= afloat:
		at.slope_x = ground[1]
		at.slope_z = ground[2]
	return at
