extends Sprite2D
## Shows whether the door above it is open.


func show_open(open: bool) -> void:
	frame = 1 if open else 0
