extends Button
## A square that shows a stack of items, or nothing.

## The stack of the slot numbered [param source] has been dragged here.
signal dropped(source: int)
## The slot has been right-clicked or double-clicked.
signal activated

const Items := preload("../items.gd")

# Outlines by the content's shape, as x and y from 0 to 10.
const _ICONS := {
	"sword": [9, 1, 8.7, 2.6, 4.6, 6.4, 5.6, 7.4, 5, 8, 3.9, 7, 1.9, 9, 1, 8.1, 3, 6.1, 2, 5, 2.6, 4.4, 3.6, 5.4, 7.4, 1.3],
	"axe": [1.2, 8.4, 5.4, 3.6, 4.2, 2.8, 5.6, 1, 7.6, 1.4, 9, 3.2, 9, 5.2, 7.2, 6.2, 6.3, 4.4, 2, 9.1],
	"bow": [2, 1, 4.8, 1.4, 7.4, 2.6, 8.6, 5.2, 9, 8, 8.3, 8, 7.5, 5.4, 6.6, 3.4, 4.6, 2.5, 3, 2, 8, 7, 8, 7.5, 2, 1.5],
	"staff": [1, 8.5, 6.2, 3.3, 6, 1.8, 7.4, 0.8, 9.2, 2.6, 8.2, 4, 6.8, 3.9, 1.6, 9.1],
	"hat": [5.6, 1, 6, 3, 7, 6.6, 9.4, 7.6, 5, 8.8, 0.6, 7.6, 3, 6.6, 4, 3],
	"armor": [3.6, 1.4, 5, 2.8, 6.4, 1.4, 9, 2.8, 8.3, 4.9, 7.3, 4.5, 7.5, 8.8, 2.5, 8.8, 2.7, 4.5, 1.7, 4.9, 1, 2.8],
	"helmet": [5, 1.4, 7.4, 2.3, 8.5, 4.6, 8.5, 8.4, 6.6, 8.8, 6.6, 5.4, 5.5, 5.4, 5, 7.2, 4.5, 5.4, 3.4, 5.4, 3.4, 8.8, 1.5, 8.4, 1.5, 4.6, 2.6, 2.3],
	"flask": [3.8, 1, 6.2, 1, 6.2, 1.9, 5.8, 1.9, 5.8, 3.8, 7.8, 5.6, 7.9, 7.6, 6.6, 9, 3.4, 9, 2.1, 7.6, 2.2, 5.6, 4.2, 3.8, 4.2, 1.9, 3.8, 1.9],
	"pelt": [5, 1, 6.2, 2.4, 8.6, 1.8, 7.3, 4, 7.3, 6.2, 8.8, 8.4, 6, 7.8, 5, 9.2, 4, 7.8, 1.2, 8.4, 2.7, 6.2, 2.7, 4, 1.4, 1.8, 3.8, 2.4],
	"gem": [3.2, 2, 6.8, 2, 8.8, 4.4, 5, 8.8, 1.2, 4.4],
	"coin": [3.7, 1.8, 6.3, 1.8, 8.2, 3.7, 8.2, 6.3, 6.3, 8.2, 3.7, 8.2, 1.8, 6.3, 1.8, 3.7],
}

## Shown while it is empty.
@export var placeholder := ""

var item := ""
var count := 0
## Its number in the bag, or -1 if stacks cannot be dragged from or to it.
var index := -1


func show_stack(id: String, how_many: int) -> void:
	item = id
	count = how_many
	tooltip_text = "\n".join([Items.find(id)["name"], Items.numbers(id)]).strip_edges()
	queue_redraw()


func _draw() -> void:
	var font := get_theme_default_font()
	if item == "":
		draw_string(font, Vector2(0.0, size.x * 0.57), placeholder, HORIZONTAL_ALIGNMENT_CENTER, size.x, 11, Color(Color.WHITE, 0.5))
		return
	var entry := Items.find(item)
	var numbers: Array = _ICONS.get(entry["shape"], _ICONS["gem"])
	var outline := PackedVector2Array()
	for i: int in range(0, numbers.size(), 2):
		outline.append((Vector2(numbers[i], numbers[i + 1]) + Vector2.ONE) * size.x / 12.0)
	draw_colored_polygon(outline, Color(entry["color"]))
	outline.append(outline[0])
	draw_polyline(outline, Color(entry["color"]).lightened(0.35), 1.0, true)
	if Items.is_unique(item):
		draw_rect(Rect2(Vector2.ONE * 2.0, size - Vector2.ONE * 4.0), get_theme_color(&"accent", &"Palette"), false, 2.0)
	if count > 1:
		var corner := Vector2(0.0, size.x - 4.0)
		draw_string_outline(font, corner, str(count), HORIZONTAL_ALIGNMENT_RIGHT, size.x - 4.0, 13, 4, Color.BLACK)
		draw_string(font, corner, str(count), HORIZONTAL_ALIGNMENT_RIGHT, size.x - 4.0, 13)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and (event.double_click or event.button_index == MOUSE_BUTTON_RIGHT):
		activated.emit()


func _get_drag_data(_at: Vector2) -> Variant:
	if index < 0 or item == "":
		return null
	var preview: Button = duplicate(DUPLICATE_SCRIPTS)
	preview.button_group = null
	preview.flat = true
	preview.show_stack(item, count)
	set_drag_preview(preview)
	return index


func _can_drop_data(_at: Vector2, data: Variant) -> bool:
	return index >= 0 and data is int


func _drop_data(_at: Vector2, data: Variant) -> void:
	dropped.emit(data)
