@tool
class_name WaystoneDoor3D
extends Node3D
## A door that the server opens and closes.
##
## The colliders under this node are solid only while it is closed. Place them as
## they are when it is closed.

## Emitted when [member open] changes, for the game to show it.
signal toggled(open: bool)

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign3D := preload("res://addons/waystone/nodes/sign_3d.gd")

## The name by which content and plugins know it. While empty, it is the node's name.
@export var id := ""
## In the editor, how the door starts.
@export var open := false:
	set(value):
		if open != value:
			open = value
			toggled.emit(open)


func _init() -> void:
	WaystoneSign3D.attach(self, 1.0, _describe)


func _describe() -> Array:
	return ["%s (door)" % (id if id else String(name)), WaystoneColours.DOOR]
