extends "walker.gd"
## The probe's walks in a level. Each goes between two markers, which the sample's
## village has.

# How near to a point of a path counts as being there, in metres.
const _NEAR := 0.35

var _region := NavigationRegion3D.new()


func _init() -> void:
	names = ["corner", "doorway", "stairs", "ledge"]


func _ready() -> void:
	var level := Waystone.level
	var points := PackedVector3Array()
	for at: int in range(0, level.nav_vertices.size(), 3):
		points.append(Vector3(level.nav_vertices[at], level.nav_vertices[at + 1], level.nav_vertices[at + 2]) / level.UNITS_PER_METRE)
	var mesh := NavigationMesh.new()
	mesh.vertices = points
	for at: int in range(0, level.nav_triangles.size(), 3):
		mesh.add_polygon(level.nav_triangles.slice(at, at + 3))
	_region.navigation_mesh = mesh
	add_child(_region)


func corner() -> bool:
	if not await _go_to("corner_inside"):
		return false
	var beyond := _flat(Waystone.position_of("corner_outside"))
	var speeds: Array[float] = []
	# The aim wanders, so that the character slides along each wall into the other.
	await _steer(seconds, func(time: float) -> void:
		_face(beyond)
		_player.yaw += 1.1 * sin(time * 3.0)
		speeds.append(_player.velocity.length()))
	return speeds.slice(speeds.size() >> 2).min() < 0.1 and speeds.max() > 1.0


func doorway() -> bool:
	# The weaving makes the character brush the posts.
	return await _shuttle("doorway_outside", "doorway_inside", func(time: float) -> void:
		_player.yaw += 0.7 * sin(time * 5.0))


func stairs() -> bool:
	return await _shuttle("stairs_bottom", "stairs_top", func(time: float) -> void:
		_player.sprint = fmod(time, 2.0) < 1.0)


func ledge() -> bool:
	var top := Waystone.position_of("ledge_top")
	return await _shuttle("ledge_foot", "ledge_top", func(_time: float) -> void:
		_player.jump = _player.position.y < top.y - 0.1)


# Walks to and fro between two markers, and returns whether it reached the second.
func _shuttle(from: String, to: String, each_frame: Callable) -> bool:
	if not await _go_to(from):
		return false
	var ends: Array[Vector3] = [Waystone.position_of(from), Waystone.position_of(to)]
	var reached: Array[Vector3] = [ends[0]]
	await _steer(seconds, func(time: float) -> void:
		var goal := ends[reached.size() % 2]
		if _here().distance_to(_flat(goal)) < 1.0 and absf(_player.position.y - goal.y) < 0.3:
			reached.append(goal)
		_face(_flat(goal))
		each_frame.call(time))
	return reached.size() > 1


func _go_to(marker: String) -> bool:
	var goal := Waystone.position_of(marker)
	if not goal.is_finite():
		printerr("The level has no marker %s." % marker)
		return false
	var deadline := Time.get_ticks_msec() + _APPROACH_SECONDS * 1000.0
	var map := _region.get_navigation_map()
	var path := PackedVector3Array()
	# The map takes a few frames to build.
	while path.is_empty() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
		if NavigationServer3D.map_get_iteration_id(map) > 0:
			path = NavigationServer3D.map_get_path(map, _player.position, goal, true)
	for point: Vector3 in path:
		while _here().distance_to(_flat(point)) > _NEAR and Time.get_ticks_msec() < deadline:
			_face(_flat(point))
			_player.direction = Vector2.UP
			_player.sprint = _here().distance_to(_flat(point)) > 2.0
			await get_tree().process_frame
	_player.direction = Vector2.ZERO
	_player.sprint = false
	return _player.position.distance_to(goal) < 1.0


func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
