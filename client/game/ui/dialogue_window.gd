extends "panel.gd"
## What an NPC says, and the answers to choose from.

const Talk := preload("res://addons/waystone/rpc/talk.gd")

var _talk: Talk
var _words: Label
var _choices := VBoxContainer.new()


func _init(talk: Talk) -> void:
	super(520.0)
	_talk = talk
	size_flags_vertical = SIZE_SHRINK_END
	_words = Style.paragraph(body, "", Style.TEXT)
	_words.add_theme_font_size_override(&"font_size", 17)
	body.add_child(_choices)
	talk.on_dialogue.connect(_on_dialogue)
	talk.on_shop.connect(dismiss.unbind(1))
	talk.on_ended.connect(dismiss)
	closed.connect(talk.send_leave)


func _on_dialogue(npc: String, text: String, choices: PackedStringArray) -> void:
	title.text = Waystone.content["npcs"][npc]["name"]
	_words.text = text
	clear(_choices)
	for i: int in choices.size():
		Style.button(_choices, choices[i], _choose.bind(i)).alignment = HORIZONTAL_ALIGNMENT_LEFT
	show()


func _choose(index: int) -> void:
	# A second click would be taken as an answer to the next page.
	for button: Button in _choices.get_children():
		button.disabled = true
	_talk.send_choose(index)
