extends Node
## Puts what a player wears on their figure.

const Items := preload("../items.gd")

## The synchronizer sets it.
var items := []:
	set(value):
		items = value
		var worn := Items.worn_by(Waystone.Entity.of(self))
		for slot: String in worn:
			worn[slot] = Items.find(worn[slot])
		get_parent().figure.outfit.worn = worn
