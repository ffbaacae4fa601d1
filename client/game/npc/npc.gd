extends Node3D
## An NPC. The scene's synchronizer sets its id in the content.

var id := "":
	set(value):
		id = value
		var npc: Dictionary = Waystone.content["npcs"].get(id, {})
		$Figure.look = int(npc.get("look", 0))
		$Plate.subtitle = npc.get("title", "")
