extends "../plugin_window.gd"
## A quest to accept, or one to finish, with its rewards and the choice among them.

const Items := preload("../items.gd")
const Quests := preload("../rpc/quests.gd")
const Slot := preload("../ui/slot.gd")

@export var slot_scene: PackedScene

var _quests: Quests = Waystone.group(Quests)
var _id := ""
var _is_ready := false
var _choice := 0

@onready var _given: Control = %Given
@onready var _choices: Control = %Choices
@onready var _confirm: Button = %Confirm
@onready var _refusal: Label = %Refusal


func _setup() -> void:
	fit_scroll(%Scroll, %Page)
	_quests.on_offer.connect(_on_offer)
	_quests.on_refused.connect(_on_refused)
	_quests.on_entry.connect(_on_log_changed.bind(false).unbind(6))
	_quests.on_removed.connect(_on_log_changed.bind(true).unbind(1))
	_confirm.pressed.connect(_on_confirmed)
	%Decline.pressed.connect(hide)
	Waystone.zone_entered.connect(dismiss.unbind(1))


func _on_offer(id: String, quest_title: String, text: String, goals: PackedStringArray, is_ready: bool,
		rewards: PackedStringArray, things: PackedStringArray, choices: PackedInt64Array) -> void:
	_id = id
	_is_ready = is_ready
	_choice = 0
	title.text = quest_title
	%Text.text = text
	%Text.visible = text != ""
	%Goals.text = "\n".join(goals)
	%Goals.visible = not goals.is_empty()
	_refusal.hide()

	clear(_given)
	clear(_choices)
	var given := PackedStringArray()
	var group := ButtonGroup.new()
	for i: int in rewards.size():
		if choices[i]:
			_add_choice(rewards[i], things[i], choices[i], group)
		elif _note_of(things[i]):
			_add_reward(_given, rewards[i], things[i])
		else:
			given.append(rewards[i])
	%Reward.text = "You get " + ", ".join(given) if given else "You get"
	%Reward.visible = choices.has(0)
	%OneOf.visible = _choices.get_child_count() > 0
	_confirm.text = "Finish" if is_ready else "Accept"
	_confirm.disabled = is_ready and %OneOf.visible
	show()
	focus_first()


func _add_choice(words: String, thing: String, number: int, group: ButtonGroup) -> void:
	var row := _add_reward(_choices, words, thing)
	if _is_ready:
		var button := add_choice(row, "Choose", _choose.bind(number))
		button.toggle_mode = true
		button.button_group = group
		button.tooltip_text = words
		button.toggled.connect(func(is_on: bool) -> void: button.text = "Chosen" if is_on else "Choose")


func _add_reward(list: Node, words: String, thing: String) -> Control:
	var row := add_row(list, words, _note_of(thing))
	if thing.begins_with("item:"):
		var picture: Slot = slot_scene.instantiate()
		picture.show_stack(thing.get_slice(":", 1), 1)
		picture.focus_mode = FOCUS_NONE
		picture.custom_minimum_size = Vector2(40.0, 40.0)
		row.add_child(picture)
		row.move_child(picture, 0)
	return row


static func _note_of(thing: String) -> String:
	var id := thing.get_slice(":", 1)
	if thing.begins_with("ability:"):
		return Waystone.content["abilities"][id]["description"]
	return Items.numbers(id) if thing else ""


func _choose(number: int) -> void:
	_choice = number
	_confirm.disabled = false
	_confirm.grab_focus()


func _on_confirmed() -> void:
	if _is_ready:
		_quests.send_finish(_id, _choice)
	else:
		_quests.send_accept(_id)


func _on_refused(id: String, reason: String) -> void:
	if id == _id:
		_refusal.text = reason
		_refusal.show()


func _on_log_changed(id: String, is_removed: bool) -> void:
	if id == _id and is_removed == _is_ready:
		dismiss()
