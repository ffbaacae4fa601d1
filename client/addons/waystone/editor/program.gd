@tool
extends Node
## Builds the project's server, and runs its commands.

## A line from the build, or advice.
signal printed(line: String)

const WaystoneProcess := preload("res://addons/waystone/editor/process.gd")
const WaystoneServerSettings := preload("res://addons/waystone/editor/server_settings.gd")

const _ADVICE := "Project > Project Settings > Waystone > Server says where the server is."

var _build: WaystoneProcess


## Builds the server if it is a Go package, and returns whether it is ready to run.
func build() -> bool:
	if not _is_package():
		if not exists():
			printed.emit("ERROR: There is no %s. %s" % [WaystoneServerSettings.program(), _ADVICE])
		return exists()
	if not _build:
		_build = _start(WaystoneServerSettings.go(), ["build", "-C", WaystoneServerSettings.program(), "-buildvcs=false", "-o", _executable()], false)
		_build.printed.connect(printed.emit)
		_build.ended.connect(_on_built)
	return await _build.ended == 0


func cancel_build() -> void:
	if _build:
		_build.ended.disconnect(_on_built)
		_build.stop()
		_build = null


## Whether there is a server to run, if only from an earlier build.
func exists() -> bool:
	return FileAccess.file_exists(_executable())


## Starts one of the server's commands. It ends with the editor, even if that crashes.
func run(args: PackedStringArray) -> WaystoneProcess:
	return _start(_executable(), PackedStringArray(["-C", WaystoneServerSettings.folder(), "--attached", "--log-format=text"]) + args, true)


func _start(path: String, args: PackedStringArray, is_attached: bool) -> WaystoneProcess:
	var process := WaystoneProcess.new()
	add_child(process)
	process.start(path, args, is_attached)
	return process


func _on_built(code: int) -> void:
	_build = null
	# Go's own failures are 1 and 2.
	if code in [1, 2]:
		printed.emit("ERROR: Go cannot build %s. %s" % [WaystoneServerSettings.program(), _ADVICE])
	elif code != 0:
		printed.emit('ERROR: "%s" did not run. Install Go, or give its full path in Editor > Editor Settings > Waystone.' % WaystoneServerSettings.go())


func _is_package() -> bool:
	return DirAccess.dir_exists_absolute(WaystoneServerSettings.program())


func _executable() -> String:
	if not _is_package():
		return WaystoneServerSettings.program()
	return ProjectSettings.globalize_path("res://.godot/waystone/server" + (".exe" if OS.has_feature("windows") else ""))
