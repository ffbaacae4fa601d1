@tool
class_name WaystoneMarker2D
extends Marker2D
## A named point of a level: a spawn point, a place, a portal, a monster spawn or an NPC.
##
## Content refers to it by name, and says the rest: where a portal leads, or which
## monster lives here. It faces along its X, as its arrow shows.

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign2D := preload("res://addons/waystone/nodes/sign_2d.gd")

@export_enum("spawn", "place", "portal", "monster", "npc") var kind := "place":
	set(value):
		kind = value
		queue_redraw()
## The name by which content and plugins know it. While empty, it is the node's name.
@export var id := ""
## How far a portal reaches, or how widely players and monsters are spread.
@export_range(0.0, 1000.0, 1.0, "or_greater", "suffix:px") var radius := 16.0:
	set(value):
		radius = value
		queue_redraw()


func _init() -> void:
	WaystoneSign2D.attach(self, _describe)


func _draw() -> void:
	if Engine.is_editor_hint():
		var tip := Vector2.RIGHT * maxf(radius, 8.0)
		draw_circle(Vector2.ZERO, radius, Color(_colour(), 0.2))
		draw_arc(Vector2.ZERO, radius, 0.0, TAU, 48, _colour())
		draw_multiline([Vector2.ZERO, tip, tip, tip + Vector2(-4.0, 3.0), tip, tip + Vector2(-4.0, -3.0)], _colour())


func _describe() -> Array:
	return ["%s (%s)" % [id if id else String(name), kind], _colour()]


func _colour() -> Color:
	return WaystoneColours.MARKERS.get(kind, Color.WHITE)
