extends "../plugin_window.gd"
## What an NPC says, and the answers to choose from: by a click, by their numbers, or by
## the arrow keys and Enter.

const Talk := preload("../rpc/talk.gd")

## A label Number beside a Button.
@export var answer_scene: PackedScene

var _talk: Talk = Waystone.group(Talk)
var _buttons: Array[Button] = []

@onready var _scroll: ScrollContainer = %Scroll
@onready var _words: Label = %Words
@onready var _answers: Control = %Answers


func _setup() -> void:
	fit_scroll(_scroll, _words)
	_talk.on_dialogue.connect(_on_dialogue)
	_talk.on_shop.connect(dismiss.unbind(1))
	_talk.on_ended.connect(dismiss)
	Waystone.zone_entered.connect(dismiss.unbind(1))
	closed.connect(_talk.send_leave)


func _unhandled_key_input(event: InputEvent) -> void:
	var index: int = event.physical_keycode - KEY_1
	if visible and event.is_pressed() and not event.is_echo() and index >= 0 and index < mini(_buttons.size(), 9):
		get_viewport().set_input_as_handled()
		if not _buttons[index].disabled:
			_choose(index)


func _on_dialogue(npc: String, text: String, choices: PackedStringArray) -> void:
	title.text = Waystone.content["npcs"][npc]["name"]
	_words.text = text
	clear(_answers)
	_buttons.clear()
	for i: int in choices.size():
		var answer := answer_scene.instantiate()
		answer.get_node(^"Number").text = str(i + 1)
		_buttons.append(answer.get_node(^"Button"))
		_buttons[i].text = choices[i]
		_buttons[i].pressed.connect(_choose.bind(i))
		_answers.add_child(answer)
	show()
	var focused := get_viewport().gui_get_focus_owner()
	if not focused or is_ancestor_of(focused):
		focus_first()


func _choose(index: int) -> void:
	# A second click would be taken as an answer to the next page.
	for button: Button in _buttons:
		button.disabled = true
	_talk.send_choose(index)
