extends Label3D
## A floating name. A Label3D has no markup, so any text is shown as it is.

const _RANGE := 45.0

var title := "":
	set(value):
		title = value
		_compose()
## Goes before the title, in brackets.
var tag := "":
	set(value):
		tag = value
		_compose()
## Goes under the title.
var subtitle := "":
	set(value):
		subtitle = value
		_compose()


func _init(first_title := "", height := 0.0) -> void:
	title = first_title
	position.y += height # a scene has set the position by now
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	billboard = BaseMaterial3D.BILLBOARD_ENABLED
	vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	fixed_size = true
	pixel_size = 0.001
	font_size = 30
	outline_size = 9
	outline_modulate = Color(0.05, 0.07, 0.1, 0.8)
	visibility_range_end = _RANGE


func _compose() -> void:
	text = ("[%s] " % tag if tag else "") + title + ("\n" + subtitle if subtitle else "")
