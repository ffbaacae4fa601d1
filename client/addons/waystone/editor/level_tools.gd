@tool
extends Node
## Bakes the edited scene, shows its level over it, and says when that is stale.

const WaystoneBake := preload("res://addons/waystone/bake.gd")
const WaystoneBakeProcess := preload("res://addons/waystone/editor/bake_process.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneOverlay := preload("res://addons/waystone/editor/overlay.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")
const WaystoneServerSettings := preload("res://addons/waystone/editor/server_settings.gd")
const WaystoneSettings := preload("res://addons/waystone/nodes/level_settings.gd")
const WaystoneToolbar := preload("res://addons/waystone/editor/toolbar.gd")

const _STALE := "The scene has changed since it was baked, so the server has the old level. Press Bake Level."

var overlay := WaystoneOverlay.new()

var _plugin: EditorPlugin
var _toolbars := {
	EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU: WaystoneToolbar.new(),
	EditorPlugin.CONTAINER_CANVAS_EDITOR_MENU: WaystoneToolbar.new(),
}
var _baker := WaystoneBakeProcess.new()
var _checker := WaystoneBakeProcess.new()
# One save is several signals, and they make one check.
var _check_soon := Timer.new()
var _file_dialog := EditorFileDialog.new()
var _report_dialog := AcceptDialog.new()
var _report := TextEdit.new()
var _shows_overlay := true
# The level file of the last bake. Another scene may be open by the time that ends.
var _baking := ""


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	_check_soon.one_shot = true
	_check_soon.timeout.connect(_check)
	_baker.finished.connect(_on_baked)
	_checker.finished.connect(_on_checked)
	_file_dialog.title = "Choose the Level File, in the Server's Content Folder"
	_file_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	_file_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	_file_dialog.add_filter("*.level", "Waystone Level")
	_file_dialog.file_selected.connect(_on_file_selected)
	_report.editable = false
	_report.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_report_dialog.title = "Waystone Level"
	_report_dialog.add_child(_report)
	for child: Node in [overlay, _baker, _checker, _check_soon, _file_dialog, _report_dialog]:
		add_child(child)


func _ready() -> void:
	for container: EditorPlugin.CustomControlContainer in _toolbars:
		var toolbar: WaystoneToolbar = _toolbars[container]
		toolbar.bake.pressed.connect(bake)
		toolbar.overlay.button_pressed = true
		toolbar.overlay.toggled.connect(_on_overlay_toggled)
		toolbar.status.pressed.connect(_show_report)
		_plugin.add_control_to_container(container, toolbar)
	_plugin.scene_changed.connect(_on_scene_changed.unbind(1))
	_plugin.scene_saved.connect(_on_files_changed.unbind(1))
	_plugin.resource_saved.connect(_on_files_changed.unbind(1))
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_on_files_changed.unbind(1))
	_on_scene_changed()


func _exit_tree() -> void:
	for container: EditorPlugin.CustomControlContainer in _toolbars:
		_plugin.remove_control_from_container(container, _toolbars[container])
		_toolbars[container].queue_free()


## Saves the open scenes and bakes the edited one. The first time, it asks where to.
func bake() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if not root or not root.scene_file_path:
		_report.text = "Save the scene before you bake it."
		_show_report()
	elif not level_file():
		var levels := WaystoneServerSettings.content().path_join("levels")
		var folder := levels if DirAccess.dir_exists_absolute(levels) else _project_folder()
		_file_dialog.current_path = folder.path_join(root.scene_file_path.get_file().get_basename() + ".level")
		_file_dialog.popup_file_dialog()
	else:
		if EditorInterface.is_playing_scene():
			EditorInterface.save_scene() # saving them all would stop the game
		else:
			EditorInterface.save_all_scenes()
		_checker.stop()
		_show_status("Baking…", "Progress1", "The level is being baked.")
		_baking = level_file()
		_baker.start([root.scene_file_path, _baking])


