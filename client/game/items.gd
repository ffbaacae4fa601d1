extends RefCounted
## What the content says of items, and what the server has said of unique ones.
##
## A unique item goes by its key, as in "iron_sword#12", wherever an item's id does.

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
		"stack": 1, "price": 0, "worth": 0, "damage": 0, "armor": 0, "heal": 0,
	}
	return Waystone.content.get("items", {}).get(id.get_slice("#", 0), plain)


## An item's numbers, as in "+10 damage, worth 15 gold", and then a unique
## item's properties.
static func numbers(id: String) -> String:
	const FORMATS := {"damage": "+%d damage", "armor": "+%d armor", "heal": "heals %d", "worth": "worth %d gold"}
	var item := find(id)
	var own: Dictionary = properties.get(id, {})
	var parts := PackedStringArray()
	for key: String in FORMATS:
		if item[key] > 0:
			parts.append(FORMATS[key] % item[key])
	var names := own.keys()
	names.sort()
	for key: String in names:
		if key in ["damage", "armor"] and own[key] is int:
			parts.append("%+d %s bonus" % [own[key], key])
		else:
			parts.append("%s: %s" % [key.replace("_", " "), str(own[key]).replace("\n", " ")])
	return ", ".join(parts)
