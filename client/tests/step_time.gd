extends SceneTree
## Times the step in a level, with bodies that walk and jump at random:
##
##     godot --headless --path client --script res://tests/step_time.gd -- FILE
##
## Use an optimised build. The figures of a debug build are many times higher.

const Controls := preload("res://addons/waystone/movement_input.gd")
const Level := preload("res://addons/waystone/level.gd")
const Movement := preload("res://addons/waystone/movement.gd")
const Profile := preload("res://addons/waystone/movement_profile.gd")
const State := preload("res://addons/waystone/movement_state.gd")

const _BODIES := 50
const _STEPS := 200
const _PROFILE := {
	"walk_speed": 5.0, "sprint_speed": 8.0, "air_control": 1.0, "jump_speed": 7.0, "gravity": 20.0, "max_slope": 1.0,
	"step_height": 0.5, "step_down": 0.5, "body_radius": 0.4, "body_height": 1.8, "wade_depth": 1.0,
}


func _init() -> void:
	var began := Time.get_ticks_usec()
	var level := Level.parse(FileAccess.get_file_as_bytes(OS.get_cmdline_user_args()[0]))
	if level.error != "":
		printerr(level.error)
		quit(1)
		return
	print("%d triangles loaded in %d µs" % [level.triangles.size() >> 2, Time.get_ticks_usec() - began])

	var random := RandomNumberGenerator.new()
	random.seed = 1
	var times := PackedInt64Array()
	var total := 0
	var movement := Movement.new(level)
	for _body: int in _BODIES:
		var body := _somewhere(level, random)
		var input: Controls
		for step: int in _STEPS:
			if step % 20 == 0:
				var buttons := int(random.randf() < 0.3) | int(random.randf() < 0.2) << 1
				input = Controls.new(Vector3.RIGHT.rotated(Vector3.UP, random.randf() * TAU), 0.0, buttons)
			began = Time.get_ticks_usec()
			movement.advance(body, input)
			times.append(Time.get_ticks_usec() - began)
			total += times[-1]
			if body.y < level.bounds[1]:
				body = _somewhere(level, random)
	times.sort()
	print("A step: mean %d µs, median %d µs, p99 %d µs" % [total / float(times.size()), times[times.size() >> 1], times[int(times.size() * 0.99)]])
	quit()


# A body just over the navigation mesh, or over the level if it has none.
func _somewhere(level: Level, random: RandomNumberGenerator) -> State:
	var body := State.new()
	body.profile = Profile.new(_PROFILE)
	body.airborne = true
	if level.nav_triangles.is_empty():
		body.x = random.randf_range(level.bounds[0], level.bounds[3])
		body.y = level.bounds[4]
		body.z = random.randf_range(level.bounds[2], level.bounds[5])
	else:
		var at := 3 * level.nav_triangles[random.randi() % level.nav_triangles.size()]
		body.x = level.nav_vertices[at] / Level.UNITS_PER_METRE
		body.y = level.nav_vertices[at + 1] / Level.UNITS_PER_METRE + 0.2
		body.z = level.nav_vertices[at + 2] / Level.UNITS_PER_METRE
	return body
