extends Node
## Keeps the level's doors, and the door nodes of the game's scenes, as the server
## has them.

signal toggled(door: String, open: bool)

const WaystoneDoorNode2D := preload("res://addons/waystone/nodes/door_2d.gd")
const WaystoneDoorNode3D := preload("res://addons/waystone/nodes/door_3d.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")

const _GROUP := &"waystone_doors"

var _level: WaystoneLevel


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


## Follows the doors of another level, or of none.
func enter(level: WaystoneLevel) -> void:
	_level = level
	_update_nodes()


## Takes the argument of the doors RPC.
func apply(open: PackedByteArray) -> void:
	var level := _level
	if not level:
		return
	var were_open := level.doors.keys().filter(level.is_door_open)
	level.open_doors = open
	_update_nodes()
	for door: String in level.doors:
		if level.is_door_open(door) != were_open.has(door):
			toggled.emit(door, level.is_door_open(door))


# This comes before the node's _ready, so a scene starts with its doors right.
func _on_node_added(node: Node) -> void:
	if node is WaystoneDoorNode3D or node is WaystoneDoorNode2D:
		node.add_to_group(_GROUP)
		_update(node)


func _update_nodes() -> void:
	if is_inside_tree():
		for node: Node in get_tree().get_nodes_in_group(_GROUP):
			_update(node)


func _update(node: Node) -> void:
	var door: String = node.id if node.id else String(node.name)
	if _level and _level.doors.has(door):
		node.open = _level.is_door_open(door)
