extends ProgressBar
## One resource, in its colour.

const Listing := preload("listing.gd")

## The resource's id. Set it before the bar enters the tree.
var id := ""

var _slide: Tween


func _ready() -> void:
	var fill: StyleBoxFlat = get_theme_stylebox(&"fill").duplicate()
	fill.bg_color = Color.from_string(Listing.find(id)["color"], fill.bg_color)
	add_theme_stylebox_override(&"fill", fill)


func display(values: Dictionary, maxima: Dictionary) -> void:
	%Numbers.text = "%s  %s" % [Listing.find(id)["name"], Listing.describe(id, values, maxima)]
	if _slide:
		_slide.kill()
	_slide = create_tween()
	_slide.tween_property(self, ^"value", values[id] / maxima[id], 0.25)
