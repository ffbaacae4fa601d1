@tool
extends MeshInstance3D
## Names a node in the 3D editor, and may draw lines for it. It is not saved, and
## a game never has one.

const WaystoneSign3D := preload("res://addons/waystone/nodes/sign_3d.gd")

var _describe: Callable
var _label: Label3D


## Gives [param node] a sign, whose text and colour [param describe] returns.
## Outside the editor it returns null.
static func attach(node: Node3D, height: float, describe: Callable) -> MeshInstance3D:
	if not Engine.is_editor_hint():
		return null
	var label := Label3D.new()
	label.position.y = height
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.no_depth_test = true
	label.fixed_size = true
	label.pixel_size = 0.0009
	label.outline_size = 10
	label.visibility_range_end = 100.0
	label.render_priority = 2
	label.outline_render_priority = 1
	var shown := WaystoneSign3D.new()
	shown._describe = describe
	shown._label = label
	shown.add_child(label)
	node.add_child(shown, false, Node.INTERNAL_MODE_BACK)
	return shown


func _process(_delta: float) -> void:
	if not _describe.is_valid():
		queue_free() # This was duplicated with its node, which has made its own.
		return
	var shown: Array = _describe.call()
	_label.text = shown[0]
	_label.modulate = shown[1]
