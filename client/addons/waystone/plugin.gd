@tool
extends EditorPlugin
## Adds the autoload, the dock, and the tools that bake a scene into a level.

const WaystoneDock := preload("res://addons/waystone/editor/dock.gd")
const WaystoneEditorGuest := preload("res://addons/waystone/editor_guest.gd")
const WaystoneLevelTools := preload("res://addons/waystone/editor/level_tools.gd")
const WaystoneServer := preload("res://addons/waystone/editor/server.gd")
const WaystoneServerSettings := preload("res://addons/waystone/editor/server_settings.gd")

var _levels: WaystoneLevelTools
var _server: WaystoneServer
var _dock: WaystoneDock


func _enable_plugin() -> void:
	add_autoload_singleton("Waystone", "res://addons/waystone/waystone.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Waystone")


func _enter_tree() -> void:
	WaystoneServerSettings.declare()
	_levels = WaystoneLevelTools.new(self)
	add_child(_levels)
	set_force_draw_over_forwarding_enabled()
	_server = WaystoneServer.new()
	add_child(_server)
	_dock = preload("res://addons/waystone/editor/dock.tscn").instantiate()
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)
	_dock.setup(_server, _levels)


func _exit_tree() -> void:
	OS.unset_environment(WaystoneEditorGuest.VARIABLE)
	remove_control_from_docks(_dock)
	for node: Node in [_dock, _server, _levels]:
		node.queue_free()


func _forward_canvas_force_draw_over_viewport(canvas: Control) -> void:
	_levels.overlay.draw_2d(canvas, EditorInterface.get_editor_viewport_2d().global_canvas_transform)
