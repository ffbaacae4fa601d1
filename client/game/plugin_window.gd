extends "ui/panel.gd"
## The base of a plugin's window, which is the scene game/PLUGIN/window.tscn.
##
## The scene's children go under a title and a Close button. The window gets a key
## and a button in the menu once it sets [member is_available].

signal availability_changed

const BagWindow := preload("ui/bag_window.gd")
const Game := preload("res://example/game.gd")

## Its name in the title, the menu and the settings.
@export var caption := ""
## Opens and closes it, until the player chooses another key.
@export var key := KEY_NONE

var game: Game
## For a window that takes items from the bag: see its set_deal().
var bag_window: BagWindow
## Set it when the server first calls the plugin's group. A server without the
## plugin never does, so the window stays out of sight and sends nothing.
var is_available := false:
	set(value):
		if is_available != value:
			is_available = value
			availability_changed.emit()


## Runs once, before the first join. Add the RPC group here, and connect to it.
func _setup() -> void:
	pass


## Runs when the player leaves the world. Forget what was the character's.
func _forget() -> void:
	pass


## Called once the window is in the tree.
func attach(to_game: Game, bag: BagWindow) -> void:
	game = to_game
	bag_window = bag
	title.text = caption
	for child: Node in get_children():
		if child is Control and child != body:
			child.reparent(body, false)
	game.free_mouse(self)
	Waystone.disconnected.connect(_on_disconnected.unbind(2))
	_setup()


## The name that players know a zone by.
static func zone_name(zone: String) -> String:
	return Waystone.content.get("zones", {}).get(zone, {}).get("name", zone)


func _on_disconnected() -> void:
	is_available = false
	_forget()
