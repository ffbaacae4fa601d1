extends RefCounted
## What the example remembers between runs. Passwords and tokens are not among it.

const _PATH := "user://settings.cfg"
const _SAVED: Array[String] = ["server", "username", "transport", "sensitivity", "correction", "overlay"]

var server := Waystone.portal.url
var username := ""
## A Waystone.Transport.
var transport: int = Waystone.transport
## Scales how far the view turns with the mouse.
var sensitivity := 1.0
var correction := true
var overlay := true
## What each action is called in the settings window.
var actions := {}

var _file := ConfigFile.new()


func _init() -> void:
	_file.load(_PATH) # a missing or damaged file leaves the defaults
	for key: String in _SAVED:
		var value: Variant = _file.get_value("game", key, get(key))
		if typeof(value) == typeof(get(key)):
			set(key, value)
	if transport not in Waystone.Transport.values():
		transport = Waystone.transport
	_apply()


## Changes a setting, puts it into effect and saves it.
func change(key: String, value: Variant) -> void:
	set(key, value)
	_apply()
	_save("game", key, value)


## Declares an input action, with the player's saved key or else [param key].
func add_action(action: StringName, label: String, key: Key) -> void:
	actions[action] = label
	if not InputMap.has_action(action):
		InputMap.add_action(action)
	var saved: Variant = _file.get_value("keys", action, key)
	_bind(action, saved if saved is int else key)


## Gives [param key] to an action. One that had that key takes the old one.
func rebind(action: StringName, key: Key) -> void:
	var old := key_of(action)
	for other: StringName in actions:
		if other == action or key_of(other) == key:
			_bind(other, key if other == action else old)
			_save("keys", other, key_of(other))


func key_of(action: StringName) -> Key:
	return (InputMap.action_get_events(action)[0] as InputEventKey).physical_keycode


func _bind(action: StringName, key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	InputMap.action_erase_events(action)
	InputMap.action_add_event(action, event)


func _apply() -> void:
	Waystone.portal.url = server
	Waystone.transport = transport as Waystone.Transport
	Waystone.player.correcting = correction


func _save(section: String, key: String, value: Variant) -> void:
	_file.set_value(section, key, value)
	var error := _file.save(_PATH)
	if error != OK:
		push_warning("Could not save %s: %s" % [_PATH, error_string(error)])
