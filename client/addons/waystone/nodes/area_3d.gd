@tool
class_name WaystoneArea3D
extends Area3D
## A trigger area. The server tells plugins and Lua who enters and leaves it.
##
## Give it collision shapes, as any [Area3D]. Areas with one name are one area.

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign3D := preload("res://addons/waystone/nodes/sign_3d.gd")

## The name by which content and plugins know it. While empty, it is the node's name.
@export var id := ""


func _init() -> void:
	WaystoneSign3D.attach(self, 0.0, _describe)


func _describe() -> Array:
	return ["%s (area)" % (id if id else String(name)), WaystoneColours.AREA]
