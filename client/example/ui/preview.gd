extends SubViewportContainer
## A character on a turning plinth. Dragging turns it by hand.

const Plate := preload("../scenery/name_plate.gd")

var figure: Node3D = preload("../figure.tscn").instantiate()

var _plate := Plate.new("", 1.95)


func _init() -> void:
	stretch = true
	size_flags_horizontal = SIZE_EXPAND_FILL
	var stage := SubViewport.new()
	stage.own_world_3d = true
	stage.transparent_bg = true
	stage.msaa_3d = Viewport.MSAA_4X
	add_child(stage)

	var camera := Camera3D.new()
	camera.fov = 32.0
	camera.position = Vector3(0.0, 1.5, 5.4)
	camera.rotation_degrees.x = -5.5
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color("cfd8ea")
	camera.environment.ambient_light_energy = 0.5
	var light := DirectionalLight3D.new()
	light.rotation_degrees = Vector3(-30.0, -35.0, 0.0)
	light.light_color = Color("ffe9c8")

	var disc := CylinderMesh.new()
	disc.top_radius = 0.65
	disc.bottom_radius = 0.75
	disc.height = 0.16
	disc.radial_segments = 10
	disc.material = StandardMaterial3D.new()
	disc.material.albedo_color = Color("76787e")
	var plinth := MeshInstance3D.new()
	plinth.mesh = disc
	plinth.position.y = -disc.height / 2.0
	figure.add_child(plinth)
	figure.rotation.y = PI - 0.5
	_plate.pixel_size = 0.0008
	for node: Node in [camera, light, figure, _plate]:
		stage.add_child(node)


func _process(delta: float) -> void:
	figure.rotate_y(0.3 * delta)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		figure.rotate_y(event.relative.x * 0.01)


func display(character_name: String, look: int) -> void:
	_plate.text = character_name
	figure.look = look
