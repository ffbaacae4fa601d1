extends "walker.gd"
## The probe's walks on an island.

const _SEARCH_METRES := 96


func _init() -> void:
	names = ["straight", "zigzag", "jumps", "tree", "slope"]
	if _player.profile.dash_speed > 0.0:
		names.append("dash")
	if _player.profile.air_jumps > 0:
		names.append("double_jump")
	extra_names.append("swim")


func straight() -> bool:
	var start := _here()
	# Towards the far corner, so that one run after another stays on the island.
	_face(Vector2.ONE * Waystone.terrain.size - start + Vector2(1.0, 0.0))
	await _steer(seconds, func(_time: float) -> void: _player.sprint = true)
	return _here().distance_to(start) > _player.profile.walk_speed * seconds / 2.0


func zigzag() -> bool:
	var start := _here()
	var heading := _player.yaw + PI
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = heading + (1.0 if fmod(time, 0.8) < 0.4 else -1.0)
		_player.sprint = fmod(time, 2.0) < 1.0)
	return _here().distance_to(start) > seconds


func jumps() -> bool:
	var heights: Array[float] = []
	var heading := _player.yaw
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = heading + time * 0.5
		_player.jump = fmod(time, 1.0) < 0.5
		heights.append(_player.position.y - Waystone.terrain.height_at(_here().x, _here().y)))
	return heights.max() > 0.5


func tree() -> bool:
	var nearest := Vector4(INF, 0.0, INF, 0.0)
	for candidate: Vector4 in Waystone.terrain.trees_in(Rect2(_here(), Vector2.ZERO).grow(_SEARCH_METRES)):
		if _distance_to(candidate) < _distance_to(nearest):
			nearest = candidate
	var trunk := Vector2(nearest.x, nearest.z)
	if not trunk.is_finite() or not await _approach(trunk):
		return false
	var gaps: Array[float] = []
	# The aim wanders, so that the character slides round the trunk both ways.
	await _steer(seconds, func(time: float) -> void:
		_face(trunk)
		_player.yaw += 0.4 * sin(time * 2.0)
		gaps.append(_distance_to(nearest) - nearest.w - _player.profile.body_radius))
	return absf(gaps.min()) < 0.1


func slope() -> bool:
	var foot := _find_slope()
	if not await _approach(foot):
		return false
	var heights: Array[float] = []
	var uphill := _rise_at(foot)
	# Up and down again, since most slopes end within a few seconds.
	await _steer(seconds, func(time: float) -> void:
		_face(_here() + (uphill if fmod(time, 5.0) < 2.5 else -uphill))
		heights.append(_player.position.y))
	return heights.max() - heights.min() > 1.0


# From where the character floats, in circles, and down and up again if it can dive.
func swim() -> bool:
	var heights: Array[float] = []
	var strokes: Array[bool] = []
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = time
		_player.rise = -1.0 if fmod(time, 3.0) < 1.5 else 1.0
		heights.append(_player.position.y)
		strokes.append(_player.swimming))
	return strokes.count(true) > strokes.size() / 2.0 and (not _player.profile.dive or heights.max() - heights.min() > 1.0)


# The steepest walkable ground nearby, with a preference for what is close.
func _find_slope() -> Vector2:
	var best := _here()
	var best_score := -INF
	for z: int in range(-_SEARCH_METRES, _SEARCH_METRES, 8):
		for x: int in range(-_SEARCH_METRES, _SEARCH_METRES, 8):
			var at := _here() + Vector2(x, z)
			var steepness := _rise_at(at).length()
			var score := steepness - Vector2(x, z).length() / 200.0
			var is_dry := Waystone.terrain.height_at(at.x, at.y) > Waystone.terrain.water
			if is_dry and steepness < _player.profile.max_slope and score > best_score:
				best = at
				best_score = score
	return best


func _approach(goal: Vector2) -> bool:
	for attempt: int in int(_APPROACH_SECONDS / 0.1):
		if _here().distance_to(goal) < 2.5:
			return true
		await _steer(0.1, func(_time: float) -> void:
			_face(goal)
			_player.sprint = true)
	return false


func _distance_to(trunk: Vector4) -> float:
	return _here().distance_to(Vector2(trunk.x, trunk.z))


func _rise_at(at: Vector2) -> Vector2:
	var ground := Waystone.terrain.surface(at.x, at.y)
	return Vector2(ground[1], ground[2])
