extends Node
## The example game: which screen is showing, and what leads from one to the next.

const CharacterScreen := preload("screens/character_screen.gd")
const Game := preload("game.gd")
const LoginScreen := preload("screens/login_screen.gd")
const Screen := preload("screens/screen.gd")
const WorldScreen := preload("screens/world_screen.gd")

## What is behind the screens.
@export var backdrop_scene: PackedScene
@export var login_scene: PackedScene
@export var worlds_scene: PackedScene
@export var characters_scene: PackedScene
@export var joining_scene: PackedScene

var _world := ""

@onready var game: Game = %Game
## The screen that is showing, or null in the world.
@onready var screen: Screen = %LoginScreen
@onready var _backdrop: Node = %Backdrop


func _ready() -> void:
	Settings.apply()
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(_on_disconnected)
	var login: LoginScreen = screen
	login.settings_wanted.connect(%SettingsWindow.show)
	_follow_login(login)
	if await Waystone.play_from_page() or await Waystone.play_from_editor():
		Settings.server = Waystone.portal.url
		_show_joining()
	elif Waystone.portal.token:
		_show_worlds()
	elif "--guest" in OS.get_cmdline_user_args():
		login.play_as_guest()


func _show_login() -> void:
	Waystone.portal.log_out()
	_show(login_scene.instantiate())
	_follow_login(screen)


func _follow_login(login: LoginScreen) -> void:
	login.logged_in.connect(_show_worlds)
	login.guest_entered.connect(_play_as_guest)
	login.pasted.connect(_join.bind(Waystone.join))


func _show_worlds() -> void:
	var worlds: WorldScreen = worlds_scene.instantiate()
	worlds.chosen.connect(_show_characters)
	worlds.back.connect(_show_login)
	_show(worlds)


func _show_characters(world: String) -> void:
	_world = world
	var characters: CharacterScreen = characters_scene.instantiate()
	characters.world = world
	characters.chosen.connect(_join.bind(Waystone.play))
	characters.back.connect(_show_worlds)
	_show(characters)


func _play_as_guest(character: Dictionary) -> void:
	_world = character["world"]
	_join(character["id"], Waystone.play)


func _join(as_whom: Variant, by: Callable) -> void:
	_show_joining()
	by.call(as_whom)


func _show_joining() -> void:
	_show(joining_scene.instantiate())
	screen.back.connect(Waystone.leave)


func _show(next: Screen) -> void:
	%SettingsWindow.hide()
	if screen:
		screen.queue_free()
	screen = next
	next.settings_wanted.connect(%SettingsWindow.show)
	%Screens.add_child(next)
	if not _backdrop:
		_backdrop = backdrop_scene.instantiate()
		add_child(_backdrop)


func _on_zone_entered(_zone: String) -> void:
	if screen:
		screen.queue_free()
		_backdrop.queue_free()
	screen = null
	_backdrop = null


func _on_disconnected(reason: String, message: String) -> void:
	if not Waystone.portal.token:
		_show_login()
	elif _world:
		_show_characters(_world)
	else:
		_show_worlds()
	if reason != "left":
		screen.complain(message)


# The screen is hidden meanwhile, or the focus could wander into it.
func _on_settings_toggled() -> void:
	if not is_node_ready():
		return
	game.is_covered = %SettingsWindow.visible
	%Screens.visible = not game.is_covered
	if screen and not game.is_covered:
		screen.focus_first()
