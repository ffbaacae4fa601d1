extends Control
## The picture of an ability or an effect, drawn from the content's icon and color.

# Polygons in a square of 10 by 10, each as x, y, x, y and so on. Any other icon is the first.
const _SHAPES := {
	"bolt": [[6, 0.5, 2, 5.6, 4.6, 5.6, 3.8, 9.5, 8, 4, 5.4, 4]],
	"sword": [[9, 1, 8.7, 2.9, 4.6, 6.6, 3.4, 5.4, 7.1, 1.3], [2.2, 4.8, 5.2, 7.8, 4.5, 8.4, 1.6, 5.5], [2.6, 6.6, 3.4, 7.4, 1.7, 9.1, 0.9, 8.3]],
	"arrow": [[9.2, 0.8, 8.2, 4.4, 5.6, 1.8], [7, 2.4, 7.6, 3, 1.6, 9, 1, 8.4], [0.6, 6.4, 3.4, 6.6, 3.6, 9.4, 2.2, 7.8]],
	"flame": [[5.2, 0.5, 6.2, 3, 8, 5, 8, 7.4, 6.4, 9.3, 3.6, 9.3, 2, 7.4, 2.2, 5, 3.2, 3.4, 3.9, 4.8]],
	"frost": [[5, 0.5, 5.8, 3.6, 8.9, 2.8, 6.6, 5, 8.9, 7.2, 5.8, 6.4, 5, 9.5, 4.2, 6.4, 1.1, 7.2, 3.4, 5, 1.1, 2.8, 4.2, 3.6]],
	"drop": [[5, 0.7, 7.6, 5.2, 7.9, 7, 6.9, 8.7, 5, 9.4, 3.1, 8.7, 2.1, 7, 2.4, 5.2]],
	"shield": [[5, 0.8, 8.5, 2, 8.3, 6, 7, 8, 5, 9.4, 3, 8, 1.7, 6, 1.5, 2]],
	"cross": [[3.8, 1, 6.2, 1, 6.2, 3.8, 9, 3.8, 9, 6.2, 6.2, 6.2, 6.2, 9, 3.8, 9, 3.8, 6.2, 1, 6.2, 1, 3.8, 3.8, 3.8]],
	"dash": [[1, 1.5, 3, 1.5, 5.6, 5, 3, 8.5, 1, 8.5, 3.6, 5], [4.6, 1.5, 6.6, 1.5, 9.2, 5, 6.6, 8.5, 4.6, 8.5, 7.2, 5]],
}

## An entry of the content.
var entry := {}:
	set(value):
		entry = value
		queue_redraw()


func _draw() -> void:
	var colour := Color(entry.get("color", "#b0b0b0"))
	draw_rect(Rect2(Vector2.ZERO, size), colour.darkened(0.72))
	for numbers: Array in _SHAPES.get(entry.get("icon"), _SHAPES["bolt"]):
		var points := PackedVector2Array()
		for i: int in range(0, numbers.size(), 2):
			points.append((Vector2(numbers[i], numbers[i + 1]) * 0.08 + Vector2(0.1, 0.1)) * size)
		draw_colored_polygon(points, colour)
	draw_rect(Rect2(Vector2.ZERO, size), colour.darkened(0.3), false, 1.0)
