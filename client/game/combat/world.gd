extends Node3D
## The basic attack.

const Game := preload("res://example/game.gd")

var _is_attacking := false
var _cooldown := 0.0

@onready var _game := Game.of(self)


func _process(delta: float) -> void:
	_cooldown = maxf(_cooldown - delta, 0.0)
	_is_attacking = _is_attacking and _game.can_act() and Input.is_action_pressed(&"attack")
	if _is_attacking:
		_attack()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"attack") and _game.can_act():
		_is_attacking = true
		_attack()


# The swing shows at once. What it hits is for the server to say.
func _attack() -> void:
	var caster := get_tree().get_first_node_in_group(&"caster")
	if _cooldown == 0.0 and Waystone.content.has("combat") and not (caster and caster.casting):
		_cooldown = Waystone.content["combat"]["cooldown"]
		Waystone.act("attack", Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw))
		_game.own.figure.swing()
		Sounds.play(&"swing")
