@tool
class_name WaystoneMarker3D
extends Marker3D
## A named point of a level: a spawn point, a place, a portal, a monster spawn or an NPC.
##
## Content refers to it by name, and says the rest: where a portal leads, or which
## monster lives here. It faces along its -Z, as its arrow shows.

const WaystoneColours := preload("res://addons/waystone/nodes/colours.gd")
const WaystoneSign3D := preload("res://addons/waystone/nodes/sign_3d.gd")

@export_enum("spawn", "place", "portal", "monster", "npc") var kind := "place":
	set(value):
		kind = value
		_redraw()
## The name by which content and plugins know it. While empty, it is the node's name.
@export var id := ""
## How far a portal reaches, or how widely players and monsters are spread.
@export_range(0.0, 50.0, 0.1, "or_greater", "suffix:m") var radius := 1.0:
	set(value):
		radius = value
		_redraw()

var _sign: MeshInstance3D


func _init() -> void:
	_sign = WaystoneSign3D.attach(self, 2.0, _describe)
	_redraw()


# A ring of the radius, a pole as tall as a body, and an arrow.
func _redraw() -> void:
	if not _sign:
		return
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = _colour()
	var mesh := ImmediateMesh.new()
	mesh.surface_begin(Mesh.PRIMITIVE_LINES, material)
	var lift := Vector3.UP * 0.05
	for i: int in 48:
		for end: int in 2:
			mesh.surface_add_vertex(lift + Vector3.FORWARD.rotated(Vector3.UP, TAU * (i + end) / 48.0) * radius)
	var tip := lift + Vector3.FORWARD
	for point: Vector3 in [lift, Vector3.UP * 1.8, lift, tip, tip, tip + Vector3(0.2, 0.0, 0.3), tip, tip + Vector3(-0.2, 0.0, 0.3)]:
		mesh.surface_add_vertex(point)
	mesh.surface_end()
	_sign.mesh = mesh


func _describe() -> Array:
	return ["%s (%s)" % [id if id else String(name), kind], _colour()]


func _colour() -> Color:
	return WaystoneColours.MARKERS.get(kind, Color.WHITE)
