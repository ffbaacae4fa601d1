@tool
class_name WaystoneLevelSettings
extends Node
## Says how a scene is baked into a level. A scene without one gets these defaults.
##
## Only one that is a child of the scene's root counts.

## Where the Bake button writes the level, relative to the project's folder.
@export var level_file := ""
## Colliders on these layers are solid.
@export_flags_3d_physics var collision_layers := 0xffffffff

@export_group("Body")
## Paths are made for this body. Match it to the content's [code][movement][/code].
@export_range(0.1, 4.0, 0.01, "suffix:m") var body_radius := 0.4
@export_range(0.2, 8.0, 0.01, "suffix:m") var body_height := 1.8
@export_range(0.0, 4.0, 0.01, "suffix:m") var step_height := 0.5
@export_range(0.0, 85.0, 0.1, "degrees") var max_slope := 45.0

@export_group("2D")
## At 0, a metre is the shorter side of a tile, or 32 pixels in a scene with no tiles.
@export_range(0, 4096, 1, "suffix:px") var pixels_per_metre := 0
## Bodies stay in this rectangle. While it is empty, it is the one round the
## scene's tiles, colliders, sprites and markers.
@export var bounds := Rect2()

## What the editor has found wrong with the level file. The scene tree shows it.
var warning := "":
	set(value):
		warning = value
		update_configuration_warnings()


## Returns the settings of the scene with this [param root], or null.
static func find(root: Node) -> Node:
	for child: Node in root.get_children():
		var script: Script = child.get_script()
		if script and script.resource_path == "res://addons/waystone/nodes/level_settings.gd":
			return child
	return null


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([warning] if warning else [])
