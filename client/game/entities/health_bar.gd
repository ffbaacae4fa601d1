extends Sprite3D
## A bar over someone who is wounded.

## From 0 to 1. The bar is hidden at both.
var share := 1.0:
	set(value):
		share = value
		visible = value > 0.0 and value < 1.0
		_gradient.offsets = PackedFloat32Array([0.0, value])

var _gradient := Gradient.new()


func _init() -> void:
	_gradient.interpolation_mode = Gradient.GRADIENT_INTERPOLATE_CONSTANT
	_gradient.colors = PackedColorArray([Color("e0483c"), Color("20161a")])
	var bar := GradientTexture2D.new()
	bar.gradient = _gradient
	bar.width = 110
	bar.height = 9
	texture = bar
	billboard = BaseMaterial3D.BILLBOARD_ENABLED
	fixed_size = true
	pixel_size = 0.001
	visibility_range_end = 45.0
	visible = false
