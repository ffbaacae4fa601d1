@tool
extends Node2D
## Names a node in the 2D editor. It is not saved, and a game never has one.

const WaystoneSign2D := preload("res://addons/waystone/nodes/sign_2d.gd")

const _FONT_SIZE := 14
const _WIDTH := 400.0

var _describe: Callable
var _shown: Array = []


## Gives [param node] a sign, whose text and colour [param describe] returns.
static func attach(node: Node2D, describe: Callable) -> void:
	if not Engine.is_editor_hint():
		return
	var label := WaystoneSign2D.new()
	label._describe = describe
	label.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
	label.z_as_relative = false
	node.add_child(label, false, Node.INTERNAL_MODE_BACK)


func _process(_delta: float) -> void:
	if not _describe.is_valid():
		queue_free() # This was duplicated with its node, which has made its own.
		return
	# The text stays upright and keeps its size, however the view is zoomed.
	var parent: Node2D = get_parent()
	var upright := Transform2D(0.0, Vector2.ONE / get_viewport_transform().get_scale(), 0.0, parent.global_position)
	var shown: Array = _describe.call()
	if shown != _shown or not global_transform.is_equal_approx(upright):
		_shown = shown
		global_transform = upright
		queue_redraw()


func _draw() -> void:
	if _shown:
		var at := Vector2(-_WIDTH / 2.0, -_FONT_SIZE)
		var font := ThemeDB.fallback_font
		draw_string_outline(font, at, _shown[0], HORIZONTAL_ALIGNMENT_CENTER, _WIDTH, _FONT_SIZE, 4, Color.BLACK)
		draw_string(font, at, _shown[0], HORIZONTAL_ALIGNMENT_CENTER, _WIDTH, _FONT_SIZE, _shown[1])
