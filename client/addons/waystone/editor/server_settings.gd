@tool
extends RefCounted
## Where the project's server is. See docs/editor.md.

const WaystoneBake := preload("res://addons/waystone/bake.gd")

const FOLDER := "waystone/server/folder"
const PROGRAM := "waystone/server/program"
const CONTENT := "waystone/server/content"
## An editor setting, since it differs from one computer to the next.
const GO := "waystone/go"

const _DEFAULTS := {FOLDER: "..", PROGRAM: ".", CONTENT: "content"}


## Lists the settings in the editor's windows.
static func declare() -> void:
	for setting: String in _DEFAULTS:
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, _DEFAULTS[setting])
		ProjectSettings.set_initial_value(setting, _DEFAULTS[setting])
		ProjectSettings.set_as_basic(setting, true)
	var editor := EditorInterface.get_editor_settings()
	if not editor.has_setting(GO):
		editor.set_setting(GO, "go")
	editor.set_initial_value(GO, "go", false)


## The folder in which the server's commands run.
static func folder() -> String:
	return WaystoneBake.absolute(_setting(FOLDER))


## The folder of a Go package, or else an executable.
static func program() -> String:
	return _in_folder(_setting(PROGRAM))


static func content() -> String:
	return _in_folder(_setting(CONTENT))


static func go() -> String:
	return EditorInterface.get_editor_settings().get_setting(GO)


static func _setting(setting: String) -> String:
	return ProjectSettings.get_setting(setting, _DEFAULTS[setting])


static func _in_folder(path: String) -> String:
	return WaystoneBake.absolute(path if path.is_absolute_path() else folder().path_join(path))
