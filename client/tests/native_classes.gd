extends SceneTree
## Prints the names of the engine's classes.


func _initialize() -> void:
	print(" ".join(ClassDB.get_class_list()))
	quit()
