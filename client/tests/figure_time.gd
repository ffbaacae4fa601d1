extends SceneTree
## Measures a frame with 300 figures in view, posed every frame and then by distance:
##
##     godot --headless --fixed-fps 60 --path client --script res://tests/figure_time.gd
##
## Headless, a frame is scripts, animation and skeletons. Otherwise it includes drawing.
## Use an optimised build. The times of a debug build are many times higher.

const _FIGURES := 300
const _ROUNDS := 10
# A multiple of the longest interval between poses.
const _FRAMES := 8
const _GEAR := {
	"weapon": {"shape": "sword", "color": "#c8d0d8"},
	"head": {"shape": "helmet", "color": "#9aa4b0"},
	"body": {"shape": "armor", "color": "#9a6a3c"},
}

var _figures: Array[Node3D] = []
var _chance := RandomNumberGenerator.new()


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var camera := Camera3D.new()
	camera.position.y = 2.0
	root.add_child(camera)
	root.add_child(DirectionalLight3D.new())
	_chance.seed = 1
	for i: int in _FIGURES:
		var figure: Node3D = load("res://example/figure/person.tscn").instantiate()
		figure.look = i
		figure.outfit.worn = _GEAR
		figure.velocity = Vector3.FORWARD * [0.0, 1.5, 5.0][i % 3]
		root.add_child(figure)
		_figures.append(figure)
	for depth: float in [60.0, 20.0]:
		await _compare(depth)
	quit()


func _compare(depth: float) -> void:
	for figure: Node3D in _figures:
		var distance := lerpf(2.0, depth, sqrt(_chance.randf()))
		figure.position = (Vector3.FORWARD * distance).rotated(Vector3.UP, _chance.randf_range(-0.7, 0.7))
	var usual: int = _figures[0].longest_interval
	var always := INF
	var by_distance := INF
	# The best of rounds that take turns, so that other work on the machine favours neither.
	for _round: int in _ROUNDS:
		always = minf(always, await _frame_time(1))
		by_distance = minf(by_distance, await _frame_time(usual))
	print("%d figures within %d m: %.1f ms a frame posed every frame, %.1f ms by distance, %.1f times less" % [_FIGURES, depth, always, by_distance, always / by_distance])


# In milliseconds. Each figure attacks about every 2 s.
func _frame_time(longest_interval: int) -> float:
	for figure: Node3D in _figures:
		figure.longest_interval = longest_interval
		figure._frames_to_wait = _chance.randi_range(1, figure._interval())
	await process_frame
	var start := Time.get_ticks_usec()
	for _frame: int in _FRAMES:
		for _blow: int in roundi(_FIGURES / 120.0):
			_figures[_chance.randi() % _FIGURES].swing()
		await process_frame
	return (Time.get_ticks_usec() - start) / 1000.0 / _FRAMES
