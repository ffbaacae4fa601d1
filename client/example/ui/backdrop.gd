extends Node3D
## The islet behind the menus. It needs no server, since there may be none yet.

const Scenery := preload("../scenery/scenery.gd")
const Terrain := preload("res://addons/waystone/terrain.gd")

const _TERRAIN := {"seed": 11, "size": 192, "height": 34, "water": 3, "trees": 0.6}
const _LOOK := {
	"sky": "#3a5f9e", "horizon": "#f4c9a0", "sun": "#ffdcae", "sun_height": 24.0, "fog": "#e9c6a8",
	"fog_density": 0.0016, "water": "#24688c", "sand": "#dcc795", "grass": "#66994a", "rock": "#857d76",
	"peak": "#e2e0dc", "leaves": "#3d7a3a", "trunk": "#654830", "tree": "round",
}
const _TURN_A_SECOND := 0.02

var _orbit := Node3D.new()


func _ready() -> void:
	var terrain := Terrain.new(_TERRAIN)
	add_child(Scenery.new({"islet": {"look": _LOOK}}, "islet", terrain))
	_orbit.position = Vector3(terrain.size / 2.0, 0.0, terrain.size / 2.0)
	add_child(_orbit)
	var camera := Camera3D.new()
	camera.fov = 50.0
	camera.position = Vector3(-45.0, 42.0, 165.0)
	camera.rotation_degrees.x = -7.0
	_orbit.add_child(camera)
	camera.make_current()


func _process(delta: float) -> void:
	_orbit.rotate_y(_TURN_A_SECOND * delta)
