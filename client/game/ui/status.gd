extends Control
## The player's health and experience, hints, and the signs of being hurt or dead.

const Style := preload("res://example/ui/style.gd")

const _WIDTH := 340.0
const _BLOOD := Color(0.6, 0.0, 0.0)

var is_alive := true

var _veil := ColorRect.new()
var _epitaph: Label
var _hint: Label
var _keys: Label
var _numbers: Label
var _bars := VBoxContainer.new()
var _health: ProgressBar
var _experience: ProgressBar


func _init() -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	_veil.set_anchors_preset(PRESET_FULL_RECT)
	_veil.mouse_filter = MOUSE_FILTER_IGNORE
	_veil.color = Color(_BLOOD, 0.0)
	add_child(_veil)
	_epitaph = _add_centred(0.4, 30)
	_hint = _add_centred(0.58, 18)

	_bars.add_theme_constant_override(&"separation", 3)
	_bars.hide()
	add_child(_bars)
	_numbers = Style.label(_bars, "", 15)
	_health = _add_bar(16.0, Color("d8483c"))
	_experience = _add_bar(6.0, Style.ACCENT)
	_keys = Style.label(_bars, "", 13)
	for label: Label in [_numbers, _keys]:
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_bars.set_anchors_and_offsets_preset(PRESET_CENTER_BOTTOM, PRESET_MODE_MINSIZE, 14)
	_bars.grow_horizontal = GROW_DIRECTION_BOTH
	_bars.grow_vertical = GROW_DIRECTION_BEGIN


func _process(delta: float) -> void:
	_veil.color.a = move_toward(_veil.color.a, 0.0 if is_alive else 0.45, delta * 0.7)


func show_stats(health: int, max_health: int, level: int, experience: int) -> void:
	is_alive = health > 0
	_epitaph.text = "" if is_alive else "You have fallen.\nThe waystone will call you back."
	_numbers.text = "Level %d      %d / %d" % [level, health, max_health]
	_health.value = float(health) / max_health
	var curve: Array = Waystone.content["levels"]["experience"]
	_experience.value = inverse_lerp(curve[level - 1], curve[level], experience) if level < curve.size() else 1.0
	_bars.show()


func show_hint(text: String) -> void:
	_hint.text = text


func show_keys(text: String) -> void:
	_keys.text = text


## Shows that a blow has landed on the player.
func flash() -> void:
	_veil.color.a = maxf(_veil.color.a, 0.25)


func _add_centred(down: float, font_size: int) -> Label:
	var label := Style.label(self, "", font_size)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.add_theme_constant_override(&"outline_size", 5)
	label.add_theme_color_override(&"font_outline_color", Color(0.0, 0.0, 0.0, 0.6))
	label.anchor_right = 1.0
	label.anchor_bottom = down
	label.anchor_top = down
	return label


func _add_bar(height: float, colour: Color) -> ProgressBar:
	var bar := ProgressBar.new()
	bar.max_value = 1.0
	bar.step = 0.0
	bar.show_percentage = false
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	bar.custom_minimum_size = Vector2(_WIDTH, height)
	bar.add_theme_stylebox_override(&"background", Style.box(Color(0.04, 0.05, 0.08, 0.7), 0, 0, 3))
	bar.add_theme_stylebox_override(&"fill", Style.box(colour, 0, 0, 3))
	_bars.add_child(bar)
	return bar
