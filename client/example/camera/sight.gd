extends RefCounted
## Says what is in the way in the character's zone: a level's colliders, an island's
## ground and trunks, and the bodies of entities.

# Bodies are areas on this physics layer. Any collider may be a wall, as for the baker.
const _BODIES := 1 << 1
const _TRUNK_HEIGHT := 4.5
# An island has no colliders, so it is sampled along the line.
const _SAMPLES := 24

var _world: World3D
var _ball := SphereShape3D.new()


func _init(world: World3D) -> void:
	_world = world


## How many metres a ball can go from [param from] toward [param to].
func clearance(from: Vector3, to: Vector3, radius := 0.0) -> float:
	if Waystone.terrain:
		return _island_clearance(Waystone.terrain, from, to, radius)
	var hit := _world.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
	var room := maxf(from.distance_to(hit["position"]) - radius, 0.0) if hit else from.distance_to(to)
	if radius == 0.0:
		return room
	# The ray is needed too, since a ball passes through what it touches at the start.
	var query := _ball_at(from, radius)
	query.motion = from.direction_to(to) * room
	return room * _world.direct_space_state.cast_motion(query)[0]


func touches_body(at: Vector3, radius: float) -> bool:
	var query := _ball_at(at, radius)
	query.collision_mask = _BODIES
	query.collide_with_areas = true
	query.collide_with_bodies = false
	return not _world.direct_space_state.intersect_shape(query, 1).is_empty()


## As [method PhysicsDirectSpaceState3D.intersect_ray].
func first_body(from: Vector3, to: Vector3) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, _BODIES)
	query.collide_with_areas = true
	query.collide_with_bodies = false
	return _world.direct_space_state.intersect_ray(query)


func _ball_at(at: Vector3, radius: float) -> PhysicsShapeQueryParameters3D:
	if not is_equal_approx(_ball.radius, radius):
		_ball.radius = radius
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _ball
	query.transform.origin = at
	return query


func _island_clearance(terrain: Waystone.Terrain, from: Vector3, to: Vector3, radius: float) -> float:
	for sample: int in _SAMPLES:
		var blocked := (sample + 1.0) / _SAMPLES
		if not _is_solid(terrain, from.lerp(to, blocked), radius):
			continue
		var free := float(sample) / _SAMPLES
		for halving: int in 6:
			var middle := (free + blocked) / 2.0
			if _is_solid(terrain, from.lerp(to, middle), radius):
				blocked = middle
			else:
				free = middle
		return from.distance_to(to) * free
	return from.distance_to(to)


# A bare line passes trunks: its samples are too far apart to find them every time.
func _is_solid(terrain: Waystone.Terrain, at: Vector3, radius: float) -> bool:
	var x := clampf(at.x, 0.0, terrain.size - 0.01)
	var z := clampf(at.z, 0.0, terrain.size - 0.01)
	if at.y - radius * 1.5 < terrain.height_at(x, z):
		return true
	if radius == 0.0:
		return false
	var tree := terrain.tree_near(x, z)
	return tree.w > 0.0 and at.y < tree.y + _TRUNK_HEIGHT and Vector2(x - tree.x, z - tree.z).length() < tree.w + radius
