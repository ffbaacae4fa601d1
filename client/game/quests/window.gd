extends "../plugin_window.gd"
## The log: every quest that the player is on, and the one that is chosen in full.

const Entries := preload("entries.gd")
const Quests := preload("../rpc/quests.gd")

## A quest's button in the list.
@export var title_scene: PackedScene

var _quests: Quests = Waystone.group(Quests)
var _entries := Entries.new()
var _chosen := ""

@onready var _titles: Control = %Titles
@onready var _actions: Control = %Actions


func _setup() -> void:
	fit_scroll(%TitlesScroll, _titles)
	fit_scroll(%PageScroll, %Page)
	_quests.on_reset.connect(func() -> void: is_available = true)
	_entries.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var entries := _entries.all.duplicate()
	entries.sort_custom(func(a: Entries.Entry, b: Entries.Entry) -> bool: return a.title.naturalnocasecmp_to(b.title) < 0)
	%Empty.visible = entries.is_empty()
	%Columns.visible = not entries.is_empty()
	if not _entries.find(_chosen):
		_chosen = _entries.all[0].id if entries else ""

	clear(_titles)
	var group := ButtonGroup.new()
	for entry: Entries.Entry in entries:
		var button: Button = title_scene.instantiate()
		button.text = entry.title
		button.button_group = group
		button.button_pressed = entry.id == _chosen
		button.pressed.connect(_choose.bind(entry))
		_titles.add_child(button)
		if entry.id == _chosen:
			_choose(entry)


func _choose(entry: Entries.Entry) -> void:
	_chosen = entry.id
	var steps := PackedStringArray(range(entry.goals.size()).map(entry.line))
	var last := entry.last_step()
	steps.append(last if entry.is_ready() else "Then " + last[0].to_lower() + last.substr(1))
	%Text.text = entry.text
	%Text.visible = entry.text != ""
	%Steps.text = "\n".join(steps)
	clear(_actions)
	if entry.is_ready() and not entry.taker:
		add_choice(_actions, "Hand in", _quests.send_review.bind(entry.id))
	add_sure_choice(_actions, "Abandon", _quests.send_abandon.bind(entry.id))
