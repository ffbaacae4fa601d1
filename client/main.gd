extends Node
## The main scene. Given "-- --probe", it runs the headless probe in place of the game.


func _enter_tree() -> void:
	if "--probe" in OS.get_cmdline_user_args():
		$App.free()
		add_child(load("res://probe/probe.gd").new())
