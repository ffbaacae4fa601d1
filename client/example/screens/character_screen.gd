extends "screen.gd"
## Lists the account's characters in one world, and makes new ones.

signal chosen(character_id: String)

const Choices := preload("choices.gd")
const Palette := preload("../figure/palette.gd")
const Preview := preload("preview.gd")

## Set it before the screen enters the tree.
var world := ""

var _new_look := randi() % Palette.LOOKS

@onready var list: ItemList = %List
@onready var new_name: LineEdit = %NewName
@onready var choices: Choices = %Choices
@onready var preview: Preview = %Preview
@onready var _play: Button = %Play


func _ready() -> void:
	%Subtitle.text = %Subtitle.text % world
	_show_new()
	_refresh("")
	var reply := await Waystone.portal.choices()
	if reply.ok: # or else _refresh says what is wrong
		choices.offer(reply.data["items"])
		if list.is_anything_selected():
			_show_selected()
		else:
			_show_new()


func focus_first() -> void:
	if _play.disabled:
		new_name.grab_focus()
	else:
		list.grab_focus()


func play() -> void:
	if list.is_anything_selected():
		chosen.emit(_selected()["id"])


func create() -> void:
	complain("")
	var reply := await ask(Waystone.portal.create_character.bind(new_name.text, world, _new_look, choices.chosen))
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
		if character["world"] != world:
			continue
		var index := list.add_item(character["name"] + ("  ·  level %d" % character["level"] if character.get("level") else ""))
		list.set_item_metadata(index, character)
		if index == 0 or character["id"] == select_id:
			list.select(index)
	_play.disabled = list.item_count == 0
	focus_first()
	if not _play.disabled:
		_show_selected()


func _selected() -> Dictionary:
	return list.get_item_metadata(list.get_selected_items()[0])


func _show_selected() -> void:
	preview.display(_selected()["name"], int(_selected()["look"]))
	choices.apply(_selected().get("choices", {}), preview.figure.outfit)


func _show_new() -> void:
	preview.display(new_name.text if new_name.text else "New character", _new_look)
	choices.apply(choices.chosen, preview.figure.outfit)


func _next_look() -> void:
	_new_look = (_new_look + 1) % Palette.LOOKS
	_show_new()
