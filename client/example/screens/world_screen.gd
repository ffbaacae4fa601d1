extends "screen.gd"
## Lists the worlds, with how full each is.

signal chosen(world: String)

@onready var list: ItemList = %List
@onready var _enter: Button = %Enter


func _ready() -> void:
	focus_first()
	_refresh()


func focus_first() -> void:
	list.grab_focus()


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
