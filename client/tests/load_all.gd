extends SceneTree
## Loads every script, scene and shader in the folders that its arguments name, and
## prints each path. The example's settings make an untyped declaration an error.


func _initialize() -> void:
	for folder: String in OS.get_cmdline_user_args():
		_load_folder(folder)
	quit()


func _load_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.get_extension() in ["gd", "tscn", "gdshader"] and load(path):
			print(path)
	for inner: String in DirAccess.get_directories_at(folder):
		_load_folder(folder.path_join(inner))
