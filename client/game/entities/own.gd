extends Node
## What the player sees of their own character. The scene's synchronizer sets the
## properties.

const Game := preload("res://example/game.gd")
const Items := preload("../items.gd")
const Props := preload("../props.gd")

const _CAMERA_FALL := 1.2

var game: Game
## The share that is left.
var health := 1.0
## The id of the weapon in hand.
var held := "":
	set(value):
		held = value
		game.hands.hold(Props.weapon(Items.find(held)) if held else null)


func _process(delta: float) -> void:
	game.camera.v_offset = move_toward(game.camera.v_offset, -_CAMERA_FALL if health == 0.0 else 0.0, delta * 4.0)
