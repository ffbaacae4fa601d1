extends "../plugin_window.gd"
## The mailbox, one letter, or a new letter. Items are enclosed from the bag, which opens beside it.

const Items := preload("../items.gd")
const Mail := preload("../rpc/mail.gd")
const Slot := preload("../ui/slot.gd")

# What a player's name cannot imitate, since it has no brackets.
const _KINDS := {"returned": "[Returned] ", "payment": "[Payment] ", "game": "[Game] "}

@export var slot_scene: PackedScene

var _mail: Mail = Waystone.group(Mail)
var _cursor := ""
var _next := ""
var _letter := {} # the one being read
var _parcel := {} # counts by item, for the one being written
# The same until the letter has been answered or changed, so that no click sends it twice.
var _key := ""
var _keyed := []

@onready var _inbox: Control = %Inbox
@onready var _reading: Control = %Reading
@onready var _writing: Control = %Writing
@onready var _scroll: ScrollContainer = %Scroll
@onready var _rows: VBoxContainer = %Rows
@onready var _write: Button = %Write
@onready var _newest: Button = %Newest
@onready var _older: Button = %Older
@onready var _heading: Label = %Heading
@onready var _sender: Label = %Sender
@onready var _words: Label = %Words
@onready var _enclosed: Control = %Enclosed
@onready var _choices: Control = %Choices
@onready var _to: LineEdit = %To
@onready var _subject: LineEdit = %Subject
@onready var _text: TextEdit = %Text
@onready var _parcel_slots: Control = %Parcel
@onready var _gold: SpinBox = %Gold
@onready var _price: SpinBox = %Price
@onready var _send: Button = %Send
@onready var _back: Button = %Back


func _setup() -> void:
	fit_scroll(_scroll, _rows)
	_write.pressed.connect(_show_page.bind(_writing))
	_newest.pressed.connect(_list.bind(""))
	_older.pressed.connect(func() -> void: _list(_next))
	_send.pressed.connect(_on_send)
	_back.pressed.connect(_show_page.bind(_inbox))
	visibility_changed.connect(_on_visibility_changed)
	_mail.on_unread.connect(_on_unread)
	_mail.on_arrived.connect(_refresh)
	_mail.on_letters.connect(_on_letters)
	_mail.on_letter.connect(_on_letter)
	_mail.on_sent.connect(_on_sent)
	_mail.on_changed.connect(_on_changed)


func _forget() -> void:
	_cursor = ""
	clear(_rows)
	_clear_draft()
	_show_page(_inbox)


func _on_visibility_changed() -> void:
	if visible:
		_show_page(_writing if _writing.visible else _inbox)


func _show_page(page: Control) -> void:
	if page == _writing:
		var postage: int = Waystone.content.get("mail", {}).get("postage", 0)
		_send.text = "Send for %d gold" % postage if postage else "Send"
	set_deal("Enclose" if page == _writing else "", _enclose)
	for other: Control in [_inbox, _reading, _writing]:
		other.visible = other == page
	if page == _inbox:
		_refresh()


func _refresh() -> void:
	if is_available:
		_list(_cursor)


func _list(cursor: String) -> void:
	_cursor = cursor
	_mail.send_list(cursor)


func _on_unread(count: int) -> void:
	if count > 0 and not is_available:
		game.chat.add_line("system", "", "You have unread letters.")
	is_available = true
	caption = "Mail (%d)" % count if count > 0 else "Mail"


func _on_letters(letters: Array, next: String) -> void:
	_next = next
	_older.visible = next != ""
	_newest.visible = _cursor != ""
	clear(_rows)
	for letter: Dictionary in letters:
		var note := _from(letter)
		if letter["price"] > 0:
			note += ", costs %d gold" % letter["price"]
		elif letter["has_goods"]:
			note += ", with goods"
		var row := add_row(_rows, letter["subject"], note if letter["read"] else "New. " + note)
		add_choice(row, "Open", _mail.send_read.bind(letter["id"]))
	if letters.is_empty():
		add_note(_rows, "You have no letters.")


