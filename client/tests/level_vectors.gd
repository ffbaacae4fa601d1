extends SceneTree
## Plays walks in levels through the addon, and prints where each input leaves the body.

const Level := preload("res://addons/waystone/level.gd")
const Movement := preload("res://addons/waystone/movement.gd")


func _init() -> void:
	for line: String in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		print(_play(JSON.parse_string(line)))
	quit()


# Numbers come and go as bytes, since Godot's JSON may change their last bits.
func _play(walk: Dictionary) -> String:
	var level := Level.parse(FileAccess.get_file_as_bytes(walk["level"]))
	if level.error != "":
		return level.error
	var start := Marshalls.base64_to_raw(walk["start"]).to_float64_array()
	var body := Movement.WaystoneBody.new()
	body.x = start[0]
	body.y = start[1]
	body.z = start[2]
	body.haste = int(walk["haste"])
	var path := PackedFloat64Array()
	for input: float in walk["inputs"]:
		Movement.move(body, int(input), level)
		path.append_array([body.x, body.y, body.z])
	return Marshalls.raw_to_base64(path.to_byte_array())
