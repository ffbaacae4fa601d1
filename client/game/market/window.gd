extends "../plugin_window.gd"
## What is for sale, and the player's own listings. Items to sell are chosen in the bag,
## which opens beside it.

const Items := preload("../items.gd")
const Market := preload("../rpc/market.gd")

const _ORDERS: Array[String] = ["newest", "oldest", "cheapest", "dearest"]
const _HISTORY_DAYS := 3

var _market: Market = Waystone.group(Market)
var _cursor := ""
var _next := ""
# What is about to be sold. The key is new for each offer, so that no click lists one twice.
var _item := ""
var _count := 0
var _key := ""

@onready var _show_all: Button = %ShowAll
@onready var _show_own: Button = %ShowOwn
@onready var _searching: Control = %Searching
@onready var _words: LineEdit = %Words
@onready var _order: OptionButton = %Order
@onready var _selling: Control = %Selling
@onready var _offer: Label = %Offer
@onready var _price: SpinBox = %Price
@onready var _sell: Button = %Sell
@onready var _terms: Label = %Terms
@onready var _history: Label = %History
@onready var _scroll: ScrollContainer = %Scroll
@onready var _rows: VBoxContainer = %Rows
@onready var _first_page: Button = %First
@onready var _next_page: Button = %Next


func _setup() -> void:
	fit_scroll(_scroll, _rows)
	for order: String in _ORDERS:
		_order.add_item(order.capitalize())
	_choose("", 0)
	_show_all.pressed.connect(_show_tab.bind(false))
	_show_own.pressed.connect(_show_tab.bind(true))
	_words.text_submitted.connect(_on_search.unbind(1))
	_order.item_selected.connect(_on_search.unbind(1))
	_first_page.pressed.connect(_list.bind(""))
	_next_page.pressed.connect(func() -> void: _list(_next))
	_sell.pressed.connect(_on_sell)
	visibility_changed.connect(_on_visibility_changed)
	_market.on_terms.connect(_on_terms)
	_market.on_found.connect(_on_listings)
	_market.on_own.connect(_on_listings)
	_market.on_prices.connect(_on_prices)
	_market.on_done.connect(_on_done)


func _forget() -> void:
	clear(_rows)
	_choose("", 0)


func _on_visibility_changed() -> void:
	if visible:
		_show_tab(_selling.visible)


func _show_tab(is_selling: bool) -> void:
	set_deal("Choose" if is_selling else "", _choose)
	_selling.visible = is_selling
	_searching.visible = not is_selling
	_history.hide()
	_list("")


func _on_search() -> void:
	_words.release_focus()
	_list("")


func _list(cursor: String) -> void:
	_cursor = cursor
	if not is_available:
		return
	if _selling.visible:
		_market.send_list_own(cursor)
	else:
		_market.send_search(_words.text, _ORDERS[_order.selected], cursor)


func _on_terms(listing_fee: float, sale_fee: float, seconds: int) -> void:
	is_available = true
	_terms.text = "A listing lasts %s hours." % String.num(seconds / 3600.0, 2).trim_suffix(".0")
	if listing_fee > 0.0:
		_terms.text += " It costs %s%% of the total." % listing_fee
	if sale_fee > 0.0:
		_terms.text += " The market keeps %s%% of a sale." % sale_fee
	_terms.text += " Your gold comes by mail."


func _on_listings(listings: Array, next: String) -> void:
	_next = next
	_next_page.visible = next != ""
	_first_page.visible = _cursor != ""
	clear(_rows)
	for listing: Dictionary in listings:
		_add_listing(listing)
	if listings.is_empty():
		add_note(_rows, "You have nothing for sale." if _selling.visible else "Nothing like that is for sale.")


func _add_listing(listing: Dictionary) -> void:
	var item: String = listing["item"]
	var note: String = "From " + listing["seller"]
	if Items.is_unique(item):
		note += ". " + Items.numbers(item)
	elif listing["count"] > 1:
		note += ", %d gold each" % listing["price"]
	var row := add_row(_rows, "%d %s for %d gold" % [listing["count"], Items.find(item)["name"], listing["total"]], note)
	row.tooltip_text = Items.numbers(item)
	add_choice(row, "Prices", _market.send_ask_prices.bind(item.get_slice("#", 0)))
	if listing["own"]:
		add_choice(row, "Take back", _market.send_cancel.bind(listing["id"]))
	else:
		add_sure_choice(row, "Buy", _market.send_buy.bind(listing["id"]))


func _on_prices(item: String, days: Array) -> void:
	var lines := PackedStringArray(["%s: %s" % [Items.find(item)["name"], "latest prices" if days else "none has been sold"]])
	for day: Dictionary in days.slice(0, _HISTORY_DAYS):
		lines.append("{day}: {count} sold at {low} to {high}, {average} on average".format(day))
	_history.text = "\n".join(lines)
	_history.show()


func _choose(item: String, count: int) -> void:
	_item = item
	_count = count
	_key = Crypto.new().generate_random_bytes(16).hex_encode()
	_sell.disabled = item == ""
	_offer.text = "%d %s" % [count, Items.find(item)["name"]] if item else "Choose what to sell in your bag."
	if item:
		_market.send_ask_prices(item.get_slice("#", 0))


func _on_sell() -> void:
	_price.apply()
	_price.get_line_edit().release_focus()
	_market.send_sell(_key, _item, _count, int(_price.value))


func _on_done(ok: bool) -> void:
	if ok:
		_choose("", 0)
	_list(_cursor)
