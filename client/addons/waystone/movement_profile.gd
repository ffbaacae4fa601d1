extends RefCounted
## The numbers of one way to move, as the server's content gives them.
##
## docs/movement.md explains each. A game should read them, and never change them.

## Steps a second.
const TICK_RATE := 20

## Empty for the content's [code][movement][/code] table itself.
var name := ""
var walk_speed := 0.0
var sprint_speed := 0.0
var acceleration := 0.0
var air_control := 0.0
var jump_speed := 0.0
var air_jumps := 0
var gravity := 0.0
var max_slope := 0.0
var step_height := 0.0
var step_down := 0.0
var body_radius := 0.0
var body_height := 0.0
var wade_depth := 0.0
var swim_speed := 0.0
var dive := false
var float_speed := 0.0
var fly_speed := 0.0
var dash_speed := 0.0
## In seconds.
var dash_time := 0.0
var dash_cooldown := 0.0
## The settings of each of the game's own moves that the profile has, by name.
var moves := {}

var _index := 0
# The same moves in order of name, each as [its input's index, its function, its settings].
@warning_ignore("unused_private_class_variable")
var _moves: Array[Array] = []


## The number of steps that last at least this long.
static func steps(seconds: float) -> int:
	return ceili(roundf(seconds * 1000.0) * TICK_RATE / 1000.0)


func _init(numbers: Dictionary, index := 0) -> void:
	_index = index
	for key: String in numbers:
		set(key, int(numbers[key]) if key == "air_jumps" else numbers[key])
