extends RefCounted
## Where the player aims an ability in this frame, by the crosshair and their target.

const Game := preload("res://example/game.gd")
const Sight := preload("res://example/camera/sight.gd")

## The part of its height from which a body shoots, as on the server.
const CHEST := 0.6
# A dash stops this far short of its target, as on the server.
const _ARMS_LENGTH := 1.5

## The aim and the target of the action.
var way := Vector3.ZERO
var target := 0
## Where a projectile starts, or the centre of an area.
var origin := Vector3.ZERO
## How the player will move.
var dash := Vector3.ZERO
## Why the server would refuse, or "".
var problem := ""


func _init(game: Game, ability: Dictionary) -> void:
	var feet := Waystone.player.position
	var room := INF
	origin = feet
	way = Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw)
	match ability["aim"]:
		"target":
			_at_target(game, ability, feet)
			room = maxf(Vector2(way.x, way.z).length() - _ARMS_LENGTH, 0.0)
		"ground":
			origin = ground_point(game, ability["range"])
			way = origin - feet
			room = Vector2(way.x, way.z).length()
		"projectile":
			_shoot(game, ability, feet)
	dash = Vector3(way.x, 0.0, way.z).normalized() * minf(ability["dash"], room)


## The floor under the crosshair, or under where that is [param reach] metres away.
static func ground_point(game: Game, reach: float) -> Vector3:
	var feet := Waystone.player.position
	var point := game.camera.aim_point(reach * 2.0) + game.camera.basis.z * 0.2 # off a wall
	point = feet + (point - feet).limit_length(reach - 0.2)
	point.y += 0.2
	point.y -= Sight.new(game.get_world_3d()).clearance(point, point + Vector3.DOWN * reach)
	return feet + (point - feet).limit_length(reach)


## The middle of a player or a monster, as it is drawn.
static func chest_of(entity: Waystone.Entity) -> Vector3:
	var monster := entity.get_component(&"Monster")
	var height: float = Waystone.content["monsters"][monster.id]["size"] * 1.2 if monster else Waystone.player.profile.body_height
	return entity.position + Vector3.UP * height * CHEST


func _at_target(game: Game, ability: Dictionary, feet: Vector3) -> void:
	var chosen := _chosen(game, ability)
	if chosen:
		target = chosen.id
		origin = chosen.position
		way = origin - feet
	elif ability["affects"] == "enemies":
		problem = "You need a target."


func _shoot(game: Game, ability: Dictionary, feet: Vector3) -> void:
	origin = feet + Vector3.UP * Waystone.player.profile.body_height * CHEST
	var chosen := _chosen(game, ability)
	if chosen:
		target = chosen.id
	way = origin.direction_to(chest_of(chosen) if chosen else game.camera.aim_point(ability["range"]))


# The player's target, or else whoever is under the crosshair, if the ability is for them.
static func _chosen(game: Game, ability: Dictionary) -> Waystone.Entity:
	var targeting := game.get_tree().get_first_node_in_group(&"targeting")
	for entity: Waystone.Entity in [targeting.target if targeting else null, game.camera.aimed_entity(ability["range"])]:
		var vitals := entity.get_component(&"Vitals") if entity and not entity.is_own else null
		if vitals and vitals.health > 0.0 and is_for(ability, entity):
			return entity
	return null


## Whether an ability may affect a fighter. Among players who can fight, only the server knows.
static func is_for(ability: Dictionary, entity: Waystone.Entity) -> bool:
	if ability["affects"] == "allies":
		return entity.is_player
	return not entity.is_player or Waystone.content["zones"][Waystone.zone].get("pvp", false)
