extends RefCounted
## The quests in the log, as the server has told them. The one that changed last is first.

signal changed
## A goal has come further. [param line] says how far.
signal advanced(line: String)
signal finished(title: String)

const Quests := preload("../rpc/quests.gd")


class Entry:
	var id: String
	var title: String
	var text: String
	var goals: PackedStringArray
	var have: PackedInt64Array
	var need: PackedInt64Array
	## Where to hand it in, or "" for anywhere.
	var taker: String

	func is_ready() -> bool:
		return have == need

	## One goal, as in "Boar hides: 1/3".
	func line(i: int) -> String:
		if need[i] > 1:
			return "%s: %d/%d" % [goals[i], have[i], need[i]]
		return goals[i] + (": done" if have[i] else "")

	## What is left to do once the goals are met.
	func last_step() -> String:
		return "Go to " + taker if taker else "Hand it in from your log"


var all: Array[Entry] = []


func _init() -> void:
	var quests: Quests = Waystone.group(Quests)
	quests.on_reset.connect(_clear)
	quests.on_entry.connect(_on_entry)
	quests.on_removed.connect(_on_removed)
	Waystone.disconnected.connect(_clear.unbind(2))


## The entry with this id, or null.
func find(id: String) -> Entry:
	for entry: Entry in all:
		if entry.id == id:
			return entry
	return null


func _clear() -> void:
	all.clear()
	changed.emit()


func _on_entry(id: String, title: String, text: String, goals: PackedStringArray, have: PackedInt64Array,
		need: PackedInt64Array, taker: String) -> void:
	var old := find(id)
	var entry := Entry.new()
	entry.id = id
	entry.title = title
	entry.text = text
	entry.goals = goals
	entry.have = have
	entry.need = need
	entry.taker = taker
	all.erase(old)
	all.push_front(entry)
	for i: int in have.size() if old else 0:
		if have[i] > old.have[i]:
			advanced.emit(entry.line(i))
	changed.emit()


func _on_removed(id: String, is_finished: bool) -> void:
	var entry := find(id)
	all.erase(entry)
	changed.emit()
	if entry and is_finished:
		finished.emit(entry.title)
