extends Node3D
## A dot on the minimap, while this node is visible.

@export var colour := Color.WHITE
@export_range(1.0, 12.0, 0.5, "suffix:px") var radius := 3.0
## Stays at the map's edge while it is beyond that.
@export var stays_on_map := false
## Written on the dot, such as "!". Such a marker is drawn over the others.
@export var symbol := ""
