extends "res://example/ui/game_window.gd"
## The base of a plugin's window, with what the stock ones share: lists, and taking
## items from the bag.

const _CHOICE := preload("ui/choice.tscn")
const _NOTE := preload("ui/note.tscn")
const _ROW := preload("ui/row.tscn")
const _MAX_LIST_HEIGHT := 320.0


## Opens the bag beside this window, with a button such as "Sell" that calls
## [param action] with the chosen item and amount. That ends with an empty [param verb],
## or when this window closes.
func set_deal(verb: String, action := Callable()) -> void:
	get_tree().call_group(&"bag", &"serve", self, verb, action)


## The name that players know a zone by.
static func zone_name(zone: String) -> String:
	return Waystone.content.get("zones", {}).get(zone, {}).get("name", zone)


static func clear(parent: Node) -> void:
	for child: Node in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


## Adds a row to a list: a name over a note. Both are shown as plain text.
static func add_row(list: Node, text: String, note: String) -> HBoxContainer:
	var row := _ROW.instantiate()
	row.get_node(^"%Text").text = text
	row.get_node(^"%Note").text = note
	row.get_node(^"%Note").visible = note != ""
	list.add_child(row)
	return row


## Adds a small button to such a row.
static func add_choice(row: Node, text: String, on_pressed: Callable) -> Button:
	var button: Button = _CHOICE.instantiate()
	button.text = text
	button.pressed.connect(on_pressed)
	row.add_child(button)
	return button


## As [method add_choice], for what cannot be undone: it takes two clicks.
static func add_sure_choice(row: Node, text: String, on_pressed: Callable) -> Button:
	var button := add_choice(row, text, func() -> void: pass)
	button.pressed.connect(func() -> void:
		if button.text != text:
			on_pressed.call()
		button.text = "Really?" if button.text == text else text
	)
	return button


## Adds a paragraph to a list.
static func add_note(list: Node, text: String) -> Label:
	var label: Label = _NOTE.instantiate()
	label.text = text
	list.add_child(label)
	return label


## Has Enter in [param field], or [param button], pass on its text and empty it.
static func send_on_submit(field: LineEdit, button: Button, send: Callable) -> void:
	var submit := func() -> void:
		if field.text.strip_edges():
			send.call(field.text.strip_edges())
		field.clear()
		field.release_focus()
	field.text_submitted.connect(submit.unbind(1))
	button.pressed.connect(submit)


## Keeps [param scroll] as tall as its list, until that would not fit on the screen.
static func fit_scroll(scroll: ScrollContainer, list: Control) -> void:
	var fit := func() -> void: scroll.custom_minimum_size.y = minf(list.get_combined_minimum_size().y, _MAX_LIST_HEIGHT)
	scroll.follow_focus = true
	list.minimum_size_changed.connect(fit)
	list.visibility_changed.connect(fit, CONNECT_DEFERRED)
