extends RefCounted
## The components that the project has scripts for, and their numbers on one node.

const WaystoneComponent := preload("res://addons/waystone/component.gd")

const _FOLDER_SETTING := "waystone/component_folder"
const _ENDING := "_component.gd"

static var _scripts := {}

var _kinds := {} # by name
var _names := {} # by kind


## [param kinds] is from the reply to a join.
func _init(kinds := {}) -> void:
	for component: String in kinds:
		_kinds[StringName(component)] = int(kinds[component])
		_names[int(kinds[component])] = StringName(component)


## Each generated script by its component's name. They are found, and not registered,
## so that a scene which loads after the join has had its components compared too.
static func scripts() -> Dictionary:
	if _scripts.is_empty() or Engine.is_editor_hint():
		_scripts = _find_scripts()
	return _scripts


static func names() -> PackedStringArray:
	var sorted := PackedStringArray(scripts().keys())
	sorted.sort()
	return sorted


## The Variant type of each of a component's fields, by name.
static func fields(component: StringName) -> Dictionary:
	var types := {}
	var script: GDScript = scripts().get(component)
	for property: Dictionary in script.get_script_property_list() if script else []:
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and not property["name"].begins_with("_"):
			types[property["name"]] = property["type"]
	return types


## What the client tells the server of its components when it joins.
static func hashes() -> Dictionary:
	var result := {}
	for component: StringName in scripts():
		result["component." + component] = _scripts[component].get_script_constant_map()["HASH"]
	return result


static func _find_scripts() -> Dictionary:
	# Those in the project's folder are there even if the editor has never listed the classes.
	var paths := PackedStringArray()
	var folder: String = ProjectSettings.get_setting(_FOLDER_SETTING, "")
	if folder and DirAccess.dir_exists_absolute(folder):
		for file: String in DirAccess.get_files_at(folder):
			paths.append(folder.path_join(file.trim_suffix(".remap")))
	for global_class: Dictionary in ProjectSettings.get_global_class_list():
		if global_class["base"] == &"RefCounted" and not global_class["path"] in paths:
			paths.append(global_class["path"])
	var found := {}
	for path: String in paths:
		var script := load(path) as GDScript if path.ends_with(_ENDING) and ResourceLoader.exists(path) else null
		if script and script.get_base_script() == WaystoneComponent:
			found[script.get_script_constant_map()["NAME"]] = script
	return found


## The component's kind, or -1 if the server does not serve it.
func kind_of(component: StringName) -> int:
	if not _kinds.has(component):
		_kinds[component] = -1
		if not scripts().has(component):
			push_error(('The project has no component "%s". Run "waystone contract gen", ' % component)
					+ "and let the editor scan the new scripts.")
	return _kinds[component]


## The name of the component of this kind, or "".
func name_of(kind: int) -> StringName:
	return _names.get(kind, &"")


## Returns null for bytes that do not fit.
func decode(component: StringName, data: PackedByteArray) -> WaystoneComponent:
	var value: WaystoneComponent = scripts()[component].new()
	return value if value._decode(data) else null
