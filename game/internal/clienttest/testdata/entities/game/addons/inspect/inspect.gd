@tool
extends EditorPlugin
## Prints the pick-lists and warnings that the editor would show.

const Binding := preload("res://addons/waystone/nodes/binding.gd")
const Rule := preload("res://addons/waystone/nodes/spawn_rule.gd")


func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	while files.is_scanning():
		await get_tree().process_frame
	var crystal := _open("res://crystal.tscn")
	var synchronizer := crystal.get_node("Synchronizer")
	print("crystal: ", synchronizer._get_configuration_warnings())
	print("source: ", _hint(synchronizer.bindings[0], "source"))
	print("member: ", _hint(synchronizer.bindings[0], "member"))
	var bindings: Array[Binding] = []
	for wrong: Array in [
		["Crystal.helth", "..", "visible"], ["Cristal", "..", "visible"], ["Crystal", "../Gone", "visible"],
		["Crystal", "..", "nothing"], ["Crystal.health", "..", "position"],
	]:
		bindings.append(_make(Binding, {"source": wrong[0], "node": NodePath(wrong[1]), "member": wrong[2]}))
	synchronizer.bindings = bindings
	print("\n".join(synchronizer._get_configuration_warnings()))
	print("script's member: ", _hint(_open("res://dummy.tscn").get_node("Synchronizer").bindings[-1], "member"))

	var spawner := _open("res://main.tscn").get_node("Spawner")
	print("main: ", spawner._get_configuration_warnings())
	var unmovable := PackedScene.new()
	var plain := Node.new()
	unmovable.pack(plain)
	plain.free()
	var rules: Array[Rule] = [
		_make(Rule, {"kind": "Crystal", "field": "size"}), _make(Rule, {"scene": unmovable}), _make(Rule, {"kind": "own player"}),
	]
	spawner.rules = rules
	spawner.spawn_path = ^"../Gone"
	print("kind: ", _hint(rules[0], "kind"))
	print("field: ", _hint(rules[0], "field"))
	print("\n".join(spawner._get_configuration_warnings()))
	get_tree().quit()


func _open(path: String) -> Node:
	var scene: Node = load(path).instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	add_child(scene)
	return scene


func _make(script: GDScript, properties: Dictionary) -> Resource:
	var made: Resource = script.new()
	for property: String in properties:
		made.set(property, properties[property])
	return made


func _hint(resource: Resource, property: String) -> String:
	return resource.get_property_list().filter(func(found: Dictionary) -> bool: return found["name"] == property)[0]["hint_string"]
