extends "../plugin_window.gd"
## Reports a player to the moderators. It offers the names of those who have lately
## spoken or are near, since a name can be hard to type.

const Entity := preload("res://addons/waystone/entity.gd")
const Report := preload("res://game/rpc/report.gd")

const _MAX_SPEAKERS := 4
const _MAX_OFFERED := 8

var _report: Report = Waystone.group(Report)
var _max_length := 0
var _is_waiting := false
var _speakers: Array[String] = [] # the latest first

@onready var _name: LineEdit = %Name
@onready var _recent: HFlowContainer = %Recent
@onready var _text: TextEdit = %Text
@onready var _problem: Label = %Problem
@onready var _send: Button = %Send


func _setup() -> void:
	_report.on_terms.connect(_on_terms)
	_report.on_answered.connect(_on_answered)
	Waystone.said.connect(_on_said)
	visibility_changed.connect(_offer_names)
	_name.text_changed.connect(_refresh.unbind(1))
	_name.text_submitted.connect(_text.grab_focus.unbind(1))
	_text.text_changed.connect(_refresh)
	_text.gui_input.connect(_on_text_input)
	_send.pressed.connect(_on_send)


func _forget() -> void:
	_speakers.clear()
	_empty()


func _empty() -> void:
	_name.clear()
	_text.clear()
	_refresh()


# This comes in each zone, and an answer from the last one never will.
func _on_terms(max_length: int) -> void:
	is_available = true
	_max_length = max_length
	_is_waiting = false
	_refresh()


func _on_said(_channel: String, speaker: String, _line: String) -> void:
	if speaker and speaker != Waystone.character:
		_speakers.erase(speaker)
		_speakers.push_front(speaker)
		_speakers.resize(mini(_speakers.size(), _MAX_SPEAKERS))


func _offer_names() -> void:
	if not visible or not Waystone.own:
		return
	var here := Waystone.own.position
	var near := Waystone.entities.values().filter(func(entity: Entity) -> bool:
		return entity.is_player and not entity.is_own and entity.title not in _speakers
	)
	near.sort_custom(func(a: Entity, b: Entity) -> bool:
		return a.position.distance_squared_to(here) < b.position.distance_squared_to(here)
	)
	var names := near.map(func(entity: Entity) -> String: return entity.title)
	clear(_recent)
	for other: String in (_speakers + names).slice(0, _MAX_OFFERED):
		add_choice(_recent, other, _choose.bind(other))


func _choose(other: String) -> void:
	_name.text = other
	_text.grab_focus()
	_refresh()


# A TextEdit would take Tab for itself, and keep the keyboard from Send.
func _on_text_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_focus_next", false, true):
		_send.grab_focus()
		accept_event()


func _refresh() -> void:
	var length := _text.text.strip_edges().length()
	_send.disabled = _is_waiting or _name.text.strip_edges().is_empty() or length == 0 or length > _max_length
	_show_problem("That is too long. A report has at most %d characters." % _max_length if length > _max_length else "")


func _show_problem(message: String) -> void:
	_problem.text = message
	_problem.visible = not message.is_empty()


func _on_send() -> void:
	_is_waiting = true
	_refresh()
	_report.send_file(_name.text.strip_edges(), _text.text.strip_edges())


func _on_answered(stored: bool, message: String) -> void:
	_is_waiting = false
	if stored:
		_empty()
		dismiss()
		game.chat.add_line("system", "", message)
	else:
		_refresh()
		_show_problem(message)
