@tool
extends EditorPlugin
## Uses the editor as a designer does, and prints what its status button says.


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://scene.tscn")
	await _status("The bake is stale")
	_button("Bake Level").pressed.emit()
	await _status("Baked, with notes (1)")
	EditorInterface.get_edited_scene_root().get_node("Floor").position.x = 100.0
	EditorInterface.save_scene_as("res://scene.tscn", false)
	await _status("The bake is stale")
	get_tree().quit()


func _status(text: String) -> void:
	while not _button(text):
		await get_tree().create_timer(0.2).timeout
	print("status: ", text)


func _button(text: String) -> Button:
	for button: Button in EditorInterface.get_editor_main_screen().find_children("*", "Button", true, false):
		if button.text == text:
			return button
	return null
