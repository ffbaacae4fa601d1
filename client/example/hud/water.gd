extends ColorRect
## Tints the view while the camera is under water.


func _ready() -> void:
	Waystone.zone_entered.connect(_on_zone_entered)


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	var eye := camera.global_position if camera else Vector3.INF
	if Waystone.level:
		visible = eye.y < Waystone.level.water_surface(eye.x, eye.y, eye.z)
	else:
		visible = Waystone.terrain != null and eye.y < Waystone.terrain.water


func _on_zone_entered(zone: String) -> void:
	color = Color(Color(Waystone.content["zones"][zone]["look"]["water"]), color.a)
