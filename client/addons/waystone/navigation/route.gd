extends RefCounted
## A way for the player to walk, and the steering that follows it.

const WaystoneIslandPaths := preload("res://addons/waystone/navigation/island_paths.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneLevelPaths := preload("res://addons/waystone/navigation/level_paths.gd")
const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")

# A body has reached a point when it is this near, in metres. It need not come so near
# to one that it cannot get to.
const _NEAR := 0.05
const _NEAR_ENOUGH := 0.6
# A body that gets no nearer for some steps tries to step aside, and at last gives up.
const _BLOCKED_STEPS := 3
const _STUCK_STEPS := 2 * WaystoneProfile.TICK_RATE

## The zone's level or its terrain.
var ground: RefCounted
## Whether the last walk ended at its goal.
var has_arrived := false

var _level_paths: WaystoneLevelPaths # made when first needed
var _points := PackedVector3Array()
var _nearest := INF
var _waited := 0


func _init(zone_ground: RefCounted) -> void:
	ground = zone_ground


## Takes a new way, or returns false and keeps the old.
func plan(from: Vector3, to: Vector3, profile: WaystoneProfile) -> bool:
	if not to.is_finite():
		return false
	var found: PackedVector3Array
	if ground is WaystoneLevel:
		if not _level_paths:
			_level_paths = WaystoneLevelPaths.new(ground)
		found = _level_paths.find(from, to)
	else:
		found = WaystoneIslandPaths.new(ground, profile).find(from, to)
	if found:
		clear()
		_points = found
	return not found.is_empty()


func is_active() -> bool:
	return not _points.is_empty()


func clear() -> void:
	_points.clear()
	_nearest = INF
	_waited = 0
	has_arrived = false


## The direction of the next step, along X and Z.
func steer(body: WaystoneState, sprints: bool) -> Vector2:
	var way := Vector2(_points[0].x - body.x, _points[0].z - body.z)
	while way.length() <= (_NEAR_ENOUGH if _waited > 0 else _NEAR):
		_points.remove_at(0)
		_nearest = INF
		_waited = 0
		has_arrived = _points.is_empty()
		if has_arrived:
			return Vector2.ZERO
		way = Vector2(_points[0].x - body.x, _points[0].z - body.z)

	var profile := body.profile
	var speed := (profile.sprint_speed if sprints else profile.walk_speed) * body.percent() / 100.0
	if speed == 0.0 or body.push:
		_nearest = INF
		return Vector2.ZERO
	_waited += 1
	if way.length() < _nearest - 0.01:
		_nearest = way.length()
		_waited = 0
	if _waited >= _STUCK_STEPS:
		clear()
		return Vector2.ZERO
	# Something is square in the way, such as a tree: try each side in turn.
	if _waited >= _BLOCKED_STEPS and (_waited - _BLOCKED_STEPS) % 12 < 4:
		return way.normalized().rotated(1.1 if (_waited - _BLOCKED_STEPS) % 24 < 12 else -1.1)
	var wanted := way.length() * WaystoneProfile.TICK_RATE
	if profile.acceleration > 0.0:
		wanted = minf(wanted, sqrt(profile.acceleration * way.length()))
	return way.normalized() * minf(wanted / speed, 1.0)
