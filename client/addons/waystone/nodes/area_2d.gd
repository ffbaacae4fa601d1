@tool
class_name WaystoneArea2D
extends Area2D
## A trigger area. The server tells plugins and Lua who enters and leaves it.
##
## Give it collision shapes, as any [Area2D]. Areas with one name are one area.

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign2D := preload("res://addons/waystone/nodes/sign_2d.gd")

## The name by which content and plugins know it. While empty, it is the node's name.
@export var id := ""


func _init() -> void:
	WaystoneSign2D.attach(self, _describe)


func _describe() -> Array:
	return ["%s (area)" % (id if id else String(name)), WaystoneColours.AREA]
