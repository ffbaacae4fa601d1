extends "../plugin_window.gd"
## Both sides of a trade. Items are offered from the bag, which opens beside it.

const Bag := preload("../rpc/bag.gd")
const Items := preload("../items.gd")
const Slot := preload("../ui/slot.gd")
const Trade := preload("../rpc/trade.gd")

@export var slot_scene: PackedScene
## After their offer changes, so that it cannot be swapped under a click.
@export_range(0.0, 5.0, 0.1, "suffix:s") var pause_time := 1.0

var _trade: Trade = Waystone.group(Trade)
var _revision := 0
var _mine := {}
var _theirs := {}
var _i_accept := false
var _pause := 0.0

@onready var _my_caption: Label = %MyCaption
@onready var _their_caption: Label = %TheirCaption
@onready var _my_items: Control = %MyItems
@onready var _their_items: Control = %TheirItems
@onready var _gold: SpinBox = %Gold
@onready var _accept: Button = %Accept


func _setup() -> void:
	_trade.on_state.connect(_on_state)
	_trade.on_ended.connect(_on_ended)
	Waystone.group(Bag).on_contents.connect(_gold.set_max.unbind(4))
	Waystone.zone_entered.connect(dismiss.unbind(1))
	closed.connect(_trade.send_cancel)


func _process(delta: float) -> void:
	_pause = maxf(_pause - delta, 0.0)
	_accept.disabled = _i_accept or _pause > 0.0 or (_mine.is_empty() and _theirs.is_empty())


func _on_state(partner: String, revision: int, mine: Dictionary, theirs: Dictionary, i_accept: bool, they_accept: bool) -> void:
	if theirs != _theirs:
		_pause = pause_time
		_accept.disabled = true
	_revision = revision
	_mine = mine
	_theirs = theirs
	_i_accept = i_accept
	title.text = "Trade with " + partner
	_show_side(_their_caption, _their_items, "They give", theirs, they_accept)
	_show_side(_my_caption, _my_items, "You give", mine, i_accept)
	for slot: Slot in _my_items.get_children():
		slot.pressed.connect(_trade.send_offer.bind(slot.item, 0))
	if not visible:
		_gold.value = 0
		show()
		set_deal("Offer", _offer_more)


func _on_ended(completed: bool, message: String) -> void:
	dismiss()
	game.chat.add_line("system", "", message)
	if completed:
		Sounds.play(&"pickup")


func _show_side(label: Label, items: Control, who: String, offer: Dictionary, accepts: bool) -> void:
	label.text = who + (" nothing" if offer.is_empty() else "")
	if offer.has(Items.GOLD): # in words, since a slot has room for only five digits
		label.text += " %d gold" % offer[Items.GOLD]
	label.text += " (accepted)" if accepts else ""
	label.theme_type_variation = &"GoodLabel" if accepts else &""
	clear(items)
	for id: String in offer:
		if id != Items.GOLD:
			var slot: Slot = slot_scene.instantiate()
			slot.show_stack(id, offer[id])
			items.add_child(slot)
		if Items.is_unique(id): # in words too, since two of a kind look alike
			label.text += "\n%s: %s" % [Items.find(id)["name"], Items.numbers(id)]


func _offer_more(item: String, count: int) -> void:
	_trade.send_offer(item, 1 if Items.is_unique(item) else _mine.get(item, 0) + count)


func _offer_gold() -> void:
	_gold.apply()
	_gold.get_line_edit().release_focus()
	_trade.send_offer(Items.GOLD, int(_gold.value))


func _on_accept_pressed() -> void:
	_trade.send_accept(_revision)
