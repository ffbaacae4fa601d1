extends RefCounted
## What the content says of attributes.


## The entry of the attribute with this id. One that an update has removed is hidden.
static func find(id: String) -> Dictionary:
	return Waystone.content.get("attributes", {}).get(id, {"hidden": true})


## The ids in [param values] that are shown, in the content's order. A resource whose
## maximum is 0 is one that the character does not have.
static func shown(values: Dictionary, maxima: Dictionary) -> Array:
	var ids := values.keys().filter(func(id: String) -> bool: return not find(id)["hidden"] and maxima.get(id, 1.0) > 0.0)
	ids.sort_custom(func(a: String, b: String) -> bool: return [find(a)["order"], a] < [find(b)["order"], b])
	return ids


## "12.5" for an attribute, and "30 / 80" for a resource.
static func describe(id: String, values: Dictionary, maxima: Dictionary) -> String:
	if not maxima.has(id):
		return String.num(values[id], 2).trim_suffix(".0")
	# Health shows 0 only for the dead, and mana shows no more than can be spent.
	return "%d / %d" % [ceili(values[id]) if id == "health" else floori(values[id]), maxima[id]]
