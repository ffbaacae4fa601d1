extends MeshInstance3D
## Whom the player has targeted, and the ring at their feet. Other scenes find this node in
## the group "targeting".

const Combat := preload("../rpc/combat.gd")
const Game := preload("res://example/game.gd")

## How far away a target can be chosen. It is dropped at half as far again.
@export_range(5.0, 100.0, 1.0, "suffix:m") var reach := 30.0
@export var enemy_colour := Color("ff6a50")
@export var ally_colour := Color("70e090")

## A living player or monster, or null.
var target: Waystone.Entity:
	get:
		return Waystone.entities.get(_id)
	set(value):
		_id = value.id if is_alive(value) and not value.is_own else 0

var _id := 0

@onready var _game := Game.of(self)


func _ready() -> void:
	Settings.list_action(&"target_next", "Next target")
	Waystone.group(Combat).on_hit.connect(_on_hit)
	Waystone.zone_entered.connect(func(_zone: String) -> void: target = null)


func _process(_delta: float) -> void:
	var chosen := target
	visible = is_alive(chosen) and _distance_to(chosen) < reach * 1.5
	if not visible:
		target = null
		return
	var monster := chosen.get_component(&"Monster")
	var width: float = Waystone.content["monsters"][monster.id]["size"] if monster else 0.9
	position = chosen.position + Vector3.UP * 0.12
	scale = Vector3(width, 1.0, width)
	material_override.albedo_color = enemy_colour if is_enemy(chosen) else ally_colour


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"target_next") and _game.is_looking():
		_target_next()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"target_aimed") and _game.is_looking():
		target = _game.camera.aimed_entity(reach)


static func is_alive(entity: Waystone.Entity) -> bool:
	var vitals := entity.get_component(&"Vitals") if entity else null
	return vitals != null and vitals.health > 0.0


static func is_enemy(entity: Waystone.Entity) -> bool:
	return not entity.is_player or Waystone.content["zones"][Waystone.zone].get("pvp", false)


# Goes through the enemies in the picture, nearest first, and then to none.
func _target_next() -> void:
	var enemies := Waystone.entities.values().filter(_can_be_next)
	enemies.sort_custom(func(a: Waystone.Entity, b: Waystone.Entity) -> bool: return _distance_to(a) < _distance_to(b))
	var next := enemies.find(target) + 1
	target = enemies[next] if next < enemies.size() else null


func _can_be_next(entity: Waystone.Entity) -> bool:
	return (not entity.is_own and is_alive(entity) and is_enemy(entity) and _distance_to(entity) < reach
			and _game.camera.can_see(entity.position + Vector3.UP))


func _distance_to(entity: Waystone.Entity) -> float:
	return entity.position.distance_to(Waystone.player.position)


# With no target, the player gets whoever they trade a blow with.
func _on_hit(attacker: int, victim: int, _damage: int) -> void:
	if not target and Waystone.own:
		target = Waystone.entities.get(victim if attacker == Waystone.own.id else attacker)
