extends Node3D
## The world: scenery, players, the camera, the HUD and the controls.
##
## Each plugin's folder adds its scenes to it, as parts.gd says. They reach it with
## [method of].

## The player has asked for the settings.
signal menu_wanted

const Chat := preload("hud/chat.gd")
const Game := preload("game.gd")
const Hud := preload("hud/hud.gd")
const Parts := preload("parts.gd")
const Player := preload("player/player.gd")
const PlayerCamera := preload("camera/camera.gd")
const Scenery := preload("scenery/scenery.gd")

## The input actions that the settings offer to rebind, and their names there.
@export var actions := {
	&"forward": "Forward", &"back": "Back", &"left": "Left", &"right": "Right",
	&"jump": "Jump", &"sprint": "Sprint", &"dash": "Dash", &"dive": "Dive",
	&"interact": "Talk, pick up or trade", &"camera": "Camera", &"chat": "Chat",
	&"overlay": "Network overlay", &"correction": "Correction",
}

## The scene of the player's own character, or null.
var own: Player:
	get:
		return %Players.node_of(Waystone.own)
## Whether the settings are open.
var is_covered := false
## What the plugins add to each player's scene.
var player_parts := Parts.find("player_part.tscn")

var _scenery: Scenery
var _drawn_ground: RefCounted

@onready var camera: PlayerCamera = %Camera
@onready var hud: Hud = %Hud
@onready var chat: Chat = hud.chat


## The game that [param node] is a part of.
static func of(node: Node) -> Game:
	while node and node is not Game:
		node = node.get_parent()
	return node


func _ready() -> void:
	for action: StringName in actions:
		Settings.list_action(action, actions[action])
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(_on_disconnected)
	for scene: PackedScene in Parts.find("world.tscn"):
		add_child(scene.instantiate())
	hud.add_parts()
	hide()


func _process(_delta: float) -> void:
	if is_looking() != camera.follows_input:
		camera.follows_input = is_looking()
		hud.crosshair.visible = camera.follows_input
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if camera.follows_input else Input.MOUSE_MODE_VISIBLE
	var player := Waystone.player
	var steering := is_steering()
	player.direction = Input.get_vector(&"left", &"right", &"forward", &"back") if steering else Vector2.ZERO
	player.sprint = steering and Input.is_action_pressed(&"sprint")
	player.jump = steering and Input.is_action_pressed(&"jump")
	player.dash = steering and Input.is_action_pressed(&"dash")
	player.rise = -1.0 if steering and Input.is_action_pressed(&"dive") else 0.0


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"menu"):
		menu_wanted.emit()
	elif not is_steering():
		return
	elif event is InputEventMouseButton and is_looking():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED # a browser gives the mouse back only on a click
	elif event.is_action_pressed(&"chat"):
		chat.open()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"camera"):
		Settings.change("first_person", not Settings.first_person)
	elif event.is_action_pressed(&"overlay"):
		Settings.change("overlay", not Settings.overlay)
	elif event.is_action_pressed(&"correction"):
		Settings.change("correction", not Settings.correction)


## Whether the keys move the character: it is in the world, and no control has the focus.
func is_steering() -> bool:
	return hud.visible and not is_covered and get_viewport().gui_get_focus_owner() == null


## Whether the mouse turns the view, since no window is open either.
func is_looking() -> bool:
	return is_steering() and hud.desk.open_windows().is_empty()


## Whether the character, being on its feet too, can attack or use something.
func can_act() -> bool:
	return is_looking() and own != null and not own.fallen


## Adds a use for the interact key. [param offer] takes an entity in reach, and returns
## what could be done with it, such as "Talk to Maren", or "". [param use] does that.
func add_interaction(offer: Callable, use: Callable) -> void:
	hud.prompt.add(offer, use)


func _on_zone_entered(zone: String) -> void:
	hud.show()
	show()
	camera.make_current()
	var ground := Waystone.level as RefCounted if Waystone.level else Waystone.terrain
	if ground == _drawn_ground:
		return
	_drop_scenery()
	_drawn_ground = ground
	var zones: Dictionary = Waystone.content["zones"]
	_scenery = Scenery.new(zones, zone, Waystone.terrain)
	add_child(_scenery)
	hud.announce(zones[zone]["name"])
	# Until the first snapshot says where the character is.
	var spawn := Waystone.position_of(zones[zone].get("spawn"))
	if spawn.is_finite():
		camera.wait_at(spawn)


func _on_disconnected(_reason: String, _message: String) -> void:
	hud.hide()
	hide()
	_drop_scenery()


func _drop_scenery() -> void:
	if _scenery:
		_scenery.free() # at once, or a level that was just rebaked would load with its old meshes
	_scenery = null
	_drawn_ground = null
