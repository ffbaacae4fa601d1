extends RefCounted
## A game's movement profiles, with the scripts of its own moves.

const WaystoneProfile := preload("res://addons/waystone/movement_profile.gd")

## The base profile, and then those with names.
var profiles: Array[WaystoneProfile] = []
## The names of the game's own moves, in the order of their inputs.
var moves: Array[String] = []
## The moves that have no script.
var missing: Array[String] = []


## [param described] is the content's "movement". The move NAME is the static
## function step of NAME.gd in [param folder].
func _init(described: Array, folder := "res://moves") -> void:
	for numbers: Dictionary in described:
		profiles.append(WaystoneProfile.new(numbers, profiles.size()))
		for move: String in profiles[-1].moves:
			if not moves.has(move):
				moves.append(move)
	moves.sort()
	for input: int in moves.size():
		var path := folder.path_join(moves[input].validate_filename() + ".gd")
		var step := Callable(load(path), &"step") if ResourceLoader.exists(path) else Callable()
		if not step.is_valid():
			missing.append(moves[input])
		for profile: WaystoneProfile in profiles:
			if profile.moves.has(moves[input]):
				profile._moves.append([input, step, profile.moves[moves[input]]])
