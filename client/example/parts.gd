extends RefCounted
## Finds the scenes in the plugins' folders, so that adding or deleting a folder adds
## or removes a plugin's part of the game. A scene's file name says where it goes:
##
## - window.tscn and NAME_window.tscn in the middle of the screen
## - hud_REGION.tscn in a region of the HUD
## - world.tscn in the world
## - player_part.tscn in every player's scene

const FOLDER := "res://game"


## The scenes whose file names match [param pattern], in the order of their paths.
static func find(pattern: String) -> Array[PackedScene]:
	var scenes: Array[PackedScene] = []
	if not DirAccess.dir_exists_absolute(FOLDER):
		return scenes
	for plugin: String in DirAccess.get_directories_at(FOLDER):
		for listed: String in DirAccess.get_files_at(FOLDER.path_join(plugin)):
			var file := listed.trim_suffix(".remap") # as an exported game lists it
			if file.match(pattern):
				scenes.append(load(FOLDER.path_join(plugin).path_join(file)))
	return scenes
