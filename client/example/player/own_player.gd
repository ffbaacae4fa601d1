extends "player.gd"
## The player's own character, which in first person is only an arm, and the sound of
## its feet.

## The way from one footstep to the next.
@export_range(0.5, 5.0, 0.1, "suffix:m") var stride := 1.5

var _walked := 0.0
var _was_airborne := false


func _ready() -> void:
	super()
	_game.camera.hands.follow(figure)


func _process(delta: float) -> void:
	_game.camera.is_lowered = fallen
	figure.visible = _game.camera.shows_character()

	var player := Waystone.player
	if not player.airborne and not player.swimming:
		_walked += Vector2(player.velocity.x, player.velocity.z).length() * delta
	if player.airborne and not _was_airborne and player.velocity.y > 0.0:
		Sounds.play(&"jump")
	elif _walked > stride or (_was_airborne and not player.airborne):
		_walked = 0.0
		Sounds.play(&"step")
	_was_airborne = player.airborne
