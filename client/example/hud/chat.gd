extends VBoxContainer
## The chat log and the line being typed. A channel's colour is the one with its name
## in the theme's type ChatLog.

## Those that Tab leads through.
@export var channels: Array[String] = ["local", "zone", "world", "whisper"]
@export var most_lines := 200
## How many lines the log shows, and how many while the player types.
@export var shown_lines := 6
@export var typing_lines := 13
## How long after its last line the log fades.
@export_range(1.0, 600.0, 1.0, "suffix:s") var fade_time := 20.0

var _idle := 0.0

@onready var lines: RichTextLabel = %Lines
@onready var entry: LineEdit = %Entry
@onready var _log: Control = %Log
@onready var _typing_row: Control = %Typing
@onready var _channel: Button = %Channel


func _ready() -> void:
	_typing_row.hide()
	_choose_channel(0)
	Waystone.said.connect(add_line)
	Waystone.disconnected.connect(_forget.unbind(2))


func _process(delta: float) -> void:
	var is_open := _typing_row.visible
	_idle = 0.0 if is_open else _idle + delta
	_log.modulate.a = clampf(fade_time - _idle, 0.0, 1.0)
	var line_height := lines.get_theme_font(&"normal_font").get_height(lines.get_theme_font_size(&"normal_font_size"))
	lines.custom_minimum_size.y = minf(lines.get_content_height(), line_height * (typing_lines if is_open else shown_lines))
	lines.get_v_scroll_bar().modulate.a = float(is_open)
	lines.mouse_filter = MOUSE_FILTER_STOP if is_open else MOUSE_FILTER_IGNORE


## Starts typing, after [param beginning] if that is not empty.
func open(beginning := "") -> void:
	_typing_row.show()
	entry.grab_focus()
	if beginning:
		entry.text = beginning
		entry.caret_column = beginning.length()


## Everything goes in through add_text, which reads no BBCode. Each line begins
## with its channel, so a player's words cannot pass for the server's.
func add_line(channel: String, speaker: String, text: String) -> void:
	_idle = 0.0
	if _log.visible:
		lines.newline()
	_log.show()
	var colour := lines.get_theme_color(channel if lines.has_theme_color(channel) else "default_color")
	_add_text("[%s] " % channel, Color(colour, 0.65))
	if speaker:
		_add_text(speaker + ": ", colour.lerp(get_theme_color(&"accent", &"Palette"), 0.5))
	_add_text(text, colour)
	if lines.get_paragraph_count() > most_lines:
		lines.remove_paragraph(0)


func _add_text(text: String, colour: Color) -> void:
	lines.push_color(colour)
	lines.add_text(text.replace("\n", " "))
	lines.pop()


func _forget() -> void:
	lines.clear()
	_log.hide()
	entry.clear()


func _next_channel() -> void:
	_choose_channel((channels.find(_channel.text) + 1) % channels.size())


func _choose_channel(index: int) -> void:
	_channel.text = channels[index]
	entry.placeholder_text = "A name, then your message" if _channel.text == "whisper" else "Tab changes the channel"


func _on_submitted(text: String) -> void:
	if text.strip_edges():
		Waystone.say(_channel.text, text)
	entry.clear()
	entry.release_focus()


func _on_entry_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_focus_next"):
		_next_channel()
		entry.accept_event()
	elif event.is_action_pressed(&"ui_cancel"):
		entry.accept_event()
		entry.release_focus()
