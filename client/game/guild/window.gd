extends "../plugin_window.gd"
## The player's guild: its members, its bank and its log. Without one, the invitations
## and a way to found one. Ranks are edited on the portal.

const Guild := preload("../rpc/guild.gd")
const Items := preload("../items.gd")

# In the order of the scene's buttons.
enum Tab { MEMBERS, BANK, LOG, MORE }

var _guild: Guild = Waystone.group(Guild)
var _guild_name := ""
var _rank := 0
var _rights := PackedStringArray()
var _invitations := PackedStringArray()
var _has_remains := false
var _tab := Tab.MEMBERS

# Lists come in parts, and again every few seconds. The rows are made anew only if they
# differ, or a button could vanish between its press and its release.
var _received: Array[Array] = []
var _shown: Array[Array] = []
var _expected := 0

@onready var _motd: Label = %Motd
@onready var _tabs: HBoxContainer = %Tabs
@onready var _rows: VBoxContainer = %Rows
@onready var _typing: HBoxContainer = %Typing
@onready var _entry: LineEdit = %Entry
@onready var _submit: Button = %Submit
@onready var _banking: HBoxContainer = %Banking
@onready var _amount: SpinBox = %Amount
@onready var _deposit_gold: Button = %DepositGold
@onready var _scroll: ScrollContainer = %Scroll
@onready var _refresh: Timer = %Refresh


func _setup() -> void:
	for tab: Tab in Tab.values():
		_tabs.get_child(tab).pressed.connect(_choose.bind(tab))
	fit_scroll(_scroll, _rows)
	send_on_submit(_entry, _submit, _on_submitted)
	_deposit_gold.pressed.connect(func() -> void: _guild.send_deposit(Items.GOLD, _count()))
	_refresh.timeout.connect(_ask)
	visibility_changed.connect(_lay_out)

	_guild.on_state.connect(_on_state)
	_guild.on_members.connect(_on_members)
	_guild.on_bank.connect(_on_bank)
	_guild.on_history.connect(_on_history)


func _forget() -> void:
	_guild_name = ""
	_start_over()


func _on_state(
	guild: String, rank: int, rank_name: String, rights: PackedStringArray, motd: String,
	invitations: PackedStringArray, has_remains: bool,
) -> void:
	is_available = true
	if [guild, rank, rights] != [_guild_name, _rank, _rights]:
		_start_over()
	_guild_name = guild
	_rank = rank
	_rights = rights
	_invitations = invitations
	_has_remains = has_remains
	title.text = "%s  ·  %s" % [guild, rank_name] if guild else caption
	_motd.text = motd
	_motd.visible = motd != ""
	_lay_out()


func _choose(tab: Tab) -> void:
	_tab = tab
	_start_over()
	_lay_out()


func _start_over() -> void:
	_shown = []
	clear(_rows)


func _is_showing(tab: Tab) -> bool:
	return visible and _guild_name != "" and _tab == tab


func _lay_out() -> void:
	_tabs.visible = _guild_name != ""
	_banking.visible = _is_showing(Tab.BANK)
	set_deal("Deposit" if _banking.visible else "", _guild.send_deposit)

	if _guild_name == "":
		_offer_typing("The name of a new guild", "Found a guild")
		_show_invitations()
	elif _tab == Tab.MEMBERS and "invite" in _rights:
		_offer_typing("A player's name", "Invite")
	elif _tab == Tab.MORE and "motd" in _rights:
		_offer_typing("Message of the day", "Set")
	else:
		_typing.hide()
	if _is_showing(Tab.MORE):
		_show_more()
	_ask()


func _offer_typing(placeholder: String, verb: String) -> void:
	_entry.placeholder_text = placeholder
	_submit.text = verb
	_typing.show()


func _on_submitted(text: String) -> void:
	if _guild_name == "":
		_guild.send_create(text)
	elif _tab == Tab.MEMBERS:
		_guild.send_invite(text)
	else:
		_guild.send_set_motd(text)


