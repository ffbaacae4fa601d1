extends "screen.gd"
## Lists the account's characters in one world, and makes new ones.

signal chosen(character_id: String)

const Palette := preload("../palette.gd")
const Preview := preload("preview.gd")

var list := ItemList.new()
var new_name: LineEdit
var preview := Preview.new()

var _world: String
var _play: Button
var _new_look := randi() % Palette.LOOKS


func _init(world: String) -> void:
	super("Characters", "In the world %s." % world, "Worlds")
	_world = world
	list.custom_minimum_size.y = 170.0
	list.item_selected.connect(_show_selected.unbind(1))
	list.item_activated.connect(play.unbind(1))
	body.add_child(list)
	_play = Style.button(body, "Play", play, true)
	_play.disabled = true
	body.add_child(HSeparator.new())
	new_name = Style.field(body, "A new character's name", create)
	new_name.text_changed.connect(_show_new.unbind(1))
	var buttons := Style.row(body)
	Style.button(buttons, "Another look", _next_look)
	Style.button(buttons, "Create", create)
	columns.add_child(preview)


func _ready() -> void:
	_show_new()
	_refresh("")


func play() -> void:
	if list.is_anything_selected():
		chosen.emit(_selected()["id"])


func create() -> void:
	complain("")
	var reply := await ask(Waystone.portal.create_character.bind(new_name.text, _world, _new_look))
	if reply and reply.ok:
		new_name.text = ""
		_refresh(reply.data["id"])


func _refresh(select_id: String) -> void:
	var reply := await Waystone.portal.characters()
	if not reply.ok:
		# The reason for a disconnection says more than whatever failed after it.
		complain(complaint.text if complaint.visible else reply.message)
		return
	list.clear()
	for character: Dictionary in reply.data["items"]:
		if character["world"] != _world:
			continue
		var index := list.add_item("%s  ·  level %d" % [character["name"], character["level"]])
		list.set_item_metadata(index, character)
		if index == 0 or character["id"] == select_id:
			list.select(index)
	_play.disabled = list.item_count == 0
	if _play.disabled:
		new_name.grab_focus()
	else:
		list.grab_focus()
		_show_selected()


func _selected() -> Dictionary:
	return list.get_item_metadata(list.get_selected_items()[0])


func _show_selected() -> void:
	preview.display(_selected()["name"], int(_selected()["look"]))


func _show_new() -> void:
	preview.display(new_name.text if new_name.text else "New character", _new_look)


func _next_look() -> void:
	_new_look = (_new_look + 1) % Palette.LOOKS
	_show_new()
