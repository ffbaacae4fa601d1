extends Node3D
## Shows abilities in the world: where a cast will land, a flash when one goes off, and the
## player's own projectiles.

const Aim := preload("aim.gd")
const Area := preload("area.gd")
const Caster := preload("caster.gd")
const CastingComponent := preload("../rpc/casting_component.gd")
const Shot := preload("shot.gd")

@export var area_scene: PackedScene
@export var shot_scene: PackedScene

var _uses := {} # by entity, as the next
var _warnings := {}


func _ready() -> void:
	Waystone.entity_entered.connect(_on_entered)
	Waystone.entity_left.connect(_on_left)


## Shows an ability of the player's own going off, and returns what to free if it does not.
func show_own(ability: Dictionary, aim: Aim) -> Node:
	Sounds.play(&"cast")
	if ability["aim"] != "projectile":
		return flash(ability, aim.origin, Waystone.player.yaw)
	var shot: Shot = shot_scene.instantiate()
	add_child(shot)
	shot.launch(ability, aim.origin, aim.way)
	shot.landed.connect(flash.bind(0.0))
	return shot


func flash(ability: Dictionary, at: Vector3, yaw: float) -> Node:
	var area := _add_area(ability, at, yaw)
	area.fade()
	return area


func _add_area(ability: Dictionary, at: Vector3, yaw: float) -> Area:
	var area: Area = area_scene.instantiate()
	add_child(area)
	area.outline(ability, at, yaw)
	return area


func _on_entered(entity: Waystone.Entity) -> void:
	var casting: CastingComponent = entity.get_component(CastingComponent.NAME)
	_uses[entity] = casting.uses if casting else 0
	entity.component_changed.connect(_on_changed.bind(entity))
	_on_changed(CastingComponent.NAME, entity)


func _on_left(entity: Waystone.Entity) -> void:
	_uses.erase(entity)
	_end_warning(entity)


func _on_changed(component: StringName, entity: Waystone.Entity) -> void:
	var casting: CastingComponent = entity.get_component(component) if component == CastingComponent.NAME else null
	if not casting:
		return
	var ability := Caster.describe(casting.ability)
	_end_warning(entity)
	if casting.active and (ability["aim"] == "cone" or ability["aim"] in ["ground", "self"] and ability["radius"] > 0.0):
		_warnings[entity] = _add_area(ability, casting.at, entity.rotation.y)
		_warnings[entity].turn_with = entity
		_warnings[entity].fill(ability["cast"])
	if casting.uses != _uses.get(entity) and not entity.is_own:
		Sounds.play_at(&"cast", entity.position)
		if ability["aim"] != "projectile":
			flash(ability, casting.at, entity.rotation.y)
	_uses[entity] = casting.uses


func _end_warning(entity: Waystone.Entity) -> void:
	if _warnings.has(entity):
		_warnings[entity].queue_free()
		_warnings.erase(entity)
