@tool
class_name WaystoneBinding
extends Resource
## Ties one value of an entity to a property, a signal or a method, for a
## [WaystoneSynchronizer].

const WaystoneComponents := preload("res://addons/waystone/components.gd")
const WaystoneEntity := preload("res://addons/waystone/entity.gd")

# The members of an entity that can be bound, and their types.
const _ENTITY := {
	"title": TYPE_STRING, "look": TYPE_INT, "is_own": TYPE_BOOL, "is_player": TYPE_BOOL,
	"velocity": TYPE_VECTOR3, "airborne": TYPE_BOOL, "landed": TYPE_BOOL,
	"velocity_2d": TYPE_VECTOR2, "facing_2d": TYPE_VECTOR2, "angle_2d": TYPE_FLOAT,
}
# Those that change with no signal.
const _MOVING: Array[String] = ["velocity", "airborne", "landed", "velocity_2d", "facing_2d", "angle_2d"]
const _NUMBERS: Array[int] = [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]

## A component's field, as in [code]Vitals.health[/code]; one key of a dictionary, as in
## [code]Pools.current.mana[/code]; a component alone, for whether the entity has it; or
## a member of the entity, as in [code]entity.title[/code].
@export var source := "":
	set(value):
		source = value
		_parts = source.split(".", true, 2)
		_on_edited()
## The node to change, from the synchronizer.
@export var node := ^"..":
	set(value):
		node = value
		notify_property_list_changed()
		_on_edited()
## A property, such as [code]value[/code] or [code]scale:x[/code], is set at once and at
## each change. It goes back to the scene's value while the source is
## missing. A signal is emitted, or a method called, at each later change, with the
## value if it takes one.
@export var member := "":
	set(value):
		member = value
		_on_edited()

var _parts := PackedStringArray([""])
# In the editor, the synchronizer, whose nodes' members the inspector lists.
var _edited_in: WeakRef


func _validate_property(property: Dictionary) -> void:
	if not Engine.is_editor_hint():
		return
	if property["name"] == "source":
		property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
		property["hint_string"] = ",".join(_sources())
	elif property["name"] == "member":
		var synchronizer: Node = _edited_in.get_ref() if _edited_in else null
		var target := synchronizer.get_node_or_null(node) if synchronizer else null
		property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
		property["hint_string"] = ",".join(_members_of(target).keys()) if target else ""


# The value as it is now, or null if the entity has none.
func _read(entity: WaystoneEntity) -> Variant:
	if _parts[0] == "entity":
		return entity.get(_parts[1])
	if _parts.size() == 1:
		return entity.has_component(_parts[0])
	var component := entity.get_component(_parts[0])
	var value: Variant = component.get(_parts[1]) if component else null
	return value.get(_parts[2]) if component and _parts.size() == 3 else value


func _is_moving() -> bool:
	return _parts[0] == "entity" and _parts[1] in _MOVING


# What is wrong with the source, or "".
func _source_problem() -> String:
	if source.is_empty():
		return "Choose a source."
	if _parts[0] == "entity":
		return "" if _parts.size() == 2 and _ENTITY.has(_parts[1]) else 'There is no source "%s".' % source
	if not WaystoneComponents.scripts().has(StringName(_parts[0])):
		return 'There is no component "%s".' % _parts[0]
	var fields := WaystoneComponents.fields(_parts[0])
	if _parts.size() > 1 and not fields.has(_parts[1]):
		return '%s has no field "%s".' % [_parts[0], _parts[1]]
	if _parts.size() == 3 and fields[_parts[1]] != TYPE_DICTIONARY:
		return "%s.%s is no dictionary, so it has no keys." % [_parts[0], _parts[1]]
	return ""


# What is wrong with the binding, or "". It is too slow for a running game.
func _problem(synchronizer: Node) -> String:
	var target := synchronizer.get_node_or_null(node)
	if _source_problem():
		return _source_problem()
	if not target:
		return 'There is no node "%s".' % node
	if member.is_empty():
		return "Choose a property, a signal or a method of %s." % target.name
	var members := _members_of(target)
	if not members.has(member.get_slice(":", 0)) and not target.has_method(member) and not target.has_signal(member):
		return '%s has no property, signal or method "%s".' % [target.name, member]
	var from := _source_type()
	var to: int = members.get(member, TYPE_NIL)
	if TYPE_NIL in [from, to] or to in [from, TYPE_STRING, TYPE_BOOL] or (from in _NUMBERS and to in _NUMBERS):
		return ""
	if from == TYPE_STRING and to in [TYPE_STRING_NAME, TYPE_NODE_PATH, TYPE_COLOR]:
		return ""
	return "%s is of the type %s, and %s of the type %s." % [source, type_string(from), member, type_string(to)]


# TYPE_NIL if it is not known.
func _source_type() -> int:
	if _parts[0] == "entity":
		return _ENTITY[_parts[1]]
	if _parts.size() == 2:
		return WaystoneComponents.fields(_parts[0])[_parts[1]]
	return TYPE_BOOL if _parts.size() == 1 else TYPE_NIL


static func _sources() -> PackedStringArray:
	var sources := PackedStringArray()
	for component: String in WaystoneComponents.names():
		sources.append(component)
		for field: String in WaystoneComponents.fields(component):
			sources.append("%s.%s" % [component, field])
	for entity_member: String in _ENTITY:
		sources.append("entity." + entity_member)
	return sources


# The type of each member that is worth offering, the script's first. In the editor a
# node does not list what its script has not exported.
static func _members_of(target: Node) -> Dictionary:
	var members := {}
	var script: Script = target.get_script()
	if script:
		for property: Dictionary in script.get_script_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				members[property["name"]] = property["type"]
		for function: Dictionary in script.get_script_signal_list() + script.get_script_method_list():
			members[function["name"]] = TYPE_NIL
	for property: Dictionary in target.get_property_list():
		if property["type"] != TYPE_NIL:
			members[property["name"]] = property["type"]
	for member_name: String in members.keys():
		if member_name.begins_with("_") or member_name.begins_with("@"):
			members.erase(member_name)
	return members


func _on_edited() -> void:
	if Engine.is_editor_hint():
		resource_name = "%s > %s" % [source, member]
		emit_changed()
