extends ColorRect
## Reddens the view when the player is hurt or dead.

const Combat := preload("../rpc/combat.gd")
const Game := preload("res://example/game.gd")

@export_range(0.0, 1.0) var hurt_opacity := 0.25
@export_range(0.0, 1.0) var dead_opacity := 0.45

@onready var _game := Game.of(self)


func _ready() -> void:
	Waystone.group(Combat).on_hit.connect(_on_hit)


func _process(delta: float) -> void:
	var is_dead := _game.own != null and _game.own.fallen
	%Epitaph.visible = is_dead
	color.a = move_toward(color.a, dead_opacity if is_dead else 0.0, delta * 0.7)


func _on_hit(_attacker: int, target: int, damage: int) -> void:
	if damage > 0 and Waystone.own and target == Waystone.own.id:
		color.a = maxf(color.a, hurt_opacity)
