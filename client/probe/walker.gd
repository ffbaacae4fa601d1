extends Node
## The base of the probe's scripted walks. Each walk is a coroutine that steers the
## player, and returns whether the character really did what its name says.

const _APPROACH_SECONDS := 30.0

## The scenarios, in the order to play them.
var names: Array[String] = []
## The p99 correction to stay under.
var target_cm := 0.0
## How long a scenario lasts, not counting the walk to where it is played.
var seconds := 10.0

var _player := Waystone.player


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


func _face(goal: Vector2) -> void:
	_player.yaw = atan2(_here().x - goal.x, _here().y - goal.y)


func _here() -> Vector2:
	return Vector2(_player.position.x, _player.position.z)
