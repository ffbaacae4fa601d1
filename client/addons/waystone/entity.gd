extends Node3D
## Something in sight: a player, a monster, an item on the ground.
##
## The node stands at the entity's feet, faces -Z and moves by itself. Add a model
## as its child. Others are drawn slightly in the past, between two known poses.

const WaystoneEntity2D := preload("res://addons/waystone/entity_2d.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

## The ticks by which those nearby, and those far away, are usually drawn in the past.
const NEAR_DELAY := 1.0 + _MARGIN
const FAR_DELAY := 4.0 + _MARGIN

# Ticks of delay beyond the gap between poses, for jitter and one lost snapshot.
const _MARGIN := 1.5
# Poses come only on change, so a longer gap means that it stood still.
const _LONGEST_GAP := 8.0
# The delay changes by at most this share of the time that passes.
const _DELAY_DRIFT := 0.2
const _TELEPORT_METRES_A_TICK := 3.0
const _MAX_POSES := 32


class WaystonePose:
	## That of its snapshot, and that at which it is drawn.
	var sent := 0
	var tick := 0.0
	var position := Vector3.ZERO
	var yaw := 0.0
	var pitch := 0.0
	var airborne := false


## The entity's number in its zone.
var id: int:
	get:
		return _state.id
## The name to show over it.
var title: String:
	get:
		return component(WaystoneView.KIND_NAME).get_string_from_utf8()
## The number that a player's character was created with, for its appearance.
var look: int:
	get:
		return component(WaystoneView.KIND_LOOK).decode_s32(0) if is_player else 0
var is_player: bool:
	get:
		return component(WaystoneView.KIND_LOOK).size() >= 4
## Whether this is the player's own character, which is predicted instead.
var is_own := false
## In metres a second, as drawn.
var velocity := Vector3.ZERO
var airborne := false
## The entity for a 2D game: add it to your scene, and a sprite to it. It is made
## when first read, and freed with the entity.
var node_2d: WaystoneEntity2D:
	get:
		if not is_instance_valid(_node_2d):
			_node_2d = WaystoneEntity2D.new()
			_update_2d()
		return _node_2d

var _node_2d: WaystoneEntity2D
var _pixels_per_metre := 1.0
var _state: WaystoneView.WaystoneEntityState
var _poses: Array[WaystonePose] = []
var _gap := 1.0
var _delay := _gap + _MARGIN
var _drawn_tick := -INF
# The poses between which it is drawn, by which the server rewinds for an action.
var _drawn_from := 0
var _drawn_to := 0
var _drawn_weight := 0.0


func _init(state: WaystoneView.WaystoneEntityState) -> void:
	_state = state
	_note_pose()
	position = state.position
	rotation = Vector3(state.pitch, state.yaw, 0.0)
	_drawn_from = state.tick
	_drawn_to = state.tick


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_node_2d):
		_node_2d.queue_free()


## The bytes of a component that a plugin replicates, or none if it is not set.
func component(kind: int) -> PackedByteArray:
	return _state.components.get(kind, PackedByteArray())


func _update_2d() -> void:
	if is_instance_valid(_node_2d):
		_node_2d.position = Vector2(position.x, position.z) * _pixels_per_metre
		_node_2d.velocity = Vector2(velocity.x, velocity.z) * _pixels_per_metre
		_node_2d.facing = Vector2.UP.rotated(-rotation.y)


func _note_pose() -> void:
	var pose := WaystonePose.new()
	pose.sent = _state.tick
	pose.tick = _state.tick
	pose.pitch = _state.pitch
	pose.position = _state.position
	pose.yaw = _state.yaw
	pose.airborne = _state.airborne
	if _poses:
		var last := _poses[-1]
		var gap := pose.tick - last.tick
		if gap <= _LONGEST_GAP:
			_gap = maxf(gap, lerpf(_gap, gap, 0.1))
		# If it has been waiting at the last pose, it sets off from there now.
		last.tick = clampf(_drawn_tick, last.tick, pose.tick - 1.0)
		if last.position.distance_to(pose.position) > _TELEPORT_METRES_A_TICK * minf(gap, _LONGEST_GAP):
			_poses.clear()
	_poses.append(pose)
	if _poses.size() > _MAX_POSES:
		_poses.pop_front()


# [param clock] is the tick that is arriving from the server now.
func _interpolate(clock: float, delta: float) -> void:
	_delay = move_toward(_delay, _gap + _MARGIN, _DELAY_DRIFT * delta / WaystoneMovement.STEP)
	_drawn_tick = clock - _delay
	while _poses.size() > 1 and _poses[1].tick <= _drawn_tick:
		_poses.pop_front()
	var from := _poses[0]
	var to := _poses[1] if _poses.size() > 1 else from
	var ticks := maxf(to.tick - from.tick, 1.0)
	var weight := clampf((_drawn_tick - from.tick) / ticks, 0.0, 1.0)
	position = from.position.lerp(to.position, weight)
	rotation.x = lerp_angle(from.pitch, to.pitch, weight)
	rotation.y = lerp_angle(from.yaw, to.yaw, weight)
	_drawn_from = from.sent
	_drawn_to = to.sent
	_drawn_weight = weight
	velocity = (to.position - from.position) / (ticks * WaystoneMovement.STEP)
	airborne = from.airborne
