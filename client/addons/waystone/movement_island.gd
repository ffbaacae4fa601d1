extends RefCounted
## One body on an island, for one step.
##
## This is the twin of island.go in game/internal/space/movement. It does the same
## 64-bit operations in the same order.

const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

const _TICK_RATE: float = WaystoneProfile.TICK_RATE
const _LEVEL := 1e-6


# A place where a body can be, and the floor there.
class WaystoneFooting:
	var x := 0.0
	var y := 0.0
	var z := 0.0
	var slope_x := 0.0
	var slope_z := 0.0
	var is_steep := false

	func slope_squared() -> float:
		return slope_x * slope_x + slope_z * slope_z

	func blocks(body: WaystoneState) -> bool:
		return y > body.y + _LEVEL and is_steep


var _terrain: WaystoneTerrain
var _profile: WaystoneProfile
var _dives: bool


func _init(terrain: WaystoneTerrain, profile: WaystoneProfile, dives: bool) -> void:
	_terrain = terrain
	_profile = profile
	_dives = dives


## Moves the body by X and Z, and then up or down. Returns whether it ends on ground
## that it could jump from.
func carry(body: WaystoneState, dx: float, dz: float, vy: float, gravity: float, jumps: bool) -> bool:
	var squared := dx * dx + dz * dz
	var longest := _profile.body_radius + 0.2
	var strides := 1.0 if squared <= longest * longest else ceilf(sqrt(squared) / longest)
	var at: WaystoneFooting
	for left: int in range(int(strides), 0, -1):
		at = _walk(body, dx / strides, dz / strides)
		body.x = at.x
		body.z = at.z
		if left > 1 and (at.y > body.y or (not body.airborne and body.y - at.y <= _profile.step_down)):
			body.y = at.y

	if jumps and at.is_steep:
		vy = 0.0
	if body.airborne or vy > 0.0 or body.y - at.y > _profile.step_down:
		body.vy = vy - gravity / _TICK_RATE
		body.y += body.vy / _TICK_RATE
		body.airborne = body.y > at.y
	if not body.airborne:
		body.y = at.y
		body.vy = 0.0
	return not body.airborne and not at.is_steep


func _walk(body: WaystoneState, dx: float, dz: float) -> WaystoneFooting:
	var at := _reach(body.x + dx, body.z + dz)
	if not at.blocks(body):
		return at
	# Go along the cliff, with the part of the stride that does not climb it.
	var uphill := (dx * at.slope_x + dz * at.slope_z) / at.slope_squared()
	at = _reach(body.x + dx - uphill * at.slope_x, body.z + dz - uphill * at.slope_z)
	if not at.blocks(body):
		return at
	return _reach(body.x, body.z)


# The nearest footing: on the square, outside any tree, afloat in deep water.
func _reach(x: float, z: float) -> WaystoneFooting:
	var at := WaystoneFooting.new()
	at.x = clampf(x, 0.0, _terrain.size)
	at.z = clampf(z, 0.0, _terrain.size)
	var tree := _terrain.tree_near(at.x, at.z)
	if tree.w > 0.0:
		var dx := at.x - tree.x
		var dz := at.z - tree.z
		var clearance := tree.w + _profile.body_radius
		var distance := sqrt(dx * dx + dz * dz)
		if distance == 0.0:
			at.x += clearance
		elif distance < clearance:
			at.x = tree.x + dx * clearance / distance
			at.z = tree.z + dz * clearance / distance
	var ground := _terrain.surface(at.x, at.z)
	at.y = _terrain.water - _profile.wade_depth
	if ground[0] >= at.y or _dives:
		at.y = ground[0]
		at.slope_x = ground[1]
		at.slope_z = ground[2]
	at.is_steep = at.slope_squared() > _profile.max_slope * _profile.max_slope
	return at
