@tool
extends EditorPlugin
## Adds the autoload, and the tools that bake a scene into a level.

const WaystoneLevelTools := preload("res://addons/waystone/editor/level_tools.gd")

var _levels: WaystoneLevelTools


func _enable_plugin() -> void:
	add_autoload_singleton("Waystone", "res://addons/waystone/waystone.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Waystone")


func _enter_tree() -> void:
	_levels = WaystoneLevelTools.new(self)
	add_child(_levels)
	set_force_draw_over_forwarding_enabled()


func _exit_tree() -> void:
	_levels.queue_free()


func _forward_canvas_force_draw_over_viewport(canvas: Control) -> void:
	_levels.overlay.draw_2d(canvas, EditorInterface.get_editor_viewport_2d().global_canvas_transform)