## The edited scene's level file, or "".
func level_file() -> String:
	var settings := _settings()
	return WaystoneBake.absolute(settings.level_file) if settings and settings.level_file else ""


func _on_file_selected(path: String) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var settings := _settings()
	var history := _plugin.get_undo_redo()
	history.create_action("Choose the Level File", UndoRedo.MERGE_DISABLE, root)
	if not settings:
		settings = WaystoneSettings.new()
		settings.name = "WaystoneLevelSettings"
		history.add_do_method(root, "add_child", settings, true)
		history.add_do_property(settings, "owner", root)
		history.add_do_reference(settings)
		history.add_undo_method(root, "remove_child", settings)
	history.add_do_property(settings, "level_file", _relative(path, _project_folder()))
	history.add_undo_property(settings, "level_file", settings.level_file)
	history.commit_action()
	bake()


func _on_baked(code: int, output: String) -> void:
	print(output)
	if code == 0:
		_on_scene_changed()
		if _baking == level_file():
			_on_checked(code, output)
	else:
		_check_soon.stop()
		_show_status("The bake failed", "StatusError", output)
		_show_report()


func _on_scene_changed() -> void:
	_checker.stop()
	if not _baker.is_running():
		_show_status("", "", "")
	_draw_level()
	_on_files_changed()


func _on_files_changed() -> void:
	_check_soon.start(0.3)


func _check() -> void:
	if level_file() and not _baker.is_running():
		_checker.start([EditorInterface.get_edited_scene_root().scene_file_path, level_file(), WaystoneBake.CHECK])


func _on_checked(code: int, output: String) -> void:
	var notes := output.count(WaystoneReport.SKIPPED) + output.count(WaystoneReport.WARNING)
	if code == WaystoneBake.EXIT_STALE:
		_show_status("The bake is stale", "StatusWarning", _STALE + "\n\n" + output)
	elif code != 0:
		_show_status("The scene cannot be baked", "StatusError", output)
	else:
		_show_status("Baked, with notes (%d)" % notes if notes else "Baked", "StatusSuccess", output)
	if _settings():
		_settings().warning = _STALE if code == WaystoneBake.EXIT_STALE else output if code != 0 else ""


func _on_overlay_toggled(on: bool) -> void:
	_shows_overlay = on
	for toolbar: WaystoneToolbar in _toolbars.values():
		toolbar.overlay.set_pressed_no_signal(on)
	_draw_level()


func _draw_level() -> void:
	var level: WaystoneLevel
	var baked := FileAccess.file_exists(level_file())
	if baked and _shows_overlay:
		level = WaystoneLevel.parse(FileAccess.get_file_as_bytes(level_file()))
	overlay.show_level(level if level and not level.error else null)
	for toolbar: WaystoneToolbar in _toolbars.values():
		toolbar.overlay.visible = baked
	_plugin.update_overlays()


func _show_status(text: String, icon: String, report: String) -> void:
	_report.text = report
	for toolbar: WaystoneToolbar in _toolbars.values():
		toolbar.show_status(text, icon)


func _show_report() -> void:
	_report_dialog.popup_centered(Vector2(720.0, 320.0) * EditorInterface.get_editor_scale())


func _settings() -> WaystoneSettings:
	var root := EditorInterface.get_edited_scene_root()
	return WaystoneSettings.find(root) if root and root.scene_file_path else null


static func _project_folder() -> String:
	return ProjectSettings.globalize_path("res://").simplify_path()


# A relative path also works in a colleague's checkout.
static func _relative(path: String, folder: String) -> String:
	var to := path.simplify_path().split("/")
	var from := folder.split("/")
	var shared := 0
	while shared < mini(from.size(), to.size()) and from[shared] == to[shared]:
		shared += 1
	return "../".repeat(from.size() - shared) + "/".join(to.slice(shared)) if shared else path
