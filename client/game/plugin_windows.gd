extends HBoxContainer
## The menu of the plugins' windows. It loads every game/PLUGIN/window.tscn, so adding
## or deleting a folder adds or removes a window.

const BagWindow := preload("ui/bag_window.gd")
const Game := preload("res://example/game.gd")
const PluginWindow := preload("plugin_window.gd")
const Style := preload("res://example/ui/style.gd")

const _FOLDER := "res://game"
const _MARGIN := 16

var _game: Game
var _desk: Control
var _bag_window: BagWindow
var _windows := {} # by input action, which is the folder's name


func _init(game: Game, desk: Control, bag_window: BagWindow) -> void:
	name = "PluginWindows"
	_game = game
	_desk = desk
	_bag_window = bag_window
	mouse_filter = MOUSE_FILTER_IGNORE


func _ready() -> void:
	for plugin: String in DirAccess.get_directories_at(_FOLDER):
		var path := _FOLDER.path_join(plugin).path_join("window.tscn")
		if ResourceLoader.exists(path):
			_add(plugin, load(path).instantiate())
	set_anchors_and_offsets_preset(PRESET_BOTTOM_RIGHT, PRESET_MODE_MINSIZE, _MARGIN)
	grow_horizontal = GROW_DIRECTION_BEGIN
	grow_vertical = GROW_DIRECTION_BEGIN


func _process(_delta: float) -> void:
	for action: StringName in _windows: # the keys can be changed at any time
		get_node(NodePath(action)).text = "%s [%s]" % [_windows[action].caption, _game.key_name(action)]


func _unhandled_input(event: InputEvent) -> void:
	if _game.hud.visible and not _game.is_typing():
		for action: StringName in _windows:
			if event.is_action_pressed(action):
				_toggle(_windows[action])


func _add(action: StringName, window: PluginWindow) -> void:
	_windows[action] = window
	_game.add_action(action, window.caption, window.key)
	_desk.add_child(window)
	_desk.move_child(window, 0)

	var button := Style.button(self, window.caption, _toggle.bind(window))
	button.name = action
	button.focus_mode = FOCUS_NONE
	button.add_theme_font_size_override(&"font_size", 13)
	button.hide()
	window.availability_changed.connect(func() -> void: button.visible = window.is_available)
	window.attach(_game, _bag_window)


# There is room for one at a time.
func _toggle(window: PluginWindow) -> void:
	var is_wanted := window.is_available and not window.visible
	for other: PluginWindow in _windows.values():
		other.visible = is_wanted and other == window
