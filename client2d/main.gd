extends Node2D
## The 2D starter: shows the zone's scene, and steers the player. The node Spawner shows
## those in it.

# Of the level that is showing.
var _checksum := ""

@onready var _scene: Node2D = $World/Meadow
@onready var _camera: Camera2D = $Camera
@onready var _login: Control = $UI/Login
@onready var _chat: Control = $UI/Chat


func _ready() -> void:
	Waystone.content_folder = "res://content"
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(_on_disconnected)


func _process(_delta: float) -> void:
	var player := Waystone.player
	var is_typing := get_viewport().gui_get_focus_owner() is LineEdit
	player.direction_2d = Vector2.ZERO if is_typing else Input.get_vector(&"left", &"right", &"up", &"down")
	player.facing_2d = player.direction_2d
	player.sprint = Input.is_action_pressed(&"sprint")
	if Waystone.own:
		_camera.position = player.position_2d


# The scene of "levels/meadow.level" is res://levels/meadow.tscn.
func _on_zone_entered(zone: String) -> void:
	var path := "res://%s.tscn" % str(Waystone.content["zones"][zone].get("level")).get_basename()
	if not Waystone.level or not ResourceLoader.exists(path):
		Waystone.leave()
		_login.complain("This game has no scene for the zone %s. Start the server with this project's content." % zone)
		return
	if Waystone.level.checksum != _checksum:
		_checksum = Waystone.level.checksum
		_scene.free() # at once, or a level that was just rebaked would load with its old tiles
		_scene = load(path).instantiate()
		$World.add_child(_scene)
	var bounds := Waystone.level.bounds
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		var metres: float = [bounds[0], bounds[2], bounds[3], bounds[5]][side]
		_camera.set_limit(side, roundi(metres * Waystone.level.pixels_per_metre))
	_login.hide()
	_chat.show()


func _on_disconnected(_reason: String, message: String) -> void:
	_chat.hide()
	_login.show()
	_login.complain(message)
