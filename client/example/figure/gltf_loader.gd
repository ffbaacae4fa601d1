extends ResourceFormatLoader
## Loads a .glb file that the editor has not imported.


func _recognize_path(path: String, _type: StringName) -> bool:
	if path.get_extension() != "glb" or not FileAccess.file_exists(path):
		return false
	var settings := ConfigFile.new()
	return settings.load(path + ".import") != OK or not FileAccess.file_exists(settings.get_value("remap", "path", ""))


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var error := document.append_from_file(path, state)
	if error != OK:
		return error
	var model := document.generate_scene(state)
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	return scene
