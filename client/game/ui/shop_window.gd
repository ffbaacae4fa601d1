extends "panel.gd"
## A vendor's wares. Selling is done from the bag, which opens beside it.

const BagWindow := preload("bag_window.gd")
const Items := preload("../items.gd")
const Slot := preload("slot.gd")
const Talk := preload("res://addons/waystone/rpc/talk.gd")

const _MOST_ROWS := 7

var _talk: Talk
var _bag_window: BagWindow
var _scroll := ScrollContainer.new()
var _wares := VBoxContainer.new()


func _init(talk: Talk, bag_window: BagWindow) -> void:
	super(420.0)
	_talk = talk
	_bag_window = bag_window
	_wares.size_flags_horizontal = SIZE_EXPAND_FILL
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.add_child(_wares)
	body.add_child(_scroll)
	Style.paragraph(body, "To sell something, choose it in your bag.")
	talk.on_shop.connect(_on_shop)
	closed.connect(talk.send_leave)
	closed.connect(bag_window.hide)
	closed.connect(bag_window.set_deal.bind("", Callable()))


func _on_shop(id: String) -> void:
	var npc: Dictionary = Waystone.content["npcs"][id]
	title.text = npc["name"]
	clear(_wares)
	for ware: String in npc["sells"]:
		_add_ware(ware)
	_scroll.custom_minimum_size.y = mini(npc["sells"].size(), _MOST_ROWS) * (Slot.SIDE + 8.0)
	_bag_window.set_deal("Sell", _talk.send_sell)
	_bag_window.show()
	show()


func _add_ware(id: String) -> void:
	var item := Items.find(id)
	var row := Style.row(_wares)
	var picture := Slot.new()
	picture.show_stack(id, 1)
	picture.focus_mode = FOCUS_NONE
	row.add_child(picture)
	var words := VBoxContainer.new()
	words.size_flags_horizontal = SIZE_EXPAND_FILL
	words.add_theme_constant_override(&"separation", 0)
	Style.label(words, item["name"])
	Style.label(words, Items.numbers(id), 13, Style.MUTED)
	row.add_child(words)
	var buy := Style.button(row, "Buy for %d" % item["price"], _talk.send_buy.bind(id, 1))
	buy.size_flags_horizontal = SIZE_SHRINK_END
	buy.size_flags_vertical = SIZE_SHRINK_CENTER
	buy.custom_minimum_size.x = 120.0
