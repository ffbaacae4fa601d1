extends "../plugin_window.gd"
## Friends and where they are, requests either way, and those who are blocked.

const Friends := preload("../rpc/friends.gd")

var _friends: Friends = Waystone.group(Friends)
var _appears_offline := false

@onready var _scroll: ScrollContainer = %Scroll
@onready var _rows: VBoxContainer = %Rows
@onready var _name: LineEdit = %Name
@onready var _add: Button = %Add
@onready var _hidden: CheckButton = %Hidden


func _setup() -> void:
	send_on_submit(_name, _add, _friends.send_add)
	fit_scroll(_scroll, _rows)
	_hidden.toggled.connect(_on_hidden_toggled)
	_friends.on_state.connect(_on_state)


# The switch moves only once the server agrees, so it never promises what is not so.
func _on_hidden_toggled(is_on: bool) -> void:
	_hidden.set_pressed_no_signal(_appears_offline)
	_friends.send_appear_offline(is_on)


func _on_state(
	friends: PackedStringArray, zones: PackedStringArray, requests: PackedStringArray,
	asked: PackedStringArray, blocked: PackedStringArray, appears_offline: bool,
) -> void:
	is_available = true
	_appears_offline = appears_offline
	_hidden.set_pressed_no_signal(appears_offline)
	clear(_rows)
	for asker: String in requests:
		var row := add_row(_rows, asker, "Asks to be your friend")
		add_choice(row, "Accept", _friends.send_add.bind(asker))
		add_choice(row, "Decline", _friends.send_remove.bind(asker))
		add_choice(row, "Block", _friends.send_block.bind(asker))
	for is_online: bool in [true, false]:
		for i: int in friends.size():
			if zones[i].is_empty() != is_online:
				_add_friend(friends[i], zones[i])
	for other: String in asked:
		add_choice(add_row(_rows, other, "Has not answered"), "Take back", _friends.send_remove.bind(other))
	for other: String in blocked:
		add_choice(add_row(_rows, other, "Blocked"), "Unblock", _friends.send_unblock.bind(other))
	if _rows.get_child_count() == 0:
		add_note(_rows, "Nobody is in your list yet.")


func _add_friend(friend: String, zone: String) -> void:
	var row := add_row(_rows, friend, zone_name(zone) if zone else "Offline")
	if zone:
		add_choice(row, "Whisper", game.chat.open.bind("/w %s " % friend))
	add_choice(row, "Remove", _friends.send_remove.bind(friend))
	add_choice(row, "Block", _friends.send_block.bind(friend))
