extends ColorRect
## The settings, which is also the menu that Esc opens in the world.

const Settings := preload("../settings.gd")
const Style := preload("style.gd")

const _TRANSPORTS := {
	Waystone.Transport.DTLS: "UDP, encrypted (DTLS)",
	Waystone.Transport.ENET: "UDP, unencrypted",
	Waystone.Transport.WEBSOCKET_TLS: "WebSocket, encrypted",
	Waystone.Transport.WEBSOCKET: "WebSocket, unencrypted",
}

var _settings: Settings
var _card: Control
var _keys: GridContainer
# The action whose new key is awaited.
var _rebinding := &""


func _init(settings: Settings) -> void:
	_settings = settings
	color = Color(0.0, 0.0, 0.0, 0.45)
	set_anchors_preset(PRESET_FULL_RECT)
	hide()
	visibility_changed.connect(_rebuild)


func _input(event: InputEvent) -> void:
	if _rebinding and event is InputEventKey and event.pressed:
		if event.physical_keycode not in [KEY_ESCAPE, KEY_NONE]:
			_settings.rebind(_rebinding, event.physical_keycode)
		_list_keys(&"")
		get_viewport().set_input_as_handled()


## Makes the next key pressed the one for [param action]. Esc cancels.
func await_key(action: StringName) -> void:
	_list_keys(action)


# Made anew each time, since keys in the world change the settings too.
func _rebuild() -> void:
	_rebinding = &""
	if _card:
		_card.queue_free()
		_card = null
	if not visible:
		return
	_card = CenterContainer.new()
	_card.set_anchors_preset(PRESET_FULL_RECT)
	add_child(_card)
	var panel := PanelContainer.new()
	_card.add_child(panel)
	var body := VBoxContainer.new()
	body.custom_minimum_size.x = 560.0
	panel.add_child(body)

	Style.label(body, "Settings", 26, Style.ACCENT)
	_add_sensitivity(_captioned(body, "Mouse sensitivity"))
	_add_transport(_captioned(body, "Connection, from the next join"))
	_add_switch(body, "Correct my position toward the server's", "correction")
	_add_switch(body, "Show the network overlay", "overlay")
	body.add_child(HSeparator.new())
	_keys = GridContainer.new()
	_keys.columns = 4
	_keys.add_theme_constant_override(&"h_separation", 14)
	body.add_child(_keys)
	_list_keys(&"")
	body.add_child(HSeparator.new())
	var buttons := Style.row(body)
	Style.button(buttons, "Close", hide, true).grab_focus()
	if Waystone.zone:
		Style.button(buttons, "Leave the world", Waystone.leave)
	if not OS.has_feature("web"):
		Style.button(buttons, "Quit", get_tree().quit)


func _captioned(parent: Node, caption: String) -> HBoxContainer:
	var row := Style.row(parent)
	Style.label(row, caption).size_flags_horizontal = SIZE_EXPAND_FILL
	return row


func _add_sensitivity(row: Node) -> void:
	var slider := HSlider.new()
	slider.min_value = 0.2
	slider.max_value = 3.0
	slider.step = 0.05
	slider.value = _settings.sensitivity
	slider.custom_minimum_size = Vector2(250.0, 30.0)
	slider.value_changed.connect(func(value: float) -> void: _settings.change("sensitivity", value))
	row.add_child(slider)


func _add_transport(row: Node) -> void:
	var choice := OptionButton.new()
	choice.custom_minimum_size.x = 250.0
	for transport: int in _TRANSPORTS:
		choice.add_item(_TRANSPORTS[transport], transport)
	choice.select(choice.get_item_index(_settings.transport))
	choice.item_selected.connect(func(index: int) -> void: _settings.change("transport", choice.get_item_id(index)))
	row.add_child(choice)


func _add_switch(parent: Node, caption: String, key: String) -> void:
	var switch := CheckButton.new()
	switch.text = caption
	switch.button_pressed = _settings.get(key)
	switch.toggled.connect(func(is_on: bool) -> void: _settings.change(key, is_on))
	parent.add_child(switch)


func _list_keys(rebinding: StringName) -> void:
	var focus_on := rebinding if rebinding else _rebinding
	_rebinding = rebinding
	for child: Node in _keys.get_children():
		child.queue_free()
	for action: StringName in _settings.actions:
		Style.label(_keys, _settings.actions[action], 15, Style.MUTED)
		var key := "Press a key" if action == rebinding else OS.get_keycode_string(_settings.key_of(action))
		var button := Style.button(_keys, key, await_key.bind(action))
		if action == focus_on:
			button.grab_focus()
