extends Node3D
## Greeting an NPC.

const Game := preload("res://example/game.gd")
const Talk := preload("../rpc/talk.gd")

var _talk: Talk = Waystone.group(Talk)


func _ready() -> void:
	Game.of(self).add_interaction(_offer, _greet)


func _offer(entity: Waystone.Entity) -> String:
	return "Talk to " + entity.title if entity.has_component(&"Npc") else ""


func _greet(entity: Waystone.Entity) -> void:
	_talk.send_greet(entity.id)
