extends Node3D
## One zone as it is drawn: its level or its island, and its portals.
##
## This folder can be copied to any place in a game. It needs only the addon, and
## its type names have the addon's prefix so that they clash with none of the game's.

const WaystoneGate := preload("gate.gd")
const WaystoneLand := preload("land.gd")
const WaystoneLevelView := preload("level_view.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")

# The sea reaches well past where the fog hides it.
const _SEA_SIZE := 6000.0
const _SUN_BEARING := -50.0


## [param zones] is the content's, and [param id] one of its keys. With no
## [param terrain], the zone is the character's, and has a level.
func _init(zones: Dictionary, id: String, terrain: WaystoneTerrain) -> void:
	var look: Dictionary = zones[id]["look"]
	if terrain:
		_add_island(terrain, look)
	else:
		var view := WaystoneLevelView.new(zones[id]["level"], Waystone.level)
		add_child(view)
		if not view.has_scene:
			_add_sky(look)
	var portals: Variant = zones[id].get("portals")
	for portal: Dictionary in portals if portals else []:
		_add_gate(portal, Color(zones[portal["to"]]["look"]["water"]))


func _add_gate(portal: Dictionary, colour: Color) -> void:
	# In a level, it must fit under a ceiling.
	var radius: float = portal["radius"] if Waystone.level else maxf(portal["radius"], 1.5) + 0.4
	var gate := WaystoneGate.new(portal["name"], radius, colour)
	gate.position = Waystone.position_of(portal["at"])
	if portal["at"] is String:
		gate.rotation.y = Waystone.level.markers[portal["at"]].yaw
	add_child(gate)


func _add_island(terrain: WaystoneTerrain, look: Dictionary) -> void:
	var land := WaystoneLand.new(terrain, look)
	add_child(land)
	_add_sky(look)
	var sea := ShaderMaterial.new()
	sea.shader = preload("water.gdshader")
	sea.set_shader_parameter(&"water", Color(look["water"]))
	sea.set_shader_parameter(&"horizon", Color(look["horizon"]))
	_add_plane(terrain, terrain.water - 0.01, sea)
	_add_plane(terrain, -0.3, land.material)


func _add_sky(look: Dictionary) -> void:
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-look["sun_height"], _SUN_BEARING, 0.0)
	sun.light_color = Color(look["sun"])
	sun.light_energy = 0.3
	sun.shadow_enabled = true
	sun.shadow_bias = 0.12
	sun.shadow_normal_bias = 4.0
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	sun.directional_shadow_max_distance = 90.0
	sun.directional_shadow_split_1 = 0.25
	add_child(sun)

	var sky := ShaderMaterial.new()
	sky.shader = preload("sky.gdshader")
	sky.set_shader_parameter(&"zenith", Color(look["sky"]))
	for key: String in ["horizon", "fog", "sun"]:
		sky.set_shader_parameter(key, Color(look[key]))
	sky.set_shader_parameter(&"to_sun", sun.basis.z)

	var air := Environment.new()
	air.background_mode = Environment.BG_SKY
	air.sky = Sky.new()
	air.sky.sky_material = sky
	air.sky.radiance_size = Sky.RADIANCE_SIZE_32
	air.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	air.ambient_light_color = Color(look["horizon"]).lerp(Color.WHITE, 0.45)
	air.ambient_light_energy = 0.55
	air.fog_enabled = true
	air.fog_light_color = Color(look["fog"])
	air.fog_density = look["fog_density"]
	air.fog_sky_affect = 0.0
	var surroundings := WorldEnvironment.new()
	surroundings.environment = air
	add_child(surroundings)


func _add_plane(terrain: WaystoneTerrain, height: float, material: Material) -> void:
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * _SEA_SIZE
	plane.subdivide_width = 24
	plane.subdivide_depth = 24
	plane.material = material
	var node := MeshInstance3D.new()
	node.mesh = plane
	node.position = Vector3(terrain.size / 2.0, height, terrain.size / 2.0)
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(node)
