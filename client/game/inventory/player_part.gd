extends Node
## Puts a player's weapon in their hand.

const Items := preload("../items.gd")
const Props := preload("../props.gd")

var item := "":
	set(value):
		item = value
		get_parent().hold(Props.weapon(Items.find(item)) if item else null)
