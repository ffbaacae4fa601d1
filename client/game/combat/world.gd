extends Node3D
## Attacking, and the blows that land on monsters.

const Combat := preload("../rpc/combat.gd")
const Game := preload("res://example/game.gd")
const Monster := preload("monster.gd")

var _is_attacking := false
var _cooldown := 0.0

@onready var _game := Game.of(self)


func _ready() -> void:
	Waystone.group(Combat).on_hit.connect(_on_hit)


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
	if _cooldown == 0.0 and Waystone.content.has("combat"):
		_cooldown = Waystone.content["combat"]["cooldown"]
		Waystone.act("attack", Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw))
		_game.own.swing()
		Sounds.play(&"swing")


func _on_hit(_attacker: int, target: int, damage: int) -> void:
	var victim: Waystone.Entity = Waystone.entities.get(target)
	if victim:
		Sounds.play_at(&"hit", victim.position)
	var monster := $Spawner.node_of(victim) as Monster
	if monster:
		monster.show_damage(damage)
