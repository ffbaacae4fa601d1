@tool
class_name WaystoneSpawnRule
extends Resource
## Says which scene a [WaystoneSpawner] makes for one kind of entity.

const WaystoneComponents := preload("res://addons/waystone/components.gd")
const WaystoneEntity := preload("res://addons/waystone/entity.gd")

# The kinds that are no component. They are in lower case, as no component is.
const _KINDS: Array[String] = ["own player", "player", "projectile", "anything"]

## The entities that the rule is for: those that have a component, or one of
## "own player", "player", "projectile" and "anything".
@export var kind := "player":
	set(value):
		kind = value
		notify_property_list_changed()
		_on_edited()
## If set, the rule is only for those whose component has [member value] in this field.
@export var field := "":
	set(value):
		field = value
		notify_property_list_changed()
		_on_edited()
## As text, such as [code]wolf[/code], [code]3[/code] or [code]true[/code].
@export var value := "":
	set(text):
		value = text
		_on_edited()
## Its root is a [Node3D] or a [Node2D]. With none, these entities are not shown.
@export var scene: PackedScene:
	set(value):
		scene = value
		_on_edited()


func matches(entity: WaystoneEntity) -> bool:
	match kind:
		"own player":
			return entity.is_own
		"player":
			return entity.is_player
		"projectile":
			return entity.is_projectile
		"anything":
			return true
	if field.is_empty():
		return entity.has_component(kind)
	var component := entity.get_component(kind)
	if not component:
		return false
	var found: Variant = component.get(field)
	return is_equal_approx(found, value.to_float()) if found is float else str(found) == value


func _validate_property(property: Dictionary) -> void:
	if not Engine.is_editor_hint():
		return
	match property["name"]:
		"kind":
			property["hint"] = PROPERTY_HINT_ENUM
			property["hint_string"] = ",".join(PackedStringArray(_KINDS) + WaystoneComponents.names())
		"field":
			property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
			property["hint_string"] = ",".join(WaystoneComponents.fields(kind).keys())
			if kind in _KINDS:
				property["usage"] = PROPERTY_USAGE_NO_EDITOR
		"value":
			if kind in _KINDS or field.is_empty():
				property["usage"] = PROPERTY_USAGE_NO_EDITOR


# What is wrong with the rule, or "".
func _problem() -> String:
	if kind in _KINDS:
		return ""
	if not WaystoneComponents.scripts().has(StringName(kind)):
		return 'There is no component "%s".' % kind
	if field and not WaystoneComponents.fields(kind).has(field):
		return '%s has no field "%s".' % [kind, field]
	return ""


# Whether every entity that [param other] matches, this rule does too.
func _covers(other: WaystoneSpawnRule) -> bool:
	if kind == "anything" or (kind == "player" and other.kind == "own player"):
		return true
	return kind == other.kind and (kind in _KINDS or field.is_empty() or (field == other.field and value == other.value))


func _on_edited() -> void:
	if Engine.is_editor_hint():
		resource_name = kind if kind in _KINDS or field.is_empty() else "%s.%s = %s" % [kind, field, value]
		emit_changed()
