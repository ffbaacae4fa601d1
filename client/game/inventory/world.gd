extends Node3D
## Picking up loot, and the key that drinks a potion.

const Bag := preload("../rpc/bag.gd")
const Game := preload("res://example/game.gd")
const Items := preload("../items.gd")
const Loot := preload("loot.gd")
const Uniques := preload("../rpc/uniques.gd")

var _bag: Bag = Waystone.group(Bag)
var _items := PackedStringArray()

@onready var _game := Game.of(self)


func _ready() -> void:
	Settings.list_action(&"heal", "Drink a potion")
	_game.add_interaction(_offer, _pick_up)
	_bag.on_contents.connect(_on_contents.unbind(3))
	Waystone.group(Uniques).on_properties.connect(Items.remember)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"heal") and _game.is_steering():
		for item: String in _items:
			if Items.find(item)["heal"] > 0:
				_bag.send_use(item)
				return
		_game.chat.add_line("system", "", "You have nothing to drink.")


func _on_contents(_gold: int, items: PackedStringArray) -> void:
	_items = items


func _offer(entity: Waystone.Entity) -> String:
	var loot := $Spawner.node_of(entity) as Loot
	return "Pick up" if loot and loot.is_for_player() else ""


func _pick_up(entity: Waystone.Entity) -> void:
	_bag.send_pick_up(entity.id)
	Sounds.play(&"pickup")
