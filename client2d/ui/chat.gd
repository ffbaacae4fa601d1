extends VBoxContainer
## The last lines of chat, and the field to write one. A Label has no markup, so
## what players write is shown as it is.

@export var max_lines := 7

var _lines: Array[String] = []

@onready var _entry: LineEdit = $Entry


func _ready() -> void:
	Waystone.said.connect(_on_said)
	Waystone.interrupted.connect(func(_reason: String, message: String) -> void: _add(message + " Reconnecting…"))
	Waystone.resumed.connect(_add.bind("Connected again."))


func _unhandled_input(event: InputEvent) -> void:
	if visible and event.is_action_pressed(&"ui_text_submit"):
		_entry.grab_focus()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"ui_cancel"):
		_entry.release_focus()


func _on_submitted(text: String) -> void:
	if text:
		Waystone.say("zone", text)
	_entry.clear()
	_entry.release_focus()


func _on_said(_channel: String, speaker: String, text: String) -> void:
	_add("%s: %s" % [speaker, text] if speaker else text)


func _add(line: String) -> void:
	_lines.append(line)
	if _lines.size() > max_lines:
		_lines.pop_front()
	$Lines.text = "\n".join(_lines)
