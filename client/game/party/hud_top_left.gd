extends VBoxContainer
## The other members' health.

const Party := preload("../rpc/party.gd")
const PluginWindow := preload("../plugin_window.gd")

@export var frame_scene: PackedScene
## More would reach down to the chat. The window lists them all.
@export var most := 7

var _party: Party = Waystone.group(Party)
var _frames := {} # by place in the party


func _ready() -> void:
	_party.on_state.connect(_show_members.unbind(2))
	_party.on_vitals.connect(_show_vitals.unbind(1))
	Waystone.disconnected.connect(func(_reason: String, _message: String) -> void: _show_members([], []))


func _show_members(members: PackedStringArray, zones: PackedStringArray) -> void:
	PluginWindow.clear(self)
	_frames.clear()
	for i: int in members.size():
		if members[i] != Waystone.character and _frames.size() < most:
			_frames[i] = frame_scene.instantiate()
			_frames[i].show_member(members[i], zones[i])
			add_child(_frames[i])


func _show_vitals(health: PackedInt64Array, max_health: PackedInt64Array) -> void:
	for i: int in _frames:
		if i < health.size():
			_frames[i].show_health(health[i], max_health[i])
