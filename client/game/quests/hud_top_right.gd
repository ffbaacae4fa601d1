extends PanelContainer
## The tracker: what is left to do of the latest quests, or else who has one to give.

const Entries := preload("entries.gd")
const Game := preload("res://example/game.gd")
const PluginWindow := preload("../plugin_window.gd")
const Quests := preload("../rpc/quests.gd")

## A label Title over a label Steps.
@export var quest_scene: PackedScene
## More would reach down to the menu. The log lists them all.
@export var most := 3

var _entries := Entries.new()
var _giver := ""

@onready var _game := Game.of(self)
@onready var _list: Control = %List


func _ready() -> void:
	var quests: Quests = Waystone.group(Quests)
	quests.on_reset.connect(_on_markers.bind([], []))
	quests.on_markers.connect(_on_markers.unbind(2))
	_entries.changed.connect(_refresh)
	_entries.advanced.connect(func(line: String) -> void: _game.chat.add_line("system", "", line))
	_entries.finished.connect(func(title: String) -> void: _game.hud.announce("Complete: " + title))
	Waystone.disconnected.connect(_on_markers.bind([], []).unbind(2))
	_refresh()


func _on_markers(kinds: PackedStringArray, npcs: PackedStringArray) -> void:
	var first := kinds.find("offer")
	_giver = Waystone.content["npcs"][npcs[first]]["name"] if first >= 0 else ""
	_refresh()


func _refresh() -> void:
	PluginWindow.clear(_list)
	for entry: Entries.Entry in _entries.all.slice(0, most):
		var steps := PackedStringArray()
		for i: int in entry.goals.size():
			if entry.have[i] < entry.need[i]:
				steps.append(entry.line(i))
		_add(entry.title, "\n".join(steps.slice(0, 3)) if steps else entry.last_step())
	if _entries.all.is_empty() and _giver:
		_add("%s has a quest" % _giver, "Look for the ! on the map")
	visible = _list.get_child_count() > 0


func _add(title: String, steps: String) -> void:
	var quest := quest_scene.instantiate()
	quest.get_node(^"Title").text = title
	quest.get_node(^"Steps").text = steps
	_list.add_child(quest)
