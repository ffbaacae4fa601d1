extends "ui/panel.gd"
## The base of a plugin's window, which is the scene game/PLUGIN/window.tscn.
##
## The scene's children go under a title and a Close button. The window gets a key
## and a button in the menu once it sets [member is_available].

signal availability_changed

const BagWindow := preload("ui/bag_window.gd")
const Game := preload("res://example/game.gd")

const _MAX_LIST_HEIGHT := 340.0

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


## Adds a row for a player to a list: a name over a note. Both are shown as plain text.
static func add_row(list: Node, text: String, note: String) -> HBoxContainer:
	var row := Style.row(list)
	var lines := VBoxContainer.new()
	lines.size_flags_horizontal = SIZE_EXPAND_FILL
	lines.add_theme_constant_override(&"separation", -2)
	row.add_child(lines)
	for label: Label in [Style.label(lines, text), Style.label(lines, note, 13, Style.MUTED)]:
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return row


## Adds a small button to such a row.
static func add_choice(row: Node, text: String, on_pressed: Callable) -> void:
	var button := Style.button(row, text, on_pressed)
	button.size_flags_horizontal = SIZE_FILL
	button.size_flags_vertical = SIZE_SHRINK_CENTER
	button.focus_mode = FOCUS_NONE
	button.add_theme_font_size_override(&"font_size", 14)


## Has Enter in [param field], or [param button], pass on its text and empty it.
static func send_on_submit(field: LineEdit, button: Button, send: Callable) -> void:
	var submit := func() -> void:
		if field.text.strip_edges():
			send.call(field.text.strip_edges())
		field.clear()
		field.release_focus()
	field.text_submitted.connect(submit.unbind(1))
	button.pressed.connect(submit)


## Keeps [param scroll] as tall as its list, until that would not fit on the screen.
static func fit_scroll(scroll: ScrollContainer, list: Control) -> void:
	var fit := func() -> void: scroll.custom_minimum_size.y = minf(list.get_combined_minimum_size().y, _MAX_LIST_HEIGHT)
	list.minimum_size_changed.connect(fit)
	list.visibility_changed.connect(fit, CONNECT_DEFERRED)


func _on_disconnected() -> void:
	is_available = false
	_forget()
