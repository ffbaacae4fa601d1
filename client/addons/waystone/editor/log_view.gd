@tool
extends RichTextLabel
## The last lines of the server's output, as plain text in the editor's colours.

const _MOST_LINES := 1000
const _LEVEL_COLOURS := {"WARN": &"warning_color", "ERROR": &"error_color"}

var _lines := PackedStringArray()
var _record := RegEx.create_from_string(r'^time=\S*T([\d:]{8})\S* level=(\w+) msg=(?:"((?:[^"\\]|\\.)*)"|(\S*))(.*)$')


func add_line(line: String) -> void:
	_lines.append(line)
	if _lines.size() <= _MOST_LINES:
		_show(line)
		return
	_lines = _lines.slice(_MOST_LINES >> 1)
	clear()
	for kept: String in _lines:
		_show(kept)


func _show(line: String) -> void:
	var record := _record.search(line)
	if record:
		_add(record.get_string(1) + " ", &"font_readonly_color")
		_add(record.get_string(3).c_unescape() + record.get_string(4), _LEVEL_COLOURS.get(record.get_string(2), &"font_color"))
		_add(record.get_string(5), &"font_readonly_color")
	else:
		_add(line, &"error_color" if line.begins_with("waystone: ") or line.begins_with("ERROR: ") else &"font_color")
	newline()


func _add(part: String, colour: StringName) -> void:
	push_color(get_theme_color(colour, &"Editor"))
	add_text(part)
	pop()
