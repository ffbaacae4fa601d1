@tool
extends EditorPlugin
## Adds the autoload, which is all that the addon needs of the editor.


func _enable_plugin() -> void:
	add_autoload_singleton("Waystone", "res://addons/waystone/waystone.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Waystone")
