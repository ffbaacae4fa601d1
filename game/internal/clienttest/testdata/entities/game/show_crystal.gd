extends SceneTree
## Puts the guide's scene on an entity that has a Crystal, with no server.

const Components := preload("res://addons/waystone/components.gd")
const Entity := preload("res://addons/waystone/entity.gd")
const View := preload("res://addons/waystone/snapshot.gd")


func _initialize() -> void:
	await process_frame
	var state := View.WaystoneEntityState.new()
	state.components[200] = PackedByteArray([0x96, 0x01, 6]) + "orchid".to_utf8_buffer()
	var entity := Entity.new(state)
	entity._components = Components.new({"Crystal": 200})
	var crystal: Node = load("res://crystal.tscn").instantiate()
	entity.add_child(crystal)
	root.add_child(entity)
	await process_frame
	prints(Components.hashes().has("component.Crystal"), crystal.get_node("SubViewport/ProgressBar").value,
			crystal.get_node("MeshInstance3D").material_override.albedo_color.to_html(false), CrystalComponent.of(entity).health)
	quit()
