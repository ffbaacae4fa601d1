extends SceneTree
## Bakes a scene into a level file, for the server and for clients. See docs/levels.md.
##
## [codeblock]
## godot --headless --path PROJECT --script res://addons/waystone/bake.gd -- SCENE OUT_FILE [--check]
## [/codeblock]
## With --check it writes nothing, and fails if OUT_FILE is stale.

const WaystoneCollector := preload("res://addons/waystone/baker/collector.gd")
const WaystoneEncoder := preload("res://addons/waystone/baker/encoder.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")
const WaystoneSceneLoader := preload("res://addons/waystone/baker/scene_loader.gd")

const SCRIPT := "res://addons/waystone/bake.gd"
const CHECK := "--check"
## Says that the project's files are known to be imported.
const NO_IMPORT := "--no-import"
## The exit code of a check that finds the level file stale.
const EXIT_STALE := 3

const _EXIT_FAILED := 1
const _EXIT_USAGE := 2
const _USAGE := "Usage: godot --headless --path PROJECT --script %s -- SCENE OUT_FILE [--check]" % SCRIPT

var _report := WaystoneReport.new()
var _autoloads: Array[Node] = []
# It stays at failure if a script error cuts the bake short.
var _code := _EXIT_FAILED
var _ended := false


## Returns the arguments that make Godot run this script in the open project.
static func arguments(user: PackedStringArray) -> PackedStringArray:
	return _engine_arguments() + PackedStringArray(["--script", SCRIPT, "--"]) + user


## Returns the full path of a file. A relative one starts at the project's folder.
static func absolute(path: String) -> String:
	var folder := "" if path.is_absolute_path() else ProjectSettings.globalize_path("res://")
	return ProjectSettings.globalize_path(folder + path).simplify_path()


func _initialize() -> void:
	# The game's autoloads would start the game.
	_autoloads = root.get_children()
	for autoload: Node in _autoloads:
		root.remove_child(autoload)
	paused = true
	seed(0) # A @tool script that scatters rocks puts them in the same places each time.
	await process_frame
	await _run(Array(OS.get_cmdline_user_args()))
	for line: String in _report.notes:
		print(line)
	for line: String in _report.errors:
		printerr(line)
	for node: Node in root.get_children():
		node.free()
	_ended = true
	quit(_code)


func _finalize() -> void:
	for autoload: Node in _autoloads:
		autoload.free()
	if not _ended:
		printerr(WaystoneReport.FAILED + "a @tool script of the scene told Godot to quit")
		quit(_EXIT_FAILED)


func _run(args: Array) -> void:
	var paths := args.filter(func(arg: String) -> bool: return arg not in [CHECK, NO_IMPORT])
	if paths.size() != 2 or paths.any(func(arg: String) -> bool: return arg.is_empty() or arg.begins_with("--")):
		printerr(_USAGE)
		_code = _EXIT_USAGE
		return
	var scene := ProjectSettings.localize_path(paths[0])
	var out := absolute(paths[1])
	if not FileAccess.file_exists(scene):
		_report.fail("there is no scene %s" % scene)
		return

	var loader := WaystoneSceneLoader.new(scene, _report)
	if NO_IMPORT not in args and loader.needs_import():
		_import_and_start_again(args)
		return
	var scene_root := loader.instantiate()
	if not scene_root:
		return
	var collector := WaystoneCollector.new(_report)
	await collector.collect(scene_root, root)
	if _report.failed():
		return
	var encoder := WaystoneEncoder.new(collector)
	if CHECK in args:
		_check(out, encoder.source)
		return
	var bytes := encoder.encode(_report)
	if not _report.failed():
		_write(out, bytes)


# This process has already read the project's classes and UIDs, so a new one bakes.
func _import_and_start_again(args: Array) -> void:
	print("Importing the project's files.")
	OS.execute(OS.get_executable_path(), _engine_arguments() + PackedStringArray(["--import"]), [], true)
	var output: Array = []
	var code := OS.execute(OS.get_executable_path(), arguments(args + [NO_IMPORT]), output, true)
	var text: String = "".join(output).strip_edges()
	if code in [0, EXIT_STALE]:
		print(text)
	else:
		printerr(text)
	_code = code if code >= 0 else _EXIT_FAILED


func _check(out: String, source: String) -> void:
	var level := WaystoneLevel.parse(FileAccess.get_file_as_bytes(out) if FileAccess.file_exists(out) else PackedByteArray())
	if level.description.get("source") == source:
		print("%s is up to date." % out)
		_code = 0
	else:
		print("%s is stale: bake it again." % out)
		_code = EXIT_STALE


# A bake that fails leaves the old file whole.
func _write(out: String, bytes: PackedByteArray) -> void:
	var level := WaystoneLevel.parse(bytes)
	if level.error:
		_report.fail(level.error)
		return
	if out.get_extension() != "level" and FileAccess.file_exists(out):
		var old := FileAccess.get_file_as_bytes(out)
		if old and old.slice(0, WaystoneLevel.MAGIC.length()) != WaystoneLevel.MAGIC.to_ascii_buffer():
			_report.fail("%s exists, and is not a level file" % out)
			return
	var temporary := "%s.%d.tmp" % [out, OS.get_process_id()]
	DirAccess.make_dir_recursive_absolute(out.get_base_dir())
	var file := FileAccess.open(temporary, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file:
		file.store_buffer(bytes)
		file.close()
		var whole := FileAccess.get_file_as_bytes(temporary) == bytes
		error = DirAccess.rename_absolute(temporary, out) if whole else ERR_FILE_CANT_WRITE
	if error != OK:
		DirAccess.remove_absolute(temporary)
		_report.fail("cannot write %s (%s)" % [out, error_string(error)])
		return
	var scale := "2D at %d pixels to the metre" % level.pixels_per_metre if level.pixels_per_metre else "3D"
	print("Baked %s: %s, %d triangles, %d navigation triangles, %d markers, %s." % [
			out, scale, level.triangles.size() >> 2, level.nav_triangles.size() / 3.0,
			level.description.markers.size(), String.humanize_size(bytes.size())])
	_code = 0


static func _engine_arguments() -> PackedStringArray:
	return ["--headless", "--no-header", "--path", ProjectSettings.globalize_path("res://")]
