extends Node
## Starts the example game or, given "-- --probe", the headless probe.


func _ready() -> void:
	var is_probe := "--probe" in OS.get_cmdline_user_args()
	var program: GDScript = load("res://probe/probe.gd" if is_probe else "res://example/app.gd")
	add_child(program.new())
