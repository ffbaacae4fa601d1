@tool
class_name WaystoneSpawner
extends Node
## Makes a scene for each entity in sight, moves it, and frees it.
##
## Put a [WaystoneSynchronizer] in the scene to show the entity's components. When the
## client resumes or is handed over within a zone, the scenes are kept.

## A scene has been added to the tree.
signal spawned(node: Node)
## A scene is about to be freed, at the end of the frame.
signal despawned(node: Node)

const WaystoneEntity := preload("res://addons/waystone/entity.gd")
const WaystoneRule := preload("res://addons/waystone/nodes/spawn_rule.gd")
const WaystoneSynchronizerNode := preload("res://addons/waystone/nodes/synchronizer.gd")

# How long a scene waits for its entity after a resume or a hand-over. Other players
# come over one by one.
const _WAIT_SECONDS := 3.0


class WaystoneSpawned:
	var node: Node
	var scene: PackedScene
	var key := ""
	var waits_until := 0 # in milliseconds


## The scenes become children of this node, whose origin must be the level's.
@export var spawn_path := ^"..":
	set(value):
		spawn_path = value
		update_configuration_warnings()
## An entity gets the scene of the first rule that matches it, and another when a change
## to its components makes that another rule.
@export var rules: Array[WaystoneRule] = []:
	set(value):
		rules = value
		if Engine.is_editor_hint():
			for rule: WaystoneRule in rules:
				if rule and not rule.changed.is_connected(update_configuration_warnings):
					rule.changed.connect(update_configuration_warnings)
			update_configuration_warnings()

var _client: Node
var _spawned := {} # by entity
var _waiting: Array[WaystoneSpawned] = []
var _zone := ""


func _init() -> void:
	# After the client has moved the entities, and before the game's own _process. In the
	# editor these would be saved with the scene.
	if not Engine.is_editor_hint():
		process_mode = PROCESS_MODE_ALWAYS
		process_priority = -99


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	_client = get_node_or_null(^"/root/Waystone")
	if not _client:
		push_error("A WaystoneSpawner needs the autoload Waystone: enable the plugin.")
		return
	_zone = _client.zone
	var handlers := _handlers()
	for event: StringName in handlers:
		_client.connect(event, handlers[event])
	_catch_up.call_deferred() # the parent may be busy adding its children


func _exit_tree() -> void:
	if not is_instance_valid(_client):
		return
	var handlers := _handlers()
	for event: StringName in handlers:
		_client.disconnect(event, handlers[event])
	_client = null
	_waiting.append_array(_spawned.values())
	_spawned.clear()
	_give_up_waiting(INF)


func _ready() -> void:
	set_process(not Engine.is_editor_hint())
	if not Engine.is_editor_hint():
		for problem: String in _problems():
			push_error("%s: %s" % [get_path(), problem])


func _process(_delta: float) -> void:
	for entity: WaystoneEntity in _spawned:
		_place(_spawned[entity].node, entity)
	if _waiting:
		_give_up_waiting(Time.get_ticks_msec())


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := _problems()
	if rules.is_empty():
		warnings.append("Add a rule, to say which scene to make for which entities.")
	for i: int in rules.size():
		if not rules[i]:
			warnings.append("Rule %d is empty." % i)
			continue
		for earlier: int in i:
			if rules[earlier] and rules[earlier]._covers(rules[i]):
				warnings.append("Rule %d is never used, since rule %d matches the same entities first." % [i, earlier])
				break
	return warnings


## The scene that shows an entity, or null.
func node_of(entity: WaystoneEntity) -> Node:
	var record: WaystoneSpawned = _spawned.get(entity)
	return record.node if record and is_instance_valid(record.node) else null


func _problems() -> PackedStringArray:
	var problems := PackedStringArray()
	if not has_node(spawn_path):
		problems.append("Spawn Path must lead to the node that is to hold the scenes.")
	for i: int in rules.size():
		if rules[i] and rules[i]._problem():
			problems.append("Rule %d: %s" % [i, rules[i]._problem()])
		elif rules[i] and rules[i].scene and not _can_be_moved(rules[i].scene):
			problems.append("Rule %d: The root of the scene must be a Node3D or a Node2D." % i)
	return problems


