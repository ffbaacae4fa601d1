extends RefCounted
## The example's theme, and short ways to make the controls that it uses most.

const TEXT := Color("e9edf2")
const MUTED := Color("9fadbd")
const ACCENT := Color("f0b95a")
const DANGER := Color("ff9585")

const _PANEL := Color(0.06, 0.085, 0.12, 0.96)
const _FIELD := Color(0.02, 0.035, 0.055, 0.75)
const _BUTTON := Color("27333f")


static func theme() -> Theme:
	var made := Theme.new()
	made.default_font_size = 16
	made.set_color(&"font_color", &"Label", TEXT)
	made.set_color(&"font_shadow_color", &"Label", Color(0.0, 0.0, 0.0, 0.45))
	made.set_stylebox(&"panel", &"PanelContainer", box(_PANEL, 20, 18, 10))
	made.set_constant(&"separation", &"VBoxContainer", 8)
	made.set_constant(&"separation", &"HBoxContainer", 8)

	var focus := box(Color.TRANSPARENT)
	focus.set_border_width_all(2)
	focus.border_color = ACCENT
	_style_button(made, &"Button", _BUTTON, TEXT)
	made.set_stylebox(&"focus", &"Button", focus)
	made.set_type_variation(&"PrimaryButton", &"Button")
	_style_button(made, &"PrimaryButton", ACCENT, Color("1d1608"))
	_style_button(made, &"CheckButton", Color.TRANSPARENT, TEXT, 0)

	for type: StringName in [&"LineEdit", &"TextEdit"]:
		made.set_stylebox(&"normal", type, box(_FIELD))
		made.set_stylebox(&"focus", type, focus)
		made.set_color(&"font_placeholder_color", type, MUTED.darkened(0.2))
	made.set_stylebox(&"slider", &"HSlider", box(_BUTTON.lightened(0.1), 0, 3))
	made.set_stylebox(&"grabber_area", &"HSlider", box(ACCENT, 0, 3))
	made.set_stylebox(&"panel", &"ItemList", box(_FIELD, 8, 8))
	made.set_stylebox(&"focus", &"ItemList", StyleBoxEmpty.new())
	made.set_stylebox(&"selected", &"ItemList", box(Color(ACCENT, 0.2)))
	made.set_stylebox(&"selected_focus", &"ItemList", box(Color(ACCENT, 0.32)))
	made.set_color(&"font_color", &"ItemList", TEXT)
	made.set_color(&"guide_color", &"ItemList", Color.TRANSPARENT)
	made.set_constant(&"v_separation", &"ItemList", 14)
	made.set_constant(&"h_separation", &"ItemList", 16)
	return made


static func box(colour: Color, across := 12, down := 7, corner := 6) -> StyleBoxFlat:
	var made := StyleBoxFlat.new()
	made.bg_color = colour
	made.set_corner_radius_all(corner)
	made.content_margin_left = across
	made.content_margin_right = across
	made.content_margin_top = down
	made.content_margin_bottom = down
	return made


static func label(parent: Node, text: String, size := 16, colour := TEXT) -> Label:
	var made := Label.new()
	made.text = text
	made.add_theme_font_size_override(&"font_size", size)
	made.add_theme_color_override(&"font_color", colour)
	parent.add_child(made)
	return made


## A label that wraps.
static func paragraph(parent: Node, text: String, colour := MUTED) -> Label:
	var made := label(parent, text, 15, colour)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	return made


static func button(parent: Node, text: String, on_pressed: Callable, is_primary := false) -> Button:
	var made := Button.new()
	made.text = text
	made.theme_type_variation = &"PrimaryButton" if is_primary else &""
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.pressed.connect(on_pressed)
	parent.add_child(made)
	return made


## A text field under a caption. Both are in a box, which is the field's parent.
static func field(parent: Node, caption: String, on_submitted: Callable) -> LineEdit:
	var both := VBoxContainer.new()
	both.add_theme_constant_override(&"separation", 2)
	label(both, caption, 13, MUTED)
	var made := LineEdit.new()
	made.text_submitted.connect(on_submitted.unbind(1))
	both.add_child(made)
	parent.add_child(both)
	return made


static func row(parent: Node) -> HBoxContainer:
	var made := HBoxContainer.new()
	parent.add_child(made)
	return made


static func _style_button(made: Theme, type: StringName, colour: Color, ink: Color, across := 12) -> void:
	made.set_stylebox(&"normal", type, box(colour, across))
	made.set_stylebox(&"hover", type, box(colour.lightened(0.12), across))
	made.set_stylebox(&"pressed", type, box(colour.darkened(0.15), across))
	made.set_stylebox(&"hover_pressed", type, box(colour.darkened(0.15), across))
	made.set_stylebox(&"disabled", type, box(Color(_BUTTON, colour.a * 0.5), across))
	for state: String in ["font_color", "font_hover_color", "font_pressed_color", "font_focus_color"]:
		made.set_color(state, type, ink)
