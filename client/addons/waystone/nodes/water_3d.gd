@tool
class_name WaystoneWater3D
extends Area3D
## Water, in which a body floats. The top of each shape is a surface.
##
## Give it collision shapes, as any [Area3D].

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign3D := preload("res://addons/waystone/nodes/sign_3d.gd")


func _init() -> void:
	WaystoneSign3D.attach(self, 0.0, _describe)


func _describe() -> Array:
	return ["water", WaystoneColours.WATER]
