extends Node
## Puts a player's guild on their name plate.

var tag := "":
	set(value):
		tag = value
		get_parent().plate.tag = tag