# The server sends the long lists only to a client that is looking at them.
func _ask() -> void:
	if _is_showing(Tab.MEMBERS):
		_guild.send_ask_members()
	elif _is_showing(Tab.BANK):
		_guild.send_ask_bank()
	elif _is_showing(Tab.LOG):
		_guild.send_ask_log()


func _show_invitations() -> void:
	_start_over()
	for guild: String in _invitations:
		var row := add_row(_rows, guild, "Invites you")
		add_choice(row, "Accept", _guild.send_accept.bind(guild))
		add_choice(row, "Decline", _guild.send_decline.bind(guild))
	_show_remains()
	var cost: int = Waystone.content.get("guild", {}).get("cost", 0)
	add_note(_rows, "You are not in a guild." + (" Founding one costs %d gold." % cost if cost > 0 else ""))


func _show_remains() -> void:
	if _has_remains:
		var row := add_row(_rows, "The bank of a disbanded guild", "It is yours to take, a stack at a time")
		add_choice(row, "Collect", _guild.send_collect.bind("", 0))


func _show_more() -> void:
	_start_over()
	_show_remains()
	add_sure_choice(add_row(_rows, "Leave the guild", "To come back, you need a new invitation"), "Leave", _guild.send_leave)
	add_note(_rows, "Speak to the guild with /g. The leader edits ranks and daily limits on the portal.")


# Makes a row of each received entry with add, once the list is whole and unless it is as shown.
func _show_received(tab: Tab, add: Callable) -> void:
	if _is_showing(tab) and _received.size() == _expected and _received != _shown:
		clear(_rows)
		_shown = _received.duplicate()
		for entry: Array in _shown:
			add.callv(entry)


func _on_members(
	first: int, total: int, names: PackedStringArray, ranks: PackedInt64Array,
	rank_names: PackedStringArray, levels: PackedInt64Array, zones: PackedStringArray,
) -> void:
	if first == 0:
		_received = []
	_expected = total
	for i: int in names.size():
		var place := zone_name(zones[i]) if zones[i] else "Offline"
		_received.append([names[i], ranks[i], "%s  ·  level %d  ·  %s" % [rank_names[i], levels[i], place]])
	_show_received(Tab.MEMBERS, _add_member)


func _add_member(member: String, rank: int, note: String) -> void:
	var row := add_row(_rows, member, note)
	if rank <= _rank:
		return
	if "promote" in _rights:
		if rank - 1 > _rank:
			add_choice(row, "Promote", _guild.send_set_rank.bind(member, str(rank - 1)))
		elif _rank == 0:
			add_sure_choice(row, "Hand over", _guild.send_pass_lead.bind(member))
		add_choice(row, "Demote", _guild.send_set_rank.bind(member, str(rank + 1)))
	if "kick" in _rights:
		add_sure_choice(row, "Remove", _guild.send_kick.bind(member))


func _on_bank(items: Dictionary, gold_left: int, items_left: int) -> void:
	var left := "Today you may take %d more gold and %d more items." % [gold_left, items_left]
	_received = [["", 0, "You may take any amount." if gold_left < 0 else left, ""]]
	var ids := items.keys()
	ids.sort()
	for id: String in ids:
		var text := "%d %s" % [items[id], "gold" if id == Items.GOLD else Items.find(id)["name"]]
		_received.append([id, items[id], text, Items.numbers(id)])
	_expected = _received.size()
	_show_received(Tab.BANK, _add_lot)


# An entry with no item is a line of text.
func _add_lot(item: String, held: int, text: String, note: String) -> void:
	if item == "":
		add_note(_rows, text)
	else:
		add_choice(add_row(_rows, text, note), "Withdraw", func() -> void: _guild.send_withdraw(item, mini(_count(), held)))


func _count() -> int:
	_amount.apply()
	_amount.get_line_edit().release_focus()
	return int(_amount.value)


func _on_history(times: PackedInt64Array, lines: PackedStringArray) -> void:
	var offset: int = Time.get_time_zone_from_system()["bias"] * 60
	_received = []
	_expected = lines.size()
	for i: int in lines.size():
		_received.append([_rows, lines[i], Time.get_datetime_string_from_unix_time(times[i] + offset, true).left(-3)])
	_show_received(Tab.LOG, add_row)
