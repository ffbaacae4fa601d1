extends Node
## The autoload Settings: what the game remembers between runs, and which key does
## what. Passwords and tokens are not among it.

## A setting or a key has changed, or the player has picked up or put down a gamepad.
signal changed

const _PATH := "user://settings.cfg"
const _SAVED: Array[String] = [
	"server", "username", "transport", "sensitivity", "volume", "first_person", "correction", "overlay",
]
# In the order of JoyButton and JoyAxis.
const _PAD_BUTTONS: Array[String] = [
	"A", "B", "X", "Y", "Back", "Guide", "Start", "L3", "R3", "LB", "RB", "Up", "Down", "Left", "Right",
]
const _PAD_AXES: Array[String] = ["Left stick", "Left stick", "Right stick", "Right stick", "LT", "RT"]

var server := Waystone.portal.url
var username := ""
## A Waystone.Transport.
var transport: int = Waystone.transport
## Scales how far the view turns with the mouse or the stick.
var sensitivity := 1.0
## From 0 to 1.
var volume := 0.7
var first_person := false
var correction := true
var overlay := false
## What each action that can be rebound is called.
var actions := {}
## Whether the last input came from a gamepad.
var uses_gamepad := false

var _file := ConfigFile.new()


func _init() -> void:
	_file.load(_PATH) # a missing or damaged file leaves the defaults
	for key: String in _SAVED:
		if key == "server" and OS.has_feature("web"): # there it is the page's own portal
			continue
		var value: Variant = _file.get_value("game", key, get(key))
		if typeof(value) == typeof(get(key)):
			set(key, value)
	if transport not in Waystone.Transport.values():
		transport = Waystone.transport


func _input(event: InputEvent) -> void:
	# A stick at rest drifts a little.
	var is_pad: bool = event is InputEventJoypadButton or (event is InputEventJoypadMotion and absf(event.axis_value) > 0.5)
	if is_pad != uses_gamepad and (is_pad or event is InputEventKey or event is InputEventMouseButton):
		uses_gamepad = is_pad
		changed.emit()


## Puts the settings into effect.
func apply() -> void:
	Waystone.portal.url = server
	Waystone.transport = transport as Waystone.Transport
	Waystone.player.correcting = correction
	AudioServer.set_bus_volume_db(0, linear_to_db(clampf(volume, 0.0, 1.0)))


## Changes a setting, puts it into effect and saves it.
func change(key: String, value: Variant) -> void:
	set(key, value)
	apply()
	_save("game", key, value)
	changed.emit()


## Offers an action of the input map for rebinding, and gives it the key that the
## player has saved.
func list_action(action: StringName, label: String) -> void:
	actions[action] = label
	var saved: Variant = _file.get_value("keys", action, key_of(action))
	if saved is int:
		set_key(action, saved)


## Gives [param key] to an action, and saves that. One that had the key takes the old one.
func rebind(action: StringName, key: Key) -> void:
	var old := key_of(action)
	for other: StringName in actions:
		if other == action or key_of(other) == key:
			set_key(other, key if other == action else old)
			_save("keys", other, key_of(other))
	changed.emit()


## Replaces an action's key, and leaves its buttons.
func set_key(action: StringName, key: Key) -> void:
	for event: InputEvent in InputMap.action_get_events(action):
		if event is InputEventKey:
			InputMap.action_erase_event(action, event)
	if key != KEY_NONE:
		var press := InputEventKey.new()
		press.physical_keycode = key
		InputMap.action_add_event(action, press)


func key_of(action: StringName) -> Key:
	for event: InputEvent in InputMap.action_get_events(action):
		if event is InputEventKey:
			return event.physical_keycode
	return KEY_NONE


## What to press for an action, on the gamepad if that is in use and has a button for it.
func key_name(action: StringName) -> String:
	var found := OS.get_keycode_string(key_of(action))
	for event: InputEvent in InputMap.action_get_events(action):
		if uses_gamepad and event is InputEventJoypadButton and event.button_index < _PAD_BUTTONS.size():
			return _PAD_BUTTONS[event.button_index]
		if uses_gamepad and event is InputEventJoypadMotion and event.axis < _PAD_AXES.size():
			return _PAD_AXES[event.axis]
		if not found and event is InputEventMouseButton:
			found = "Click" if event.button_index == MOUSE_BUTTON_LEFT else event.as_text()
	return found


func _save(section: String, key: String, value: Variant) -> void:
	_file.set_value(section, key, value)
	var error := _file.save(_PATH)
	if error != OK:
		push_warning("Could not save %s: %s" % [_PATH, error_string(error)])
