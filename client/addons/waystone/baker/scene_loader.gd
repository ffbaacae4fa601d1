extends RefCounted
## Loads a scene as the editor shows it: @tool scripts run, and no other does.
##
## It takes the other scripts out of the cached [PackedScene]s, so use it only in
## a process that does nothing but bake.

const WaystoneReport := preload("res://addons/waystone/baker/report.gd")

## The method by which a script adds triangles of its own to a level.
const FACES_METHOD := &"_waystone_faces"

# Files that never hold collision, so a bake can do without them.
const _INESSENTIAL: Array[String] = [
	"gd", "cs", "gdshader", "gdshaderinc", "wav", "ogg", "mp3", "ogv",
	"ttf", "otf", "ttc", "woff", "woff2", "fnt", "po", "translation",
]
# A tile set loses its tiles with its image. That is noticed at the tiles.
const _IMAGES: Array[String] = ["png", "jpg", "jpeg", "webp", "svg", "bmp", "tga", "exr", "hdr", "dds", "ktx"]

var _path: String
var _report: WaystoneReport
# Each file that the scene needs, and the file that names it.
var _files := {}
# Holding a scene keeps it in the cache, without its scripts.
var _stripped := {}


func _init(path: String, report: WaystoneReport) -> void:
	_path = path
	_report = report
	_add_file(path, "")


## Tells whether the editor has yet to import a file that the scene needs.
func needs_import() -> bool:
	var never_imported := not DirAccess.dir_exists_absolute(_data_folder().path_join("imported"))
	for file: String in _files:
		if not FileAccess.file_exists(file):
			# After an import, a file that has moved is found by its UID.
			if never_imported:
				return true
		elif file.get_extension() == "gd":
			# After an import, a script finds the classes that it names.
			if never_imported and not _compiles(_quietly(ResourceLoader.load.bind(file))):
				return true
		elif file.get_extension().to_lower() not in _INESSENTIAL and not _is_imported(file):
			return true
	return false


## Returns the scene's root, or reports why there is none.
func instantiate() -> Node:
	ResourceLoader.set_abort_on_missing_resources(false)
	var scene: PackedScene = _quietly(_load_files)
	var root: Node = _quietly(scene.instantiate) if scene and not _report.failed() else null
	if not root and not _report.failed():
		_report.fail("%s is not a scene that Godot can open" % _path)
	return root


func _add_file(file: String, named_by: String) -> void:
	if file in _files:
		return
	_files[file] = named_by
	if file.get_extension() in _INESSENTIAL or not FileAccess.file_exists(file) or not _is_imported(file):
		return
	for dependency: String in ResourceLoader.get_dependencies(file):
		# It is a path, or "UID::type::path".
		var id := ResourceUID.text_to_id(dependency.get_slice("::", 0))
		if id != ResourceUID.INVALID_ID and ResourceUID.has_id(id):
			_add_file(ResourceUID.get_id_path(id), file)
		else:
			_add_file(dependency.get_slice("::", 2 if dependency.begins_with("uid://") else 0), file)


func _load_files() -> PackedScene:
	var resources := {}
	for file: String in _files:
		var extension := file.get_extension().to_lower()
		if extension in _INESSENTIAL or extension in _IMAGES:
			continue
		resources[file] = load(file)
		if resources[file] is PackedScene:
			_strip(resources[file])
		elif not resources[file]:
			var problem := "cannot be loaded" if FileAccess.file_exists(file) else "does not exist"
			var user := ", and %s needs it" % _files[file] if _files[file] else ""
			_report.fail("%s %s%s" % [file, problem, user])
	return resources.get(_path) as PackedScene


# Removes scripts before any node exists, so that not even an _init runs.
func _strip(scene: PackedScene) -> void:
	if scene in _stripped:
		return
	_stripped[scene] = true
	var state := scene.get_state()
	for i: int in state.get_node_count():
		var type := state.get_node_type(i)
		var where := "%s:%s" % [scene.resource_path, state.get_node_path(i)]
		if type and not ClassDB.class_exists(type):
			_report.skip(where, "this Godot has no class %s" % type)
		if state.is_node_instance_placeholder(i):
			_report.skip(where, "it is a placeholder for a scene")

	var stored: Dictionary = scene.get("_bundled")
	var values: Array = stored.variants
	for i: int in values.size():
		if values[i] is Script:
			values[i] = _part_that_runs(values[i])
		elif values[i] is PackedScene:
			_strip(values[i])
	stored.conn_count = 0
	stored.conns = PackedInt32Array()
	scene.set("_bundled", stored)


# A game's script that extends a marker still leaves a marker.
func _part_that_runs(script: Script) -> Script:
	if not _compiles(script):
		_report.warn(script.resource_path, "the script does not compile, so its nodes are baked without it")
		return null
	for method: Dictionary in script.get_script_method_list():
		if method.name == FACES_METHOD:
			return script
	while script and not script.is_tool():
		script = script.get_base_script()
	return script


static func _compiles(script: Script) -> bool:
	return script and (not script is GDScript or script.get_instance_base_type() != &"")


# What the engine says of a script or a sound does not concern the bake.
static func _quietly(work: Callable) -> Variant:
	var printing := Engine.print_error_messages
	Engine.print_error_messages = false
	var result: Variant = work.call()
	Engine.print_error_messages = printing
	return result


# A file that Godot loads as it stands counts as imported.
static func _is_imported(file: String) -> bool:
	if not FileAccess.file_exists(file + ".import"):
		return ResourceLoader.exists(file)
	var record := "%s/imported/%s-%s.md5" % [_data_folder(), file.get_file(), file.md5_text()]
	return FileAccess.file_exists(record) and FileAccess.get_md5(file) in FileAccess.get_file_as_string(record)


static func _data_folder() -> String:
	var hidden: bool = ProjectSettings.get_setting("application/config/use_hidden_project_data_directory")
	return "res://.godot" if hidden else "res://godot"
