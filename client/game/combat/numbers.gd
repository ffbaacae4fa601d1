extends Node3D
## Floats a number up from each blow and heal that the player gives or takes.

const Combat := preload("../rpc/combat.gd")

@export var number_scene: PackedScene
@export var dealt_colour := Color("ffe066")
@export var taken_colour := Color("ff6a50")
@export var healed_colour := Color("70e090")


func _ready() -> void:
	Waystone.group(Combat).on_hit.connect(_on_hit)
	Waystone.group(Combat).on_healed.connect(_on_healed)


func _on_hit(_attacker: int, target: int, damage: int) -> void:
	var victim: Waystone.Entity = Waystone.entities.get(target)
	if victim and (damage > 0 or not victim.is_own): # a shield of the player's own works quietly
		Sounds.play_at(&"hit", victim.position)
		_float(victim, str(damage), taken_colour if victim.is_own else dealt_colour)


func _on_healed(_healer: int, target: int, amount: int) -> void:
	if Waystone.entities.has(target):
		_float(Waystone.entities[target], "+%d" % amount, healed_colour)


func _float(entity: Waystone.Entity, text: String, colour: Color) -> void:
	var number: Label3D = number_scene.instantiate()
	number.text = text
	number.modulate = colour
	number.position = entity.position + Vector3(randf_range(-0.4, 0.4), 1.0, randf_range(-0.4, 0.4))
	add_child(number)
	var rise := number.create_tween()
	rise.tween_property(number, ^"position:y", 0.8, 0.9).as_relative().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	rise.tween_callback(number.queue_free)
