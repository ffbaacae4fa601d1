extends Control
## What lies over the world: crosshair, chat, the network overlay and notices.

const Chat := preload("chat.gd")
const Moves := preload("moves.gd")
const Overlay := preload("overlay.gd")
const Settings := preload("../settings.gd")
const Style := preload("style.gd")

const _MARGIN := 16

var chat := Chat.new()
var moves: Moves = preload("moves.tscn").instantiate()
var overlay: Overlay
## Says why the game has paused, while the client finds its way back.
var notice: Label

var _title: Label
var _fade: Tween


func _init(settings: Settings) -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	theme = Style.theme()
	add_child(moves)
	overlay = Overlay.new(settings)
	add_child(overlay)
	overlay.set_anchors_and_offsets_preset(PRESET_TOP_RIGHT, PRESET_MODE_MINSIZE, _MARGIN)
	overlay.offset_bottom = _MARGIN # it grows to what it needs
	overlay.grow_horizontal = GROW_DIRECTION_BEGIN
	add_child(chat)
	chat.set_anchors_and_offsets_preset(PRESET_BOTTOM_LEFT, PRESET_MODE_MINSIZE, _MARGIN)
	chat.grow_vertical = GROW_DIRECTION_BEGIN

	_title = _add_centred(38, 0.2)
	notice = _add_centred(18, 0.34)
	notice.add_theme_stylebox_override(&"normal", theme.get_stylebox(&"panel", &"PanelContainer"))
	notice.hide()
	Waystone.interrupted.connect(_on_interrupted)
	Waystone.queued.connect(func(place: int) -> void: _on_interrupted("queued", "You are number %d in the queue." % place))
	Waystone.resumed.connect(notice.hide)
	Waystone.zone_loading.connect(_on_zone_loading)
	Waystone.zone_entered.connect(notice.hide.unbind(1))


func _draw() -> void:
	draw_circle(size / 2.0, 3.0, Color(0.0, 0.0, 0.0, 0.35), true, -1.0, true)
	draw_circle(size / 2.0, 1.6, Color(1.0, 1.0, 1.0, 0.9), true, -1.0, true)


## Shows a place's name for a moment.
func announce(title: String) -> void:
	_title.text = title
	_title.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(_title, ^"modulate:a", 0.0, 1.0).set_delay(3.0)


func _add_centred(font_size: int, down: float) -> Label:
	var label := Style.label(self, "", font_size)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.grow_horizontal = GROW_DIRECTION_BOTH
	label.anchor_right = 0.5
	label.anchor_left = 0.5
	label.anchor_bottom = down
	label.anchor_top = down
	return label


func _on_zone_loading(zone: String) -> void:
	notice.text = "Loading %s…" % Waystone.content["zones"][zone]["name"]
	notice.show()


func _on_interrupted(_reason: String, message: String) -> void:
	notice.text = message + "\nReconnecting…"
	notice.show()
