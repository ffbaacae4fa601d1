extends RefCounted
## What a bake has to tell its user.

## Each line of the report begins with one of these. The editor reads them.
const FAILED := "Bake failed: "
const SKIPPED := "Not baked: "
const WARNING := "Warning: "

var errors := PackedStringArray()
var notes := PackedStringArray()
## The skipped nodes, as the level file lists them.
var skipped: Array[Dictionary] = []

var _seen := {}


## Records why there can be no level.
func fail(reason: String) -> void:
	errors.append(FAILED + reason)


## Records that the level lacks the node at [param where].
func skip(where: String, reason: String) -> void:
	if _note("%s%s: %s" % [SKIPPED, where, reason]):
		skipped.append({"node": where, "reason": reason})


## Records that the level may not have [param where] as its author expects.
func warn(where: String, reason: String) -> void:
	_note("%s%s: %s" % [WARNING, where, reason])


func failed() -> bool:
	return not errors.is_empty()


func _note(line: String) -> bool:
	if line in _seen:
		return false
	_seen[line] = true
	notes.append(line)
	return true
