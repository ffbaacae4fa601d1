extends Node3D
## Something in sight: a player, a monster, an item on the ground.
##
## The node stands at the entity's feet, faces -Z and moves by itself. Show it with
## a [WaystoneSpawner], or add a model as its child. Others are drawn slightly in the
## past, between two known poses.

## A component of the contract has been set, changed or removed.
signal component_changed(component_name: StringName)
# So has that, or the title, or anything else that is no pose.
signal _changed

const WaystoneComponent := preload("res://addons/waystone/component.gd")
const WaystoneComponents := preload("res://addons/waystone/components.gd")
const WaystoneEntity := preload("res://addons/waystone/entity.gd")
const WaystoneEntity2D := preload("res://addons/waystone/entity_2d.gd")
const WaystoneFlight := preload("res://addons/waystone/flight.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

## The ticks by which those nearby, and those far away, are usually drawn in the past.
const NEAR_DELAY := 1.0 + _MARGIN
const FAR_DELAY := 4.0 + _MARGIN

# The engine's components, as in game/internal/engine/zone/kinds.go.
const _KIND_ATTACHMENT := 2
const _KIND_FLIGHT := 3
const _KIND_IMPACT := 4
const _KIND_KEY := 5
# Leads from a node that shows an entity to that entity.
const _META := &"_waystone_entity"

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
## A projectile is not visible until the moment of its launch is drawn.
var is_projectile := false
## Whether a projectile has been drawn to the end of its flight.
var landed := false
## The entity that this one rides or is carried by, if that is in sight.
var attached_to: WaystoneEntity:
	get:
		var data := component(_KIND_ATTACHMENT)
		return _others.get(data.decode_u32(0)) if data.size() >= 16 else null
## In pixels.
var position_2d: Vector2:
	get:
		return Vector2(position.x, position.z) * _pixels_per_metre
var velocity_2d: Vector2:
	get:
		return Vector2(velocity.x, velocity.z) * _pixels_per_metre
## The way that it faces on the screen, with a length of 1.
var facing_2d: Vector2:
	get:
		return Vector2.UP.rotated(-rotation.y)
## The same as the rotation of a sprite that points right.
var angle_2d: float:
	get:
		return facing_2d.angle()
## The entity for a 2D game: add it to your scene, and a sprite to it. It is made
## when first read, and freed with the entity.
var node_2d: WaystoneEntity2D:
	get:
		if not is_instance_valid(_node_2d):
			_node_2d = WaystoneEntity2D.new()
			_node_2d.set_meta(_META, self)
			_update_2d()
		return _node_2d

var _node_2d: WaystoneEntity2D
var _pixels_per_metre := 1.0
var _components: WaystoneComponents
var _decoded := {} # by kind, each as [bytes, value]
var _others := {} # the entities in sight, by id
var _flight: WaystoneFlight
# Set when it leaves only because of a resume or a hand-over.
@warning_ignore("unused_private_class_variable")
var _may_return := false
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
	if component(_KIND_FLIGHT).size() >= WaystoneFlight.SIZE:
		_flight = WaystoneFlight.new(component(_KIND_FLIGHT))
		is_projectile = true
		visible = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_node_2d):
		_node_2d.queue_free()


## The entity that [param node] is part of the scene of, or null.
static func of(node: Node) -> WaystoneEntity:
	while node and node is not WaystoneEntity and not node.has_meta(_META):
		node = node.get_parent()
	var found: Variant = node.get_meta(_META, node) if node else null
	return found if is_instance_valid(found) else null


## A component of the contract as it is now, or null. The component's own script has
## of(entity), which gives the same with its type.
func get_component(component_name: StringName) -> WaystoneComponent:
	var kind := _components.kind_of(component_name)
	if not _state.components.has(kind):
		return null
	var data := component(kind)
	if not _decoded.has(kind) or _decoded[kind][0] != data:
		_decoded[kind] = [data, _components.decode(component_name, data)]
	return _decoded[kind][1]


func has_component(component_name: StringName) -> bool:
	return _state.components.has(_components.kind_of(component_name))


## The bytes that a plugin sends with game.Replicate, or none if it has not set them.
func component(kind: int) -> PackedByteArray:
	return _state.components.get(kind, PackedByteArray())


# What it is known by on every node, or "".
func _key() -> String:
	return "player " + title if is_player else component(_KIND_KEY).hex_encode()


func _note_change(kind: int) -> void:
	_changed.emit()
	if _components.name_of(kind):
		component_changed.emit(_components.name_of(kind))


func _follow(parent: WaystoneEntity) -> void:
	var offset := component(_KIND_ATTACHMENT).slice(4).to_float32_array()
	position = parent.position + Vector3(offset[0], offset[1], offset[2]).rotated(Vector3.UP, parent.rotation.y)
	velocity = Vector3.ZERO # or a rider's legs would walk
	airborne = false
	if not is_player:
		rotation.y = parent.rotation.y
	if not parent.is_own: # so that the server rewinds it to where it is drawn
		_drawn_from = parent._drawn_from
		_drawn_to = parent._drawn_to
		_drawn_weight = parent._drawn_weight


func _fly(tick: float) -> void:
	var impact := component(_KIND_IMPACT)
	var ends := impact.decode_float(0) if impact.size() >= 4 else INF
	var seconds := _flight.seconds_at(tick)
	visible = seconds >= 0.0
	landed = seconds >= ends
	airborne = not landed
	seconds = clampf(seconds, 0.0, ends)
	var heading := _flight.velocity_at(seconds)
	position = _flight.position_at(seconds)
	rotation = Vector3(atan2(heading.y, Vector2(heading.x, heading.z).length()), atan2(-heading.x, -heading.z), 0.0)
	velocity = Vector3.ZERO if landed else heading


func _update_2d() -> void:
	if is_instance_valid(_node_2d):
		_node_2d.position = position_2d
		_node_2d.velocity = velocity_2d
		_node_2d.facing = facing_2d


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
