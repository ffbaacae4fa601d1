extends "panel.gd"
## Both sides of a trade. Items are offered from the bag, which opens beside it.

const BagWindow := preload("bag_window.gd")
const Items := preload("../items.gd")
const Slot := preload("slot.gd")
const Trade := preload("res://addons/waystone/rpc/trade.gd")

# After their offer changes, so that it cannot be swapped under a click.
const _PAUSE_SECONDS := 1.0

var _trade: Trade
var _bag_window: BagWindow
var _revision := 0
var _mine := {}
var _theirs := {}
var _i_accept := false
var _pause := 0.0

var _my_caption: Label
var _their_caption: Label
var _my_items := HFlowContainer.new()
var _their_items := HFlowContainer.new()
var _gold := SpinBox.new()
var _accept: Button


func _init(trade: Trade, bag_window: BagWindow) -> void:
	super(400.0)
	_trade = trade
	_bag_window = bag_window
	_their_caption = _add_side(_their_items)
	_my_caption = _add_side(_my_items)
	var money := Style.row(body)
	money.add_child(_gold)
	Style.button(money, "Offer this much gold", _offer_gold)
	Style.paragraph(body, "Offer items from your bag. Click one here to take it back.")
	_accept = Style.button(body, "Accept", func() -> void: trade.send_accept(_revision), true)

	trade.on_state.connect(_on_state)
	trade.on_ended.connect(dismiss.unbind(2))
	closed.connect(trade.send_cancel)
	hidden.connect(bag_window.set_deal.bind("", Callable()))


func _process(delta: float) -> void:
	_pause = maxf(_pause - delta, 0.0)
	_accept.disabled = _i_accept or _pause > 0.0 or (_mine.is_empty() and _theirs.is_empty())
	_gold.max_value = _bag_window.gold


func _add_side(items: Control) -> Label:
	var caption := Style.paragraph(body, "", Style.TEXT)
	caption.max_lines_visible = 5 # each slot's tooltip has the rest
	items.custom_minimum_size.y = Slot.SIDE
	body.add_child(items)
	return caption


func _on_state(partner: String, revision: int, mine: Dictionary, theirs: Dictionary, i_accept: bool, they_accept: bool) -> void:
	if theirs != _theirs:
		_pause = _PAUSE_SECONDS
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
		_bag_window.set_deal("Offer", _offer_more)
		_bag_window.show()
		show()


func _show_side(caption: Label, items: Control, who: String, offer: Dictionary, accepts: bool) -> void:
	caption.text = who + (" nothing" if offer.is_empty() else "")
	if offer.has(Items.GOLD): # in words, since a slot has room for only five digits
		caption.text += " %d gold" % offer[Items.GOLD]
	caption.text += " (accepted)" if accepts else ""
	caption.add_theme_color_override(&"font_color", Color("8fe0a0") if accepts else Style.TEXT)
	clear(items)
	for id: String in offer:
		if id != Items.GOLD:
			var slot := Slot.new()
			slot.show_stack(id, offer[id])
			items.add_child(slot)
		if Items.is_unique(id): # in words too, since two of a kind look alike
			caption.text += "\n%s: %s" % [Items.find(id)["name"], Items.numbers(id)]


func _offer_more(item: String, count: int) -> void:
	_trade.send_offer(item, 1 if Items.is_unique(item) else _mine.get(item, 0) + count)


func _offer_gold() -> void:
	_gold.apply()
	_gold.get_line_edit().release_focus()
	_trade.send_offer(Items.GOLD, int(_gold.value))
