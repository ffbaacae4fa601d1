extends Node2D
## Draws an entity as a person who walks. The scene's synchronizer sets the properties.

# The rows of the sprite sheets.
enum Row { DOWN, SIDE, UP }

@export var shirts: Array[Color] = [Color("e8606a"), Color("4a90e0"), Color("f5c542"), Color("a878d8"), Color("f2f0e6")]
@export var pixels_per_frame := 9.0

var look := 0:
	set(value):
		look = value
		$Shirt.modulate = shirts[posmod(look, shirts.size())]
var facing := Vector2.DOWN
var velocity := Vector2.ZERO

var _walked := 0.0

@onready var _sprites: Array[Sprite2D] = [$Body, $Shirt]


func _process(delta: float) -> void:
	var speed := velocity.length()
	_walked = _walked + speed * delta if speed > 1.0 else 0.0
	var row := Row.SIDE if absf(facing.x) > 0.6 else (Row.DOWN if facing.y > 0.0 else Row.UP)
	for sprite: Sprite2D in _sprites:
		sprite.frame_coords = Vector2i(ceili(_walked / pixels_per_frame) % sprite.hframes, row)
		sprite.flip_h = row == Row.SIDE and facing.x < 0.0
