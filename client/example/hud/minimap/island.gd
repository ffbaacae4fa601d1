extends Sprite2D
## An island from above, in metres. Its texture holds the heights around the character,
## since working out a whole island would take seconds.

const _SIDE := 48 # in pixels
const _METRES_A_PIXEL := 4
# The texture is made again once the character is this far from its middle.
const _SLACK := 32.0

var _terrain: Waystone.Terrain
var _middle := Vector2.INF


## Shows nothing for null.
func show_terrain(terrain: Waystone.Terrain, look: Dictionary) -> void:
	_terrain = terrain
	_middle = Vector2.INF
	texture = null
	if terrain:
		for key: String in ["water", "sand", "grass", "rock"]:
			material.set_shader_parameter(key, Color(look[key]))


func follow(here: Vector3) -> void:
	if not _terrain or _middle.distance_to(Vector2(here.x, here.z)) < _SLACK:
		return
	_middle = Vector2(here.x, here.z).snapped(Vector2.ONE * _METRES_A_PIXEL)
	var corner := _middle - Vector2.ONE * _SIDE * _METRES_A_PIXEL / 2.0
	var heights := Image.create_empty(_SIDE, _SIDE, false, Image.FORMAT_RH)
	for y: int in _SIDE:
		for x: int in _SIDE:
			var at := Vector2i((corner + Vector2(x, y) * _METRES_A_PIXEL) / Waystone.Terrain.SPACING)
			heights.set_pixel(x, y, Color(_terrain.corner(at.x, at.y) - _terrain.water, 0.0, 0.0))
	texture = ImageTexture.create_from_image(heights)
	scale = Vector2.ONE * _METRES_A_PIXEL
	position = corner - scale / 2.0
