extends "screen.gd"
## Lists the worlds, with how full each is.

signal chosen(world: String)

const _REFRESH_SECONDS := 5.0

var list := ItemList.new()

var _enter: Button


func _init() -> void:
	super("Worlds", "Each world has its own characters.", "Log out")
	list.custom_minimum_size.y = 220.0
	list.item_activated.connect(choose.unbind(1))
	body.add_child(list)
	_enter = Style.button(body, "Choose a character", choose, true)
	_enter.disabled = true
	var timer := Timer.new()
	timer.wait_time = _REFRESH_SECONDS
	timer.autostart = true
	timer.timeout.connect(_refresh)
	add_child(timer)


func _ready() -> void:
	list.grab_focus()
	_refresh()


func choose() -> void:
	if list.is_anything_selected():
		chosen.emit(_selected())


func _selected() -> String:
	return list.get_item_metadata(list.get_selected_items()[0]) if list.is_anything_selected() else ""


func _refresh() -> void:
	var reply := await Waystone.portal.worlds()
	if not reply.ok:
		complain(reply.message)
		return
	var before := _selected()
	list.clear()
	for world: Dictionary in reply.data["items"]:
		var index := list.add_item("%s  ·  %s" % [world["name"], _describe(world)])
		list.set_item_metadata(index, world["name"])
		if index == 0 or world["name"] == before:
			list.select(index)
	_enter.disabled = list.item_count == 0
	complain("No world is running on this server yet." if _enter.disabled else "")


func _describe(world: Dictionary) -> String:
	if not world["online"]:
		return "offline"
	if world["players"] >= world["capacity"]:
		return "full, %d in the queue" % world["queued"]
	return "%d of %d playing" % [world["players"], world["capacity"]]
