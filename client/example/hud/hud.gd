extends Control
## What lies over the world. Its containers TopLeft, Top, TopRight, Centre, Bottom,
## BottomRight and Screen are the regions that plugins' scenes go in.

const Chat := preload("chat.gd")
const Desk := preload("desk.gd")
const Parts := preload("../parts.gd")
const Prompt := preload("prompt.gd")

## How long a title stays before it fades.
@export_range(0.5, 10.0, 0.1, "suffix:s") var title_time := 3.0

var _fade: Tween

@onready var chat: Chat = %Chat
@onready var crosshair: Control = %Crosshair
@onready var desk: Desk = %Desk
@onready var prompt: Prompt = %Prompt
## Says why the game has paused, while the client finds its way back.
@onready var notice: Control = %Notice


func _ready() -> void:
	Waystone.interrupted.connect(_on_interrupted)
	Waystone.queued.connect(func(place: int) -> void: _on_interrupted("queued", "You are number %d in the queue." % place))
	Waystone.resumed.connect(notice.hide)
	Waystone.zone_loading.connect(_on_zone_loading)
	Waystone.zone_entered.connect(notice.hide.unbind(1))


## Adds the plugins' windows and HUD scenes.
func add_parts() -> void:
	for scene: PackedScene in Parts.find("window.tscn") + Parts.find("*_window.tscn"):
		desk.add_window(scene.instantiate(), %Menu)
	for scene: PackedScene in Parts.find("hud_*.tscn"):
		var region := get_node_or_null("%" + scene.resource_path.get_file().get_basename().trim_prefix("hud_").to_pascal_case())
		if region:
			_add_in_order(region, scene.instantiate())
		else:
			push_error("%s is not named for a region of the HUD." % scene.resource_path)


## Shows a title for a moment.
func announce(title: String) -> void:
	%Title.text = title
	%Title.modulate.a = 1.0
	Sounds.play(&"chime")
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(%Title, ^"modulate:a", 0.0, 1.0).set_delay(title_time)


static func _add_in_order(region: Node, part: Node) -> void:
	var order: int = part.get_meta(&"order", 0)
	var before := region.get_children().filter(func(other: Node) -> bool: return other.get_meta(&"order", 0) <= order)
	region.add_child(part)
	region.move_child(part, before.size())


func _on_zone_loading(zone: String) -> void:
	%NoticeText.text = "Loading %s…" % Waystone.content["zones"][zone]["name"]
	notice.show()


func _on_interrupted(_reason: String, message: String) -> void:
	%NoticeText.text = message + "\nReconnecting…"
	notice.show()
