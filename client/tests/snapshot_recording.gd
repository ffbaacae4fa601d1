extends SceneTree
## Decodes the recording with the addon, and prints the picture that its signals give.

const View := preload("res://addons/waystone/snapshot.gd")

var _view := View.new(5)
var _poses := {}
var _components := {}


func _init() -> void:
	_view.entered.connect(_on_entered)
	_view.moved.connect(_on_moved)
	_view.changed.connect(_on_changed)
	_view.left.connect(_on_left)
	var file := FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
	var snapshots: Array = JSON.parse_string(file)["snapshots"]
	var taken := 0
	for text: String in snapshots:
		taken += int(_view.apply(text.hex_decode()))

	# Cut short or garbled, a snapshot must not make the script fail.
	var first: PackedByteArray = snapshots[0].hex_decode()
	for at: int in first.size():
		var garbled := first.duplicate()
		garbled[at] ^= 0xff
		View.new(5).apply(garbled)
		View.new(5).apply(first.slice(0, at))

	var picture := {
		"taken": taken,
		"tick": _view.tick,
		"earlier": _view.earlier,
		"applied": _view.applied,
		"state": _view.state.hex_encode(),
		"poses": _poses,
		"components": _components,
	}
	print(JSON.stringify(picture, "", true, true))
	quit()


func _on_entered(entity: View.WaystoneEntityState) -> void:
	if _components.has(entity.id):
		push_error("entity %d entered twice" % entity.id)
	_components[entity.id] = {}
	for kind: int in entity.components:
		_on_changed(entity, kind)
	_on_moved(entity)


func _on_moved(entity: View.WaystoneEntityState) -> void:
	var at := entity.position
	var angles := Vector2(entity.yaw, entity.pitch) / TAU * 512.0
	_poses[entity.id] = [at.x, at.y, at.z, roundi(angles.x), roundi(angles.y), int(entity.airborne)]


func _on_changed(entity: View.WaystoneEntityState, kind: int) -> void:
	if entity.components.has(kind):
		_components[entity.id][kind] = entity.components[kind].hex_encode()
	else:
		_components[entity.id].erase(kind)


func _on_left(entity: View.WaystoneEntityState) -> void:
	_poses.erase(entity.id)
	_components.erase(entity.id)
