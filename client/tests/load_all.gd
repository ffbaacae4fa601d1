extends SceneTree
## Loads every script, scene and shader, and prints each path. The project's
## settings make an untyped declaration an error.

# It extends a class that only the editor has.
const EDITOR_ONLY := "res://addons/waystone/plugin.gd"


func _initialize() -> void:
	_load_folder("res://")
	quit()


func _load_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.get_extension() in ["gd", "tscn", "gdshader"] and path != EDITOR_ONLY and load(path):
			print(path)
	for inner: String in DirAccess.get_directories_at(folder):
		_load_folder(folder.path_join(inner))
