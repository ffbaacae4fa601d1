extends HBoxContainer
## The icons of an entity's effects.

const AffectedComponent := preload("../rpc/affected_component.gd")
const Tile := preload("tile.gd")

@export var tile_scene: PackedScene


## [param ends] has the moments, by id and in milliseconds, at which those end that are known to.
func show_effects(entity: Waystone.Entity, ends := {}) -> void:
	var affected: AffectedComponent = entity.get_component(AffectedComponent.NAME) if entity else null
	var count := affected.effects.size() if affected else 0
	while get_child_count() < count:
		add_child(tile_scene.instantiate())
	for i: int in get_child_count():
		var tile: Tile = get_child(i)
		tile.visible = i < count
		if tile.visible:
			var id: String = affected.effects[i]
			tile.entry = Waystone.content["effects"][id]
			tile.tooltip_text = ("%s\n%s" % [tile.entry["name"], tile.entry["description"]]).strip_edges()
			tile.show_note("×%d" % affected.stacks[i] if affected.stacks[i] > 1 else "")
			tile.show_time((ends.get(id, 0) - Time.get_ticks_msec()) / 1000.0)
