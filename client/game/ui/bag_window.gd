extends "panel.gd"
## The bag, what is worn, and what can be done with the chosen stack.

const Bag := preload("res://addons/waystone/rpc/bag.gd")
const Items := preload("../items.gd")
const Slot := preload("slot.gd")

const _COLUMNS := 6
const _MOST_ROWS := 4
const _BODY: Array[String] = ["weapon", "body", "charm"]

var gold := 0

var _bag: Bag
var _grid := GridContainer.new()
var _scroll := ScrollContainer.new()
var _worn := {} # Slot by the body's slot
var _choice := ButtonGroup.new()
var _purse: Label
var _waiting: Label
var _about: Label
var _amount := SpinBox.new()
var _use: Button
var _split: Button
var _discard: Button
var _deal: Button
var _on_deal: Callable


func _init(bag: Bag) -> void:
	super(0.0)
	_bag = bag
	title.text = "Bag"
	var top := Style.row(body)
	for place: String in _BODY:
		var slot := Slot.new()
		slot.placeholder = place
		slot.pressed.connect(_take_off.bind(place))
		top.add_child(slot)
		_worn[place] = slot
	_purse = Style.label(top, "", 18, Style.ACCENT)
	_purse.size_flags_horizontal = SIZE_EXPAND_FILL
	_purse.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT

	_grid.columns = _COLUMNS
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.add_child(_grid)
	body.add_child(_scroll)
	_waiting = Style.paragraph(body, "", Style.DANGER)
	_about = Style.paragraph(body, "", Style.TEXT)
	_about.custom_minimum_size.y = 48.0

	var first := Style.row(body)
	_use = Style.button(first, "Use", func() -> void: _activate(_chosen()), true)
	_deal = Style.button(first, "", func() -> void: _on_deal.call(_chosen().item, _count()), true)
	var second := Style.row(body)
	_amount.min_value = 1
	second.add_child(_amount)
	_split = Style.button(second, "Split", func() -> void: bag.send_split(_chosen().index, _part()))
	_discard = Style.button(second, "Discard", _on_discard)

	_choice.pressed.connect(_describe.unbind(1))
	bag.on_contents.connect(_on_contents)
	set_deal("", Callable())


## Adds a button, such as "Sell", that calls [param action] with the chosen item
## and amount. An empty [param verb] takes it away.
func set_deal(verb: String, action: Callable) -> void:
	_deal.text = verb
	_deal.visible = verb != ""
	_on_deal = action
	_describe()


## The id of the first item in the bag that heals, or "".
func first_healing_item() -> String:
	for slot: Slot in _grid.get_children():
		if Items.find(slot.item)["heal"] > 0:
			return slot.item
	return ""


func _on_contents(money: int, items: PackedStringArray, counts: PackedInt64Array, worn: Dictionary, waiting: Dictionary) -> void:
	gold = money
	_purse.text = "%d gold" % gold
	if _grid.get_child_count() != items.size():
		_lay_out(items.size())
	for i: int in items.size():
		_grid.get_child(i).show_stack(items[i], counts[i])
	for place: String in _BODY:
		_worn[place].show_stack(worn.get(place, ""), 1)
	var names := waiting.keys().map(func(id: String) -> String: return "%d %s" % [waiting[id], Items.find(id)["name"]])
	_waiting.text = "Waiting for room: " + ", ".join(names)
	_waiting.visible = not waiting.is_empty()
	_describe()


func _lay_out(slots: int) -> void:
	clear(_grid)
	for i: int in slots:
		var slot := Slot.new()
		slot.index = i
		slot.toggle_mode = true
		slot.button_group = _choice
		slot.add_theme_stylebox_override(&"pressed", Style.box(Color(Style.ACCENT, 0.35)))
		slot.add_theme_stylebox_override(&"hover_pressed", Style.box(Color(Style.ACCENT, 0.45)))
		slot.dropped.connect(_bag.send_move.bind(i))
		slot.activated.connect(_activate.bind(slot))
		_grid.add_child(slot)
	_scroll.custom_minimum_size.y = mini(ceili(float(slots) / _COLUMNS), _MOST_ROWS) * (Slot.SIDE + 4.0)


# The chosen slot, or null if there is none or it is empty.
func _chosen() -> Slot:
	var slot := _choice.get_pressed_button() as Slot
	return slot if slot and slot.item else null


func _count() -> int:
	_amount.apply()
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


func _take_off(place: String) -> void:
	if _worn[place].item:
		_bag.send_unequip(place)


# It cannot be undone, so it takes two clicks.
func _on_discard() -> void:
	if _discard.text == "Discard":
		_discard.text = "Really?"
	else:
		_bag.send_discard(_chosen().item, _count())
		_discard.text = "Discard"


# What to split off: the amount, or half if that is still the whole stack.
func _part() -> int:
	return _count() if _count() < _chosen().count else _chosen().count >> 1
