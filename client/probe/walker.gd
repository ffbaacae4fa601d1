extends Node
## The base of the probe's scripted walks. Each walk is a coroutine that steers the
## player, and returns whether the character really did what its name says.

const _APPROACH_SECONDS := 30.0

## The scenarios, in the order to play them.
var names: Array[String] = []
## Those that are played only when asked for.
var extra_names: Array[String] = ["dash", "double_jump", "pushed"]
## How long a scenario lasts, not counting the walk to where it is played.
var seconds := 10.0

var _player := Waystone.player


func dash() -> bool:
	var speeds: Array[float] = []
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = time * 2.0
		_player.dash = true
		speeds.append(_player.velocity.length() if _player.pushed else 0.0))
	return speeds.max() > _player.profile.dash_speed / 2.0


func double_jump() -> bool:
	var rises: Array[float] = [] # of each jump that began in the air
	var last := {"airborne": false, "up": 0.0}
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = time * 2.0
		_player.jump = fmod(time, 0.4) < 0.2
		if last["airborne"] and _player.airborne and _player.velocity.y > maxf(last["up"], 0.0) + 1.0:
			rises.append(_player.velocity.y)
		last.merge({"airborne": _player.airborne, "up": _player.velocity.y}, true))
	return not rises.is_empty()


# Needs a script on the server that pushes the character now and then.
func pushed() -> bool:
	var frames: Array[bool] = []
	await _steer(seconds, func(time: float) -> void:
		_player.yaw = time * 2.0
		frames.append(_player.pushed))
	return frames.has(true)


# Walks forwards for a time, and calls each_frame with the seconds gone.
func _steer(duration: float, each_frame: Callable) -> void:
	var start := Time.get_ticks_usec()
	var time := 0.0
	_player.direction = Vector2.UP
	while time < duration:
		each_frame.call(time)
		await get_tree().process_frame
		time = (Time.get_ticks_usec() - start) / 1e6
	_player.direction = Vector2.ZERO
	_player.sprint = false
	_player.jump = false
	_player.dash = false
	_player.rise = 0.0


func _face(goal: Vector2) -> void:
	_player.yaw = atan2(_here().x - goal.x, _here().y - goal.y)


func _here() -> Vector2:
	return Vector2(_player.position.x, _player.position.z)
