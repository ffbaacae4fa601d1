extends PanelContainer
## The base of the windows in the world. The scene's children go under a title and a
## Close button, and the window starts hidden.

## The player has closed it, with the button or with Esc.
signal closed
## Its caption or [member is_available] has changed.
signal listing_changed

const Game := preload("../game.gd")

const _FRAME := preload("window_frame.tscn")

## Its name in the title, the menu and the settings.
@export var caption := "":
	set(value):
		caption = value
		listing_changed.emit()
## Opens and closes it, until the player chooses another key. A window with no key has
## no button in the menu either: its script shows it.
@export var key := KEY_NONE
## Stays open beside another window, as the bag does.
@export var stays_beside := false
## Takes the keys while it is open. With a gamepad, every window does.
@export var takes_focus := false

var game: Game
var title: Label
## Set it when the server first calls the plugin's group. A server without the
## plugin never does, so the window stays out of sight and sends nothing.
var is_available := false:
	set(value):
		is_available = value
		listing_changed.emit()

var _frame: Control
var _is_dismissed := false


## Runs once, before the first join. Add the RPC group here, and connect to it.
func _setup() -> void:
	pass


## Runs when the player leaves the world. Forget what was the character's.
func _forget() -> void:
	pass


## Called once the window is in the tree.
func attach() -> void:
	hide()
	game = Game.of(self)
	var contents := get_children().filter(func(child: Node) -> bool: return child is Control)
	_frame = _FRAME.instantiate()
	add_child(_frame)
	for child: Control in contents:
		child.reparent(_frame.get_node(^"Content"), false)
	title = _frame.get_node(^"Bar/Title")
	title.text = caption
	_frame.get_node(^"Bar/Close").pressed.connect(hide)
	hidden.connect(_on_hidden)
	Waystone.disconnected.connect(_on_disconnected.unbind(2))
	_setup()


## Hides the window without saying that the player closed it.
func dismiss() -> void:
	_is_dismissed = true
	hide()
	_is_dismissed = false


## Gives the focus to its first control, or else to Close.
func focus_first() -> void:
	for control: Control in _frame.get_node(^"Content").find_children("*", "Control", true, false):
		if control.focus_mode == FOCUS_ALL and control.is_visible_in_tree():
			control.grab_focus()
			return
	_frame.get_node(^"Bar/Close").grab_focus()


func _on_hidden() -> void:
	if not visible and not _is_dismissed:
		closed.emit()


func _on_disconnected() -> void:
	dismiss()
	is_available = false
	_forget()
