extends PanelContainer
## A character on a turning plinth. Dragging turns it by hand.

@export_range(0.0, 3.0, 0.05, "suffix:rad/s") var turn_speed := 0.3

@onready var figure: Node3D = %Figure


func _process(delta: float) -> void:
	%Turntable.rotate_y(turn_speed * delta)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		%Turntable.rotate_y(event.relative.x * 0.01)


func display(character_name: String, look: int) -> void:
	%Name.text = character_name
	figure.look = look
