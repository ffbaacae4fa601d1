@tool
extends Node
## Runs the bake script in a Godot of its own. So the editor stays responsive, and
## writes the same bytes as a build server.

## [param output] is what the script printed.
signal finished(code: int, output: String)

const WaystoneBake := preload("res://addons/waystone/bake.gd")

var _process_id := -1
var _log := ""


## Stops a run that is under way, which then never finishes.
func start(args: PackedStringArray) -> void:
	stop()
	_log = OS.get_cache_dir().path_join("waystone-bake-%d-%d.log" % [OS.get_process_id(), get_instance_id()])
	var all := PackedStringArray(["--log-file", _log]) + WaystoneBake.arguments(args + PackedStringArray([WaystoneBake.NO_IMPORT]))
	_process_id = OS.create_process(OS.get_executable_path(), all)
	if _process_id < 0:
		finished.emit(-1, "Cannot start %s." % OS.get_executable_path())


func stop() -> void:
	if is_running():
		OS.kill(_process_id)
		DirAccess.remove_absolute(_log)
		_process_id = -1


func is_running() -> bool:
	return _process_id >= 0


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	if is_running() and not OS.is_process_running(_process_id):
		var code := OS.get_process_exit_code(_process_id)
		var output := FileAccess.get_file_as_string(_log).strip_edges()
		DirAccess.remove_absolute(_log)
		_process_id = -1
		finished.emit(code, output)
