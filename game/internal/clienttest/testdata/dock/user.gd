@tool
extends EditorPlugin
## Uses the dock as a developer does, and quits with the server and the bots running.

var _dock: Control
var _opened: Array[String] = []


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().process_frame
	_dock = EditorInterface.get_base_control().find_child("AddBots", true, false).owner
	_dock.open = _opened.append
	var zones := FileAccess.get_file_as_string("res://../content/zones.toml")

	_write("zones.toml", zones + "\nnmae = 1\n")
	await _press("Check")
	await _shows("Mistakes", "zones.toml:")
	_write("zones.toml", zones)
	await _press("Start")
	await _shows("State", "Running")
	print("mistakes: ", _dock.get_node("%Mistakes").visible)
	print("guests: ", OS.get_environment("GODOT_WAYSTONE_PORTAL"))
	await _press("Admin")
	await _until(func() -> bool: return not _opened.is_empty())
	print("opened: ", _opened[0])
	await _press("Contract")
	await _shows("Log", "rpc.md")

	_write("scripts/bad.lua", "local = [b]さ")
	await _shows("Mistakes", "bad.lua:1")
	DirAccess.remove_absolute(ProjectSettings.globalize_path("res://../content/scripts/bad.lua"))
	await _until(func() -> bool: return not _dock.get_node("%Mistakes").visible)

	EditorInterface.open_scene_from_path("res://levels/meadow.tscn")
	await get_tree().process_frame
	EditorInterface.get_edited_scene_root().get_node("arrival").position.x += 16.0
	await _press("Bake")
	await _shows("Log", "reloading the content")
	await _shows("State", "Running")

	await _press("Stop")
	await _shows("State", "Stopped")
	print("guests when stopped: <%s>" % OS.get_environment("GODOT_WAYSTONE_PORTAL"))
	await _press("Start")
	await _shows("State", "Running")
	await _press("Restart")
	await _shows("State", "Running")
	_dock.get_node("%Count").value = 3
	await _press("AddBots")
	await _shows("RemoveBots", "Remove 3")
	await _until(func() -> bool: return FileAccess.file_exists("res://../quit"))
	get_tree().quit()


func _write(file: String, text: String) -> void:
	FileAccess.open("res://../content/" + file, FileAccess.WRITE).store_string(text)


func _press(button: String) -> void:
	var node: Button = _dock.get_node("%" + button)
	await _until(func() -> bool: return node.visible and not node.disabled)
	node.pressed.emit()


func _shows(part: String, text: String) -> void:
	var node: Control = _dock.get_node("%" + part)
	printerr("waiting until %s shows %s" % [part, text])
	await _until(func() -> bool: return text in (node.get_parsed_text() if node is RichTextLabel else node.text))


func _until(is_done: Callable) -> void:
	while not is_done.call():
		await get_tree().create_timer(0.1).timeout
