extends ColorRect
## The settings, which is also the menu that Esc opens in the world.

const _TRANSPORTS := {
	Waystone.Transport.DTLS: "UDP, encrypted (DTLS)",
	Waystone.Transport.ENET: "UDP, unencrypted",
	Waystone.Transport.WEBSOCKET_TLS: "WebSocket, encrypted",
	Waystone.Transport.WEBSOCKET: "WebSocket, unencrypted",
	Waystone.Transport.PORTAL: "Through the portal",
}

## A label Action beside a button Key.
@export var key_scene: PackedScene

var _key_buttons := {} # by action
# The action whose new key is awaited.
var _rebinding := &""

@onready var _sliders := {"sensitivity": %Sensitivity, "volume": %Volume}
@onready var _switches := {"first_person": %FirstPerson, "correction": %Correction, "overlay": %Overlay}


func _ready() -> void:
	for key: String in _sliders:
		_sliders[key].value_changed.connect(func(value: float) -> void: Settings.change(key, value))
	for key: String in _switches:
		_switches[key].toggled.connect(func(is_on: bool) -> void: Settings.change(key, is_on))
	for transport: int in _TRANSPORTS:
		%Transport.add_item(_TRANSPORTS[transport], transport)
	%Quit.visible = not OS.has_feature("web")


func _input(event: InputEvent) -> void:
	if _rebinding and event.is_pressed() and (event is InputEventKey or event is InputEventJoypadButton):
		if event is InputEventKey and event.physical_keycode not in [KEY_ESCAPE, KEY_NONE]:
			Settings.rebind(_rebinding, event.physical_keycode)
		_await_key(&"")
		get_viewport().set_input_as_handled()


func _unhandled_input(event: InputEvent) -> void:
	if visible and (event.is_action_pressed(&"ui_cancel") or event.is_action_pressed(&"menu")):
		hide()
		get_viewport().set_input_as_handled()


func _on_visibility_changed() -> void:
	_rebinding = &""
	if not visible or not is_node_ready():
		return
	for key: String in _sliders:
		_sliders[key].set_value_no_signal(Settings.get(key))
	for key: String in _switches:
		_switches[key].set_pressed_no_signal(Settings.get(key))
	%Transport.select(%Transport.get_item_index(Settings.transport))
	%Leave.visible = Waystone.zone != ""
	for action: StringName in Settings.actions:
		if not _key_buttons.has(action):
			_add_key(action)
	_await_key(&"")
	%Close.grab_focus()


func _add_key(action: StringName) -> void:
	var row := key_scene.instantiate()
	row.get_node(^"Action").text = Settings.actions[action]
	_key_buttons[action] = row.get_node(^"Key")
	_key_buttons[action].pressed.connect(_await_key.bind(action))
	%Keys.add_child(row)


# Makes the next key pressed the one for the action. Esc cancels.
func _await_key(awaited: StringName) -> void:
	_rebinding = awaited
	for action: StringName in _key_buttons:
		_key_buttons[action].text = "Press a key" if action == awaited else OS.get_keycode_string(Settings.key_of(action))


func _on_transport_selected(index: int) -> void:
	Settings.change("transport", %Transport.get_item_id(index))


func _on_leave_pressed() -> void:
	Waystone.leave()


func _on_quit_pressed() -> void:
	get_tree().quit()
