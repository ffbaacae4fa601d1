extends Node
## The example game: which screen is showing, and what leads from one to the next.

const Backdrop := preload("ui/backdrop.gd")
const CharacterScreen := preload("ui/character_screen.gd")
const Game := preload("game.gd")
const JoiningScreen := preload("ui/joining_screen.gd")
const LoginScreen := preload("ui/login_screen.gd")
const Screen := preload("ui/screen.gd")
const Settings := preload("settings.gd")
const SettingsWindow := preload("ui/settings_window.gd")
const Style := preload("ui/style.gd")
const WorldScreen := preload("ui/world_screen.gd")

var settings := Settings.new()
var game := Game.new(settings)
## The menu that is showing, or null in the world.
var screen: Screen

var _menus := Control.new()
var _backdrop: Backdrop
var _settings_window := SettingsWindow.new(settings)
var _world := ""


func _ready() -> void:
	name = "App"
	add_child(game)
	_menus.set_anchors_preset(Control.PRESET_FULL_RECT)
	_menus.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_menus.theme = Style.theme()
	_menus.add_child(_settings_window)
	add_child(_menus)
	game.free_mouse(_settings_window)
	game.menu_wanted.connect(_settings_window.show)
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(_on_disconnected)
	_show_login()
	if "--guest" in OS.get_cmdline_user_args():
		(screen as LoginScreen).play_as_guest()


func _show_login() -> void:
	Waystone.portal.log_out()
	var login := LoginScreen.new(settings)
	login.logged_in.connect(_show_worlds)
	login.guest_entered.connect(_play_as_guest)
	login.pasted.connect(_join.bind(Waystone.join))
	_show(login)


func _show_worlds() -> void:
	var worlds := WorldScreen.new()
	worlds.chosen.connect(_show_characters)
	worlds.back.connect(_show_login)
	_show(worlds)


func _show_characters(world: String) -> void:
	_world = world
	var characters := CharacterScreen.new(world)
	characters.chosen.connect(_join.bind(Waystone.play))
	characters.back.connect(_show_worlds)
	_show(characters)


func _play_as_guest(character: Dictionary) -> void:
	_world = character["world"]
	_join(character["id"], Waystone.play)


func _join(as_whom: Variant, by: Callable) -> void:
	var joining := JoiningScreen.new()
	joining.back.connect(Waystone.leave)
	_show(joining)
	by.call(as_whom)


func _show(next: Screen) -> void:
	if screen:
		screen.queue_free()
	screen = next
	if next:
		next.settings_wanted.connect(_settings_window.show)
		_menus.add_child(next)
		_menus.move_child(next, 0)
	if next and not _backdrop:
		_backdrop = Backdrop.new()
		add_child(_backdrop)
	elif not next and _backdrop:
		_backdrop.queue_free()
		_backdrop = null


func _on_zone_entered(_zone: String) -> void:
	_show(null)


func _on_disconnected(reason: String, message: String) -> void:
	if Waystone.portal.token:
		_show_characters(_world)
	else:
		_show_login()
	if reason != "left":
		screen.complain(message)
