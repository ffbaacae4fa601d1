@tool
class_name WaystoneWater2D
extends Area2D
## Water. It stops nobody, but the server knows where it is.
##
## Give it collision shapes, as any [Area2D].

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign2D := preload("res://addons/waystone/nodes/sign_2d.gd")


func _init() -> void:
	WaystoneSign2D.attach(self, _describe)


func _describe() -> Array:
	return ["water", WaystoneColours.WATER]
