extends "../plugin_window.gd"
## The party: its members, invitations to one, and the leader's choices.

const Party := preload("../rpc/party.gd")

const _LOOT := {
	"turns": "Loot: each in turn", "random": "Loot: at random",
	"killer": "Loot: whoever earns the kill", "leader": "Loot: the leader",
}

var _party: Party = Waystone.group(Party)
var _levels: Array[Label] = []

@onready var _alone: Label = %Alone
@onready var _scroll: ScrollContainer = %Scroll
@onready var _rows: VBoxContainer = %Rows
@onready var _inviting: Control = %Inviting
@onready var _name: LineEdit = %Name
@onready var _invite: Button = %Invite
@onready var _options: Control = %Options
@onready var _loot: OptionButton = %Loot
@onready var _leave: Button = %Leave


func _setup() -> void:
	for rule: String in _LOOT:
		_loot.add_item(_LOOT[rule])
	_loot.item_selected.connect(func(index: int) -> void: _party.send_set_loot(_LOOT.keys()[index]))
	_leave.pressed.connect(_party.send_leave)
	send_on_submit(_name, _invite, _party.send_invite)
	fit_scroll(_scroll, _rows)
	_party.on_state.connect(_on_state)
	_party.on_vitals.connect(_on_vitals)


func _on_state(members: PackedStringArray, zones: PackedStringArray, loot: String, invitations: PackedStringArray) -> void:
	is_available = true
	var leads := not members.is_empty() and members[0] == Waystone.character
	_alone.visible = members.is_empty()
	_inviting.visible = members.is_empty() or leads
	_options.visible = not members.is_empty()
	_loot.select(_LOOT.keys().find(loot))
	_loot.disabled = not leads

	clear(_rows)
	_levels.clear()
	for i: int in members.size():
		var member := members[i]
		var row := add_row(_rows, member + (" (leader)" if i == 0 else ""), zone_name(zones[i]) if zones[i] else "Offline")
		_levels.append(add_note(row, ""))
		_levels[i].autowrap_mode = TextServer.AUTOWRAP_OFF
		if leads and i > 0:
			add_choice(row, "Lead", _party.send_promote.bind(member))
			add_choice(row, "Remove", _party.send_kick.bind(member))
		elif member == Waystone.character and not zones[0]:
			add_choice(row, "Take the lead", _party.send_promote.bind(member))
	for inviter: String in invitations:
		var row := add_row(_rows, inviter, "Invites you")
		add_choice(row, "Accept", _party.send_accept.bind(inviter))
		add_choice(row, "Decline", _party.send_decline.bind(inviter))


func _on_vitals(_health: PackedInt64Array, _max_health: PackedInt64Array, levels: PackedInt64Array) -> void:
	for i: int in mini(levels.size(), _levels.size()):
		_levels[i].text = "Level %d" % levels[i] if levels[i] else ""
