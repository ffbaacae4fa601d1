extends SceneTree
## Godot's side of "waystone moves check": takes the steps in one file, and writes the
## state after each to another.

const WaystoneInput := preload("res://addons/waystone/movement_input.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystoneRules := preload("res://addons/waystone/movement_rules.gd")
const WaystoneState := preload("res://addons/waystone/movement_state.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")


func _initialize() -> void:
	# A script that fails returns nothing, which ends Godot too.
	quit(0 if _check(OS.get_cmdline_user_args()) else 1)


func _check(paths: PackedStringArray) -> bool:
	var question: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(paths[0]))
	var rules := WaystoneRules.new(question["movement"], question["folder"])
	for move: String in rules.missing:
		printerr("The move %s needs a static function step in %s/%s.gd." % [move, question["folder"], move])
	if rules.missing:
		return false
	var results := []
	for walk: Dictionary in question["walks"]:
		_play(walk, rules, results)
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify(results))
	return true


func _play(walk: Dictionary, rules: WaystoneRules, results: Array) -> void:
	var ground: RefCounted
	if walk.has("level"):
		ground = WaystoneLevel.parse(FileAccess.get_file_as_bytes(walk["level"]))
	else:
		ground = WaystoneTerrain.new(walk["terrain"])
	var movement := WaystoneMovement.new(ground)
	var state := WaystoneState.new()
	var after := PackedByteArray()
	for step: Dictionary in walk["steps"]:
		# As in a game, the state is decoded only when the server's differs.
		var before := Marshalls.base64_to_raw(step["before"])
		if before != after:
			state.decode(before, rules.profiles)
		var input := WaystoneInput.new(Vector3.ZERO, 0.0, int(step["input"][3]))
		input.x = int(step["input"][0])
		input.y = int(step["input"][1])
		input.z = int(step["input"][2])
		for i: int in WaystoneInput.MAX_MOVES:
			input.moves.encode_s8(i, int(step["moves"][i]))
		movement.advance(state, input)
		after = state.encode()
		results.append({"state": Marshalls.raw_to_base64(after), "checksum": WaystoneState.checksum(after)})
