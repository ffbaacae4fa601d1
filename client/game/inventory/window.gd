extends "../plugin_window.gd"
## The bag, what is worn, and what can be done with the chosen stack.

const Bag := preload("../rpc/bag.gd")
const Items := preload("../items.gd")
const Slot := preload("../ui/slot.gd")

@export var slot_scene: PackedScene

var _bag: Bag = Waystone.group(Bag)
var _choice := ButtonGroup.new()
# The slots of the body that are laid out.
var _body := []
# The window that takes items from the bag, and whether the bag opened for its sake.
var _dealer: Control
var _opened_for_dealer := false
var _on_deal: Callable

@onready var _grid: GridContainer = %Grid
@onready var _worn: Control = %Worn
@onready var _purse: Label = %Purse
@onready var _waiting: Label = %Waiting
@onready var _about: Label = %About
@onready var _amount: SpinBox = %Amount
@onready var _use: Button = %Use
@onready var _deal: Button = %Deal
@onready var _split: Button = %Split
@onready var _discard: Button = %Discard
@onready var _scroll: ScrollContainer = %Scroll


func _setup() -> void:
	fit_scroll(_scroll, _grid)
	_choice.pressed.connect(_describe.unbind(1))
	_bag.on_contents.connect(_on_contents)


## Answers another window's set_deal().
func serve(dealer: Control, verb: String, action: Callable) -> void:
	if not verb:
		if dealer == _dealer:
			_end_deal()
		return
	if _dealer:
		_dealer.hidden.disconnect(_end_deal)
	_opened_for_dealer = not visible or (_dealer != null and _opened_for_dealer)
	_dealer = dealer
	_dealer.hidden.connect(_end_deal)
	_on_deal = action
	_deal.text = verb
	_deal.show()
	show()


func _end_deal() -> void:
	_dealer.hidden.disconnect(_end_deal)
	_dealer = null
	_deal.hide()
	if _opened_for_dealer:
		hide()


func _on_contents(gold: int, items: PackedStringArray, counts: PackedInt64Array, worn: Dictionary, waiting: Dictionary) -> void:
	is_available = true
	_purse.text = "%d gold" % gold
	_purse.visible = gold > 0 or Waystone.content["items"].has(Items.GOLD)
	if _grid.get_child_count() != items.size():
		_lay_out(items.size())
	for i: int in items.size():
		_grid.get_child(i).show_stack(items[i], counts[i])
	if _body != Items.slots():
		_lay_out_body()
	for i: int in _body.size():
		_worn.get_child(i).show_stack(worn.get(_body[i], ""), 1)
	var names := waiting.keys().map(func(id: String) -> String: return "%d %s" % [waiting[id], Items.find(id)["name"]])
	_waiting.text = "Waiting for room: " + ", ".join(names)
	_waiting.visible = not waiting.is_empty()
	_describe()


func _lay_out(slots: int) -> void:
	clear(_grid)
	for i: int in slots:
		var slot: Slot = slot_scene.instantiate()
		slot.index = i
		slot.toggle_mode = true
		slot.button_group = _choice
		slot.dropped.connect(_bag.send_move.bind(i))
		slot.activated.connect(_activate.bind(slot))
		_grid.add_child(slot)


func _lay_out_body() -> void:
	_body = Items.slots()
	clear(_worn)
	for id: String in _body:
		var slot: Slot = slot_scene.instantiate()
		slot.placeholder = Waystone.content["slots"][id]["name"]
		slot.pressed.connect(_take_off.bind(slot, id))
		_worn.add_child(slot)


# The chosen slot, or null if there is none or it is empty.
func _chosen() -> Slot:
	var slot := _choice.get_pressed_button() as Slot
	return slot if slot and slot.item else null


func _count() -> int:
	_amount.apply()
	_amount.get_line_edit().release_focus()
	return int(_amount.value)


func _describe() -> void:
	var slot := _chosen()
	var item := Items.find(slot.item if slot else "")
	_use.text = "Put on" if item["slot"] else "Use"
	_use.disabled = not item["slot"] and not item["consumable"]
	_deal.disabled = slot == null
	_split.disabled = slot == null or slot.count < 2
	_discard.disabled = slot == null
	_discard.text = "Discard"
	_amount.max_value = slot.count if slot else 1
	_amount.value = _amount.max_value
	if slot:
		_about.text = "%s: %s\n%s" % [item["name"], Items.numbers(slot.item), item["description"]]
	else:
		_about.text = "Click to choose, right-click to use, drag to move."


func _activate(slot: Slot) -> void:
	if slot.item:
		_bag.send_use(slot.item)


func _take_off(slot: Slot, id: String) -> void:
	if slot.item:
		_bag.send_unequip(id)


func _on_use_pressed() -> void:
	_activate(_chosen())


func _on_deal_pressed() -> void:
	_on_deal.call(_chosen().item, _count())


# It splits off the amount, or half if that is still the whole stack.
func _on_split_pressed() -> void:
	_bag.send_split(_chosen().index, _count() if _count() < _chosen().count else _chosen().count >> 1)


# It cannot be undone, so it takes two clicks.
func _on_discard_pressed() -> void:
	if _discard.text == "Discard":
		_discard.text = "Really?"
	else:
		_bag.send_discard(_chosen().item, _count())
		_discard.text = "Discard"