static func _from(letter: Dictionary) -> String:
	if letter["kind"] == "staff":
		return "[Staff]"
	return "%sFrom %s" % [_KINDS.get(letter["kind"], ""), letter["from"]]


func _on_letter(letter: Dictionary) -> void:
	_letter = letter
	_heading.text = letter["subject"]
	_sender.text = _from(letter)
	if letter["expires_at"] > 0:
		_sender.text += ", kept until " + Time.get_date_string_from_unix_time(letter["expires_at"])
	var items: Dictionary = letter["items"]
	var lines := PackedStringArray([letter["text"], ""])
	clear(_enclosed)
	for item: String in items: # in words too, since a slot shows neither properties nor large counts
		lines.append("Enclosed: %d %s" % [items[item], Items.find(item)["name"]] + (" (%s)" % Items.numbers(item) if Items.is_unique(item) else ""))
		var slot := _add_slot(_enclosed, item, items[item])
		if letter["price"] == 0: # one stack at a time, for a bag that has no room for all
			var count: int = items[item] if item == Items.GOLD else mini(items[item], Items.find(item)["stack"])
			slot.pressed.connect(_mail.send_take.bind(letter["id"], item, count))
	_words.text = "\n".join(lines).strip_edges()
	_show_choices(letter)
	_show_page(_reading)


func _show_choices(letter: Dictionary) -> void:
	var id: int = letter["id"]
	clear(_choices)
	if letter["has_goods"]:
		var verb := "Pay %d gold and take" % letter["price"] if letter["price"] > 0 else "Take all"
		add_choice(_choices, verb, _mail.send_take.bind(id, "", 0))
	else:
		add_choice(_choices, "Delete", _end.bind(_mail.send_delete.bind(id)))
	if letter["returnable"]:
		add_choice(_choices, "Return", _end.bind(_mail.send_give_back.bind(id)))
	if letter["kind"] == "player":
		add_choice(_choices, "Reply", _reply)
	add_choice(_choices, "Back", _show_page.bind(_inbox))


func _end(send: Callable) -> void:
	send.call()
	_show_page(_inbox)


func _on_changed(letter: int) -> void:
	if _reading.visible and _letter["id"] == letter and _letter["has_goods"]:
		_mail.send_read(letter)
	else:
		_refresh()


func _reply() -> void:
	_to.text = _letter["from"]
	_subject.text = "Re: " + _letter["subject"].trim_prefix("Re: ")
	_show_page(_writing)


func _add_slot(parent: Control, item: String, count: int) -> Slot:
	var slot: Slot = slot_scene.instantiate()
	slot.show_stack(item, count if item != Items.GOLD else 1)
	parent.add_child(slot)
	return slot


# A count of 0 takes the item back.
func _enclose(item: String, count: int) -> void:
	if count == 0:
		_parcel.erase(item)
	else:
		_parcel[item] = 1 if Items.is_unique(item) else _parcel.get(item, 0) + count
	clear(_parcel_slots)
	for id: String in _parcel:
		_add_slot(_parcel_slots, id, _parcel[id]).pressed.connect(_enclose.bind(id, 0))


func _on_send() -> void:
	_gold.apply()
	_price.apply()
	var items := _parcel.duplicate()
	if _gold.value > 0:
		items[Items.GOLD] = int(_gold.value)
	var draft := [_to.text, _subject.text, _text.text, items, int(_price.value)]
	if draft != _keyed:
		_keyed = draft
		_key = Crypto.new().generate_random_bytes(16).hex_encode()
	get_viewport().gui_release_focus()
	_mail.send_send(_key, _to.text, _subject.text, _text.text.left(8000), items, int(_price.value))


func _on_sent(ok: bool) -> void:
	if ok:
		_clear_draft()
		_show_page(_inbox)


func _clear_draft() -> void:
	_keyed = []
	_parcel.clear()
	clear(_parcel_slots)
	for field: Control in [_to, _subject, _text]:
		field.clear()
	_gold.value = 0
	_price.value = 0
