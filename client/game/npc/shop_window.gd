extends "../plugin_window.gd"
## A vendor's wares. Selling is done from the bag, which opens beside it.

const Items := preload("../items.gd")
const Slot := preload("../ui/slot.gd")
const Talk := preload("../rpc/talk.gd")

@export var slot_scene: PackedScene

var _talk: Talk = Waystone.group(Talk)

@onready var _scroll: ScrollContainer = %Scroll
@onready var _wares: Control = %Wares


func _setup() -> void:
	fit_scroll(_scroll, _wares)
	_talk.on_shop.connect(_on_shop)
	Waystone.zone_entered.connect(dismiss.unbind(1))
	closed.connect(_talk.send_leave)


func _on_shop(id: String) -> void:
	var npc: Dictionary = Waystone.content["npcs"][id]
	title.text = npc["name"]
	clear(_wares)
	for ware: String in npc["sells"]:
		_add_ware(ware)
	show()
	set_deal("Sell", _talk.send_sell)


func _add_ware(id: String) -> void:
	var item := Items.find(id)
	var row := add_row(_wares, item["name"], Items.numbers(id))
	var picture: Slot = slot_scene.instantiate()
	picture.show_stack(id, 1)
	picture.focus_mode = FOCUS_NONE
	row.add_child(picture)
	row.move_child(picture, 0)
	add_choice(row, "Buy for %d" % item["price"], _talk.send_buy.bind(id, 1)).custom_minimum_size.x = 104.0
