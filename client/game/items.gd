extends RefCounted
## What the content says of items, and what the server has said of unique ones.
##
## A unique item goes by its key, as in "iron_sword#12", wherever an item's id does.

const WornComponent := preload("rpc/worn_component.gd")

const GOLD := "gold"

## The properties of each unique item, by its key.
static var properties := {}


static func is_unique(id: String) -> bool:
	return id.contains("#")


## Keeps what the Uniques group says.
static func remember(items: Dictionary) -> void:
	properties.merge(items, true)


## The item with this id. One that the content lacks gets a plain entry.
static func find(id: String) -> Dictionary:
	var plain := {
		"name": id, "description": "", "shape": "", "color": "#b0b0b0", "slot": "", "consumable": false,
		"stack": 1, "price": 0, "worth": 0, "damage": 0, "armor": 0, "heal": 0, "add": {}, "scale": {}, "restores": {}, "data": {},
	}
	return Waystone.content.get("items", {}).get(id.get_slice("#", 0), plain)


## The ids of the slots of the body, in the content's order.
static func slots() -> Array:
	var all: Dictionary = Waystone.content.get("slots", {})
	var ids := all.keys()
	ids.sort_custom(func(a: String, b: String) -> bool: return [all[a]["order"], a] < [all[b]["order"], b])
	return ids


## The id of the item that a player's entity wears in each slot.
static func worn_by(entity: Node) -> Dictionary:
	var worn := WornComponent.of(entity)
	var ids: Array = Waystone.content.get("items", {}).keys()
	ids.sort()
	var by_slot := {}
	for number: int in worn.items if worn else []:
		if number < ids.size():
			by_slot[find(ids[number])["slot"]] = ids[number]
	return by_slot


## An item's numbers, as in "+10 damage, worth 15 gold", and then a unique
## item's properties.
static func numbers(id: String) -> String:
	const FORMATS := {"damage": "+%d damage", "armor": "+%d armor", "heal": "heals %d", "worth": "worth %d gold"}
	var item := find(id)
	var own: Dictionary = properties.get(id, {})
	var parts := PackedStringArray()
	for key: String in item["add"]:
		parts.append("%s %s" % [_signed(item["add"][key]), _attribute_name(key)])
	for key: String in item["scale"]:
		parts.append("%s%% %s" % [_signed((item["scale"][key] - 1.0) * 100.0), _attribute_name(key)])
	for key: String in item["restores"]:
		parts.append("%s %s" % [_signed(item["restores"][key]), _attribute_name(key)])
	for key: String in FORMATS:
		if item[key] > 0:
			parts.append(FORMATS[key] % item[key])
	var names := own.keys()
	names.sort()
	for key: String in names:
		if Waystone.content.get("attributes", {}).has(key) and (own[key] is int or own[key] is float):
			parts.append("%s %s bonus" % [_signed(own[key]), _attribute_name(key)])
		else:
			parts.append("%s: %s" % [key.replace("_", " "), str(own[key]).replace("\n", " ")])
	return ", ".join(parts)


static func _signed(amount: float) -> String:
	return ("" if amount < 0.0 else "+") + String.num(amount, 2).trim_suffix(".0")


static func _attribute_name(id: String) -> String:
	return Waystone.content["attributes"][id]["name"].to_lower()
