extends SceneTree
## Plays walks in levels through the addon, and prints where each input leaves the body.

const Controls := preload("res://addons/waystone/movement_input.gd")
const Level := preload("res://addons/waystone/level.gd")
const Movement := preload("res://addons/waystone/movement.gd")
const Rules := preload("res://addons/waystone/movement_rules.gd")
const State := preload("res://addons/waystone/movement_state.gd")


func _init() -> void:
	for line: String in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		print(_play(JSON.parse_string(line)))
	quit()


# Numbers come and go as bytes, since Godot's JSON may change their last bits.
func _play(walk: Dictionary) -> String:
	var level := Level.parse(FileAccess.get_file_as_bytes(walk["level"]))
	if level.error != "":
		return level.error
	var body := State.new()
	body.decode(Marshalls.base64_to_raw(walk["start"]), Rules.new([walk["profile"]]).profiles)
	var movement := Movement.new(level)
	var path := PackedFloat64Array()
	for numbers: Array in walk["inputs"]:
		var input := Controls.new(Vector3.ZERO, 0.0, int(numbers[2]))
		input.x = int(numbers[0])
		input.z = int(numbers[1])
		movement.advance(body, input)
		path.append_array([body.x, body.y, body.z])
	return Marshalls.raw_to_base64(path.to_byte_array())
