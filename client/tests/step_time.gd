extends SceneTree
## Times the step in a level, with bodies that walk and jump at random:
##
##     godot --headless --path client --script res://tests/step_time.gd -- FILE
##
## Use an optimised build. The figures of a debug build are many times higher.

const Level := preload("res://addons/waystone/level.gd")
const Movement := preload("res://addons/waystone/movement.gd")

const _BODIES := 50
const _STEPS := 200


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
	for _body: int in _BODIES:
		var body := _somewhere(level, random)
		var input := 0
		for step: int in _STEPS:
			if step % 20 == 0:
				input = Movement.pack_input(Vector2.from_angle(random.randf() * TAU), 0.0, random.randf() < 0.3, random.randf() < 0.2)
			began = Time.get_ticks_usec()
			Movement.move(body, input, level)
			times.append(Time.get_ticks_usec() - began)
			total += times[-1]
			if body.y < level.bounds[1]:
				body = _somewhere(level, random)
	times.sort()
	print("A step: mean %d µs, median %d µs, p99 %d µs" % [total / float(times.size()), times[times.size() >> 1], times[int(times.size() * 0.99)]])
	quit()


# A body just over the navigation mesh, or over the level if it has none.
func _somewhere(level: Level, random: RandomNumberGenerator) -> Movement.WaystoneBody:
	var body := Movement.WaystoneBody.new()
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
