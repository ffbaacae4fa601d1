extends MarginContainer
## The base of the menus: a card with a title, a body and a place for errors.

signal back
signal settings_wanted

const Portal := preload("res://addons/waystone/portal.gd")
const Style := preload("style.gd")

## Holds the card, and anything that a screen shows beside it.
var columns := HBoxContainer.new()
var body := VBoxContainer.new()
var complaint: Label

var _is_busy := false


func _init(title: String, subtitle: String, back_label := "") -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	add_theme_constant_override(&"margin_left", 72)
	add_theme_constant_override(&"margin_right", 72)
	# Names and reasons are other people's text, and not ours to translate.
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(columns)
	var card := PanelContainer.new()
	card.custom_minimum_size.x = 400.0
	card.size_flags_vertical = SIZE_SHRINK_CENTER
	columns.add_child(card)
	var inside := VBoxContainer.new()
	card.add_child(inside)

	Style.label(inside, title, 32, Style.ACCENT)
	Style.paragraph(inside, subtitle)
	complaint = Style.paragraph(inside, "", Style.DANGER)
	complaint.add_theme_stylebox_override(&"normal", Style.box(Color(Style.DANGER, 0.12)))
	complaint.max_lines_visible = 8
	complaint.hide()
	inside.add_child(body)
	inside.add_child(HSeparator.new())
	var footer := Style.row(inside)
	if back_label:
		Style.button(footer, back_label, back.emit)
	Style.button(footer, "Settings", settings_wanted.emit)


## Shows why something failed, or nothing for "".
func complain(message: String) -> void:
	complaint.text = message
	complaint.visible = not message.is_empty()


## Awaits a call of the portal, and shows its error if it fails. Returns null,
## without calling, while another is under way.
func ask(portal_call: Callable) -> Portal.Reply:
	if _is_busy:
		return null
	_is_busy = true
	body.modulate.a = 0.6
	var reply: Portal.Reply = await portal_call.call()
	body.modulate.a = 1.0
	_is_busy = false
	if not reply.ok:
		complain(reply.message)
	return reply
