extends SceneTree
## Plays the shared vectors through the addon, and prints the paths that it takes.

const Movement := preload("res://addons/waystone/movement.gd")
const Predictor := preload("res://addons/waystone/movement_predictor.gd")
const Terrain := preload("res://addons/waystone/terrain.gd")
const View := preload("res://addons/waystone/snapshot.gd")


func _init() -> void:
	for line: String in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		print(JSON.stringify(_play(JSON.parse_string(line)), "", true, true))
	quit()


func _play(vector: Dictionary) -> Dictionary:
	var terrain := Terrain.new(vector["terrain"])
	var predictor := Predictor.new(terrain)
	var view := View.new(9)
	view.own.x = vector["start"][0]
	view.own.y = vector["start"][1]
	view.own.z = vector["start"][2]
	view.own.haste = int(vector["haste"])
	predictor.reconcile(view)

	var path := []
	for input: float in vector["inputs"]:
		# The server answers 5 steps in. Every other time the client is wrong, and must
		# replay the other 15.
		var is_wrong := path.size() % 2 == 1
		view.own = predictor.body.copy()
		view.applied = 20 * path.size() + 5
		for _step: int in 5:
			Movement.move(view.own, int(input), terrain)
		if is_wrong:
			predictor.body.haste += 1
		for _step: int in 20:
			predictor.step(int(input))
		var predicted := predictor.body
		predictor.reconcile(view)
		if is_wrong == (predictor.body == predicted):
			push_error("The predictor must replay when it is wrong, and only then.")
		path.append([predictor.body.x, predictor.body.y, predictor.body.z])
	return {"name": vector["name"], "path": path, "payload": predictor.payload(view).hex_encode()}
