extends VBoxContainer
## The chat log and the line being typed.

const Style := preload("style.gd")

const _CHANNELS: Array[String] = ["local", "zone", "world", "whisper"]
const _COLOURS := {
	"local": Style.TEXT, "zone": Color("a8e0a0"), "world": Color("9fd0ff"),
	"whisper": Color("e5b0ff"), "system": Style.ACCENT,
	"party": Color("8fb4ff"), "guild": Color("7fe0c8"),
}
const _MAX_LINES := 200

var lines := RichTextLabel.new()
var entry := LineEdit.new()

var _typing_row := HBoxContainer.new()
var _channel: Button


func _init() -> void:
	custom_minimum_size.x = 430.0
	mouse_filter = MOUSE_FILTER_IGNORE
	alignment = ALIGNMENT_END
	lines.scroll_following = true
	lines.add_theme_font_size_override(&"normal_font_size", 15)
	lines.add_theme_stylebox_override(&"normal", Style.box(Color(0.03, 0.05, 0.08, 0.5)))
	lines.hide()
	add_child(lines)
	add_child(_typing_row)
	_channel = Style.button(_typing_row, _CHANNELS[0], _next_channel)
	_channel.size_flags_horizontal = SIZE_FILL
	_channel.custom_minimum_size.x = 90.0
	_channel.focus_mode = FOCUS_NONE
	entry.size_flags_horizontal = SIZE_EXPAND_FILL
	entry.text_submitted.connect(_on_submitted)
	entry.gui_input.connect(_on_entry_input)
	entry.focus_exited.connect(_typing_row.hide, CONNECT_DEFERRED)
	_typing_row.add_child(entry)
	_typing_row.hide()
	_describe_channel()
	Waystone.said.connect(add_line)
	Waystone.disconnected.connect(_forget.unbind(2))


func _process(_delta: float) -> void:
	var is_open := _typing_row.visible
	lines.custom_minimum_size.y = minf(lines.get_content_height() + 16.0, 300.0 if is_open else 145.0)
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
	if lines.visible:
		lines.newline()
	lines.show()
	var colour: Color = _COLOURS.get(channel, Style.TEXT)
	_add_text("[%s] " % channel, Color(colour, 0.65))
	if speaker:
		_add_text(speaker + ": ", colour.lerp(Style.ACCENT, 0.5))
	_add_text(text, colour)
	if lines.get_paragraph_count() > _MAX_LINES:
		lines.remove_paragraph(0)


func _add_text(text: String, colour: Color) -> void:
	lines.push_color(colour)
	lines.add_text(text.replace("\n", " "))
	lines.pop()


func _forget() -> void:
	lines.clear()
	lines.hide()
	entry.clear()


func _next_channel() -> void:
	_channel.text = _CHANNELS[(_CHANNELS.find(_channel.text) + 1) % _CHANNELS.size()]
	_describe_channel()


func _describe_channel() -> void:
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
