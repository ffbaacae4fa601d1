@tool
class_name WaystoneSynchronizer
extends Node
## Keeps properties of other nodes as an entity's components are, and emits signals or
## calls methods when those change.
##
## The entity is the one that a [WaystoneSpawner] made this scene for, or the one that
## the scene is a child of.

## The entity has been found, or one of its components has changed.
signal synchronized

const WaystoneEntity := preload("res://addons/waystone/entity.gd")
const WaystoneSource := preload("res://addons/waystone/nodes/binding.gd")


# A binding at work in one scene. The scenes of a kind share the resource.
class WaystoneBound:
	var binding: WaystoneSource
	var target: Node
	var property: NodePath # empty for a signal or a method
	var takes_value := false
	var original: Variant
	var value: Variant


## Follows the player's own entity from anywhere in the tree, as for a HUD.
@export var follows_own := false
@export var bindings: Array[WaystoneSource] = []:
	set(value):
		bindings = value
		if Engine.is_editor_hint():
			for binding: WaystoneSource in bindings:
				if binding:
					binding._edited_in = weakref(self)
					if not binding.changed.is_connected(update_configuration_warnings):
						binding.changed.connect(update_configuration_warnings)
			update_configuration_warnings()

## Null while there is none. It is another after a resume or a hand-over.
var entity: WaystoneEntity:
	get:
		return entity if is_instance_valid(entity) else null

var _bound: Array[WaystoneBound] = []
var _moving: Array[WaystoneBound] = []
var _is_bound := false
var _has_values := false


func _init() -> void:
	if not Engine.is_editor_hint(): # or it would be saved with the scene
		process_priority = -98 # after the spawner


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	var client := get_node_or_null(^"/root/Waystone")
	if follows_own and client and not client.entity_entered.is_connected(_on_entity_entered):
		client.entity_entered.connect(_on_entity_entered)
	# A setter could not add a child now, while its node is busy entering the tree.
	_find_entity.call_deferred()


func _ready() -> void:
	set_process(not _moving.is_empty())


func _process(_delta: float) -> void:
	_apply(_moving)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if bindings.is_empty():
		warnings.append("Add a binding, to say which value goes where.")
	for i: int in bindings.size():
		var problem := bindings[i]._problem(self) if bindings[i] else "It is empty."
		if problem:
			warnings.append("Binding %d: %s" % [i, problem])
	return warnings


func _bind() -> void:
	_is_bound = true
	for binding: WaystoneSource in bindings:
		if not binding:
			continue
		var bound := WaystoneBound.new()
		bound.binding = binding
		bound.target = get_node_or_null(binding.node)
		if binding._source_problem() or not bound.target or not _find_member(bound):
			push_error("%s: %s: %s" % [owner.scene_file_path if owner else String(name), binding.source, binding._problem(self)])
			continue
		_bound.append(bound)
		if binding._is_moving():
			_moving.append(bound)
	set_process(not _moving.is_empty())


func _find_member(bound: WaystoneBound) -> bool:
	var member := bound.binding.member
	if bound.target.has_signal(member):
		bound.takes_value = bound.target.get_signal_list().any(
				func(declared: Dictionary) -> bool: return declared["name"] == member and not declared["args"].is_empty())
	elif bound.target.has_method(member):
		bound.takes_value = bound.target.get_method_argument_count(member) > 0
	elif member.get_slice(":", 0) in bound.target:
		bound.property = NodePath(member)
		bound.original = bound.target.get_indexed(bound.property)
	else:
		return false
	return true


# The spawner calls this too: before it adds the scene to the tree, and when the scene
# passes to another entity.
func _find_entity() -> void:
	if not _is_bound:
		_bind()
	var found := WaystoneEntity.of(self)
	if follows_own:
		var client := get_node_or_null(^"/root/Waystone") if is_inside_tree() else null
		found = client.own if client else null
	if found == entity:
		return
	if entity:
		entity._changed.disconnect(_synchronize)
	entity = found
	if entity:
		entity._changed.connect(_synchronize)
		_synchronize()


func _on_entity_entered(entered: WaystoneEntity) -> void:
	if entered.is_own:
		_find_entity()


func _synchronize() -> void:
	_apply(_bound)
	_has_values = true
	synchronized.emit()


func _apply(which: Array[WaystoneBound]) -> void:
	var from := entity
	if not from:
		return
	for bound: WaystoneBound in which:
		var value: Variant = bound.binding._read(from)
		if (typeof(value) != typeof(bound.value) or value != bound.value) and is_instance_valid(bound.target):
			bound.value = value
			_deliver(bound, value)


func _deliver(bound: WaystoneBound, value: Variant) -> void:
	var member := bound.binding.member
	if not bound.property.is_empty():
		bound.target.set_indexed(bound.property, _convert(value, bound.original))
	elif _has_values and value != null:
		var args := [value] if bound.takes_value else []
		if bound.target.has_signal(member):
			Signal(bound.target, member).emit.callv(args)
		else:
			bound.target.callv(member, args)


static func _convert(value: Variant, original: Variant) -> Variant:
	if value == null:
		return original
	if original is bool:
		return true if value else false
	if original is Color and value is String:
		return Color.from_string(value, original)
	return value if typeof(original) in [TYPE_NIL, TYPE_OBJECT, typeof(value)] else type_convert(value, typeof(original))
