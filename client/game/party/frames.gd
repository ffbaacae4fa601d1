extends VBoxContainer
## The other members' health, in a corner of the screen.

const Style := preload("res://example/ui/style.gd")
const PluginWindow := preload("../plugin_window.gd")

const _WIDTH := 200.0
const _MARGIN := 16.0
# More would reach down to the chat. The window lists them all.
const _MOST := 7

var _bars := {} # by place in the party
var _numbers := {}


func show_members(members: PackedStringArray, zones: PackedStringArray) -> void:
	position = Vector2(_MARGIN, _MARGIN)
	PluginWindow.clear(self)
	_bars.clear()
	_numbers.clear()
	for i: int in members.size():
		if members[i] != Waystone.character and get_child_count() < _MOST:
			_add_member(i, members[i], zones[i])
	reset_size()


func show_vitals(health: PackedInt64Array, max_health: PackedInt64Array) -> void:
	for i: int in _bars:
		var is_known := i < health.size() and max_health[i] > 0
		_bars[i].value = float(health[i]) / max_health[i] if is_known else 0.0
		_numbers[i].text = "%d / %d" % [health[i], max_health[i]] if is_known else ""


func _add_member(place: int, member: String, zone: String) -> void:
	var frame := PanelContainer.new()
	frame.custom_minimum_size.x = _WIDTH
	frame.mouse_filter = MOUSE_FILTER_IGNORE
	frame.add_theme_stylebox_override(&"panel", Style.box(Color(0.03, 0.05, 0.08, 0.6), 8, 4))
	add_child(frame)
	var lines := VBoxContainer.new()
	lines.add_theme_constant_override(&"separation", 2)
	frame.add_child(lines)

	var top := Style.row(lines)
	var title := Style.label(top, member, 14, Style.TEXT if zone else Style.MUTED)
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_numbers[place] = Style.label(top, "", 12)

	var bar := ProgressBar.new()
	bar.max_value = 1.0
	bar.step = 0.0
	bar.show_percentage = false
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	bar.custom_minimum_size.y = 7.0
	bar.add_theme_stylebox_override(&"background", Style.box(Color(0.0, 0.0, 0.0, 0.5), 0, 0, 3))
	bar.add_theme_stylebox_override(&"fill", Style.box(Color("d8483c"), 0, 0, 3))
	lines.add_child(bar)
	_bars[place] = bar
	if zone != Waystone.zone:
		Style.label(lines, PluginWindow.zone_name(zone) if zone else "Offline", 12, Style.MUTED)