static func _can_be_moved(scene: PackedScene) -> bool:
	var state := scene.get_state()
	if state.get_node_instance(0): # an inherited scene
		return _can_be_moved(state.get_node_instance(0))
	return ClassDB.is_parent_class(state.get_node_type(0), &"Node3D") or ClassDB.is_parent_class(state.get_node_type(0), &"Node2D")


func _handlers() -> Dictionary:
	return {
		&"entity_entered": _update, &"entity_changed": _on_changed, &"entity_left": _on_left,
		&"zone_entered": _on_zone_entered, &"disconnected": _on_disconnected,
	}


func _catch_up() -> void:
	if _client:
		for entity: WaystoneEntity in _client.entities.values():
			_update(entity)


# Gives the entity the scene that the rules call for, unless it has that one.
func _update(entity: WaystoneEntity) -> void:
	if entity.is_queued_for_deletion(): # an earlier handler has left the world
		return
	var scene := _scene_for(entity)
	var record: WaystoneSpawned = _spawned.get(entity)
	if record and record.scene == scene:
		return
	if record:
		_spawned.erase(entity)
		_free(record)
	if scene and has_node(spawn_path) and not _take_over(entity, scene):
		_spawn(entity, scene)


func _scene_for(entity: WaystoneEntity) -> PackedScene:
	for rule: WaystoneRule in rules:
		if rule and rule.matches(entity):
			return rule.scene
	return null


func _spawn(entity: WaystoneEntity, scene: PackedScene) -> void:
	var record := WaystoneSpawned.new()
	record.scene = scene
	record.node = scene.instantiate()
	_assign(record, entity)
	get_node(spawn_path).add_child(record.node)
	spawned.emit(record.node)


# Gives the entity the scene that it had before a resume, if that is waiting.
func _take_over(entity: WaystoneEntity, scene: PackedScene) -> bool:
	for record: WaystoneSpawned in _waiting:
		if record.key == entity._key() and record.scene == scene and is_instance_valid(record.node):
			_waiting.erase(record)
			_assign(record, entity)
			return true
	return false


func _assign(record: WaystoneSpawned, entity: WaystoneEntity) -> void:
	_spawned[entity] = record
	record.node.set_meta(WaystoneEntity._META, entity)
	_place(record.node, entity)
	for node: Node in record.node.find_children("*", "", true, false):
		if is_instance_valid(node) and node is WaystoneSynchronizerNode:
			node._find_entity()


# [param node] has no type, since the game may have freed it.
func _place(node: Variant, entity: WaystoneEntity) -> void:
	if not is_instance_valid(node):
		return
	if node is Node3D:
		node.position = entity.position
		node.rotation = entity.rotation
	elif node is Node2D:
		node.position = entity.position_2d
	else:
		return
	if entity.is_projectile:
		node.visible = entity.visible


func _free(record: WaystoneSpawned) -> void:
	if is_instance_valid(record.node):
		despawned.emit(record.node)
		record.node.queue_free()


func _give_up_waiting(now: float) -> void:
	# All wait as long, so the first is the first to be due.
	while _waiting and _waiting[0].waits_until <= now:
		_free(_waiting.pop_front())


func _on_changed(entity: WaystoneEntity, _kind: int) -> void:
	_update(entity)


func _on_left(entity: WaystoneEntity) -> void:
	var record: WaystoneSpawned = _spawned.get(entity)
	if not record:
		return
	_spawned.erase(entity)
	record.key = entity._key()
	if entity._may_return and record.key:
		record.waits_until = Time.get_ticks_msec() + int(_WAIT_SECONDS * 1000.0)
		_waiting.append(record)
	else:
		_free(record)


func _on_zone_entered(zone: String) -> void:
	if zone != _zone:
		_give_up_waiting(INF)
	_zone = zone


func _on_disconnected(_reason: String, _message: String) -> void:
	_on_zone_entered("")
