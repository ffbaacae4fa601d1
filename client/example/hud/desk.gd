extends HBoxContainer
## Holds the windows, opens and closes them, and decides which has the focus.

const Game := preload("../game.gd")
const GameWindow := preload("../ui/game_window.gd")

## A window's button in the menu.
@export var button_scene: PackedScene

var _keyed := {} # windows by input action

@onready var _game := Game.of(self)


func _process(_delta: float) -> void:
	if _game.is_steering():
		for window: GameWindow in open_windows():
			if window.takes_focus or Settings.uses_gamepad:
				window.focus_first()
				return


# A button that kept the focus after a click would keep the keys from the character.
func _input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_released():
		var focused := get_viewport().gui_get_focus_owner()
		if focused is BaseButton and is_ancestor_of(focused):
			focused.release_focus.call_deferred()


func _unhandled_input(event: InputEvent) -> void:
	var focused := get_viewport().gui_get_focus_owner()
	if not is_visible_in_tree() or _game.is_covered:
		return
	if event.is_action_pressed(&"ui_cancel") and open_windows():
		for window: GameWindow in open_windows():
			window.hide()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"next_window"):
		_open_next()
	elif focused is not LineEdit and focused is not TextEdit:
		for action: StringName in _keyed:
			if event.is_action_pressed(action):
				_toggle(_keyed[action])


## Adds a window. If it has a key, it also gets an input action with its name in
## snake_case, and a button in [param menu].
func add_window(window: GameWindow, menu: Node) -> void:
	if window.size_flags_vertical == SIZE_FILL:
		window.size_flags_vertical = SIZE_SHRINK_CENTER
	add_child(window)
	move_child(window, -1 if window.stays_beside else 0)
	window.visibility_changed.connect(_on_visibility_changed.bind(window))
	if window.key != KEY_NONE:
		_list(window, menu)
	window.attach()


func open_windows() -> Array[Node]:
	return get_children().filter(func(window: GameWindow) -> bool: return window.visible)


func _list(window: GameWindow, menu: Node) -> void:
	var action := StringName(window.name.to_snake_case())
	_keyed[action] = window
	if not InputMap.has_action(action):
		InputMap.add_action(action)
	Settings.set_key(action, window.key)
	Settings.list_action(action, window.caption)

	var button: Button = button_scene.instantiate()
	button.pressed.connect(_toggle.bind(window))
	menu.add_child(button)
	var describe := func() -> void:
		button.text = "%s [%s]" % [window.caption, Settings.key_name(&"next_window" if Settings.uses_gamepad else action)]
		button.visible = window.is_available
	window.listing_changed.connect(describe)
	Settings.changed.connect(describe)
	describe.call()


# There is room for one window, and the bag beside it.
func _on_visibility_changed(window: GameWindow) -> void:
	if window.visible and not window.stays_beside:
		for other: GameWindow in _keyed.values():
			if other != window and not other.stays_beside:
				other.hide()


# A key does not replace a trade or a conversation, since closing one ends it.
func _is_busy() -> bool:
	return open_windows().any(func(window: GameWindow) -> bool: return window.key == KEY_NONE)


func _toggle(window: GameWindow) -> void:
	window.visible = not window.visible and window.is_available and (window.stays_beside or not _is_busy())


# One button of a gamepad leads through all the windows, and then back to the world.
func _open_next() -> void:
	if _is_busy():
		return
	var available := _keyed.values().filter(func(window: GameWindow) -> bool: return window.is_available)
	var open := open_windows()
	var next := available.find(open[0]) + 1 if open else 0
	for window: GameWindow in open:
		window.hide()
	if next < available.size():
		available[next].show()
