extends Label3D
## A floating name. A Label3D has no markup, so any text is shown as it is.

const _RANGE := 45.0


func _init(title: String, height: float) -> void:
	text = title
	position.y = height
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	billboard = BaseMaterial3D.BILLBOARD_ENABLED
	vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	fixed_size = true
	pixel_size = 0.001
	font_size = 30
	outline_size = 9
	outline_modulate = Color(0.05, 0.07, 0.1, 0.8)
	visibility_range_end = _RANGE
	add_to_group(&"signs") # which the example's name plates keep clear of
