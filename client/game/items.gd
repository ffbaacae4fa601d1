extends RefCounted
## What the content says of items.

const GOLD := "gold"


## The item with this id. One that the content lacks gets a plain entry.
static func find(id: String) -> Dictionary:
	var plain := {
		"name": id, "description": "", "shape": "", "color": "#b0b0b0", "slot": "", "consumable": false,
		"stack": 1, "price": 0, "worth": 0, "damage": 0, "armor": 0, "heal": 0,
	}
	return Waystone.content.get("items", {}).get(id, plain)


## An item's numbers, as in "+10 damage, worth 15 gold".
static func numbers(id: String) -> String:
	const FORMATS := {"damage": "+%d damage", "armor": "+%d armor", "heal": "heals %d", "worth": "worth %d gold"}
	var item := find(id)
	var parts := PackedStringArray()
	for key: String in FORMATS:
		if item[key] > 0:
			parts.append(FORMATS[key] % item[key])
	return ", ".join(parts)
