extends Node
## Gives entities their bodies, from the components that the stock plugins
## replicate: monsters, NPCs, loot, weapons in hand, swings, wounds and falls.

const Creature := preload("creature.gd")
const Entity := preload("res://addons/waystone/entity.gd")
const Game := preload("res://example/game.gd")
const HealthBar := preload("health_bar.gd")
const Items := preload("items.gd")
const Props := preload("props.gd")

## Three bytes: health in 255ths, level, and a count of swings.
const KIND_VITALS := 16
## The monster's, or the NPC's, id in the content.
const KIND_MONSTER := 17
const KIND_NPC := 18
## One byte for the number of kinds of item, then the name of any owner.
const KIND_PILE := 19
## The id of the item in hand.
const KIND_HELD := 20

const _FIGURE := preload("res://example/figure.tscn")
const _HOSTILE := Color("ff9c8a")
const _FRIENDLY := Color("ffe2a0")
# Short, or a herd's names would pile up.
const _MONSTER_PLATE_RANGE := 18.0
const _CAMERA_FALL := 1.2

var _game: Game
var _is_fallen := false


func _init(game: Game) -> void:
	_game = game
	Waystone.entity_entered.connect(_on_entered)
	Waystone.entity_changed.connect(_on_changed)


func _process(delta: float) -> void:
	var camera := _game.camera
	camera.v_offset = move_toward(camera.v_offset, -_CAMERA_FALL if _is_fallen else 0.0, delta * 4.0)


static func is_my_loot(entity: Entity) -> bool:
	var pile := entity.component(KIND_PILE)
	if pile.is_empty() or Waystone.own == null:
		return false
	return pile.size() == 1 or pile.slice(1).get_string_from_utf8() == Waystone.own.title


## Floats a number up from a monster that the player has hit.
func show_damage(victim: Entity, damage: int) -> void:
	var body := _body_of(victim)
	if body == null:
		return
	var number := Label3D.new()
	number.text = str(damage)
	number.font_size = 56
	number.outline_size = 14
	number.pixel_size = 0.001
	number.fixed_size = true
	number.no_depth_test = true
	number.modulate = Color("ffe066")
	number.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	number.position = Vector3(randf_range(-0.3, 0.3), 0.8, randf_range(-0.3, 0.3))
	victim.add_child(number)
	var rise := number.create_tween()
	rise.tween_property(number, ^"position:y", 1.5, 0.8).set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	rise.tween_callback(number.queue_free)
	if body is Creature:
		body.flinch()


func _on_entered(entity: Entity) -> void:
	for kind: int in [KIND_MONSTER, KIND_NPC, KIND_PILE, KIND_HELD, KIND_VITALS]:
		_on_changed(entity, kind)


func _on_changed(entity: Entity, kind: int) -> void:
	var bytes := entity.component(kind)
	if kind == KIND_HELD:
		_hold(entity, bytes.get_string_from_utf8())
	elif bytes.is_empty():
		return
	elif kind == KIND_VITALS and bytes.size() >= 3:
		_show_vitals(entity, bytes[0], bytes[1], bytes[2])
	elif kind == KIND_PILE:
		if not entity.has_node(^"Pile"):
			entity.add_child(Props.pile())
		entity.get_node(^"Pile/Beam").visible = is_my_loot(entity)
	elif kind == KIND_MONSTER and _body_of(entity) == null:
		_add_monster(entity, Waystone.content["monsters"][bytes.get_string_from_utf8()])
	elif kind == KIND_NPC and _body_of(entity) == null:
		_add_npc(entity, Waystone.content["npcs"][bytes.get_string_from_utf8()])


# Anything with swing() and fallen.
func _body_of(entity: Entity) -> Node3D:
	return entity.get_node_or_null(^"Figure")


func _add_monster(entity: Entity, species: Dictionary) -> void:
	var creature := Creature.new(species["shape"], Color(species["color"]), species["size"])
	creature.name = "Figure"
	entity.add_child(creature)
	entity.add_child(HealthBar.new(creature.height + 0.15))
	var plate := _game.add_plate(entity, creature.height + 0.2)
	plate.modulate = _HOSTILE if species["sight"] > 0.0 else Color.WHITE
	plate.visibility_range_end = _MONSTER_PLATE_RANGE


func _add_npc(entity: Entity, npc: Dictionary) -> void:
	var figure := _FIGURE.instantiate()
	figure.name = "Figure"
	figure.look = int(npc["look"])
	entity.add_child(figure)
	var plate := _game.add_plate(entity, 1.95)
	plate.modulate = _FRIENDLY
	if npc["title"]:
		plate.text += "\n" + npc["title"]


func _hold(entity: Entity, item: String) -> void:
	var holder := _game.hands if entity.is_own else _game.figure_of(entity)
	if holder:
		holder.hold(Props.weapon(Items.find(item)) if item else null)


func _show_vitals(entity: Entity, health: int, level: int, swings: int) -> void:
	if entity.is_own:
		_is_fallen = health == 0
		return
	var body := _body_of(entity)
	if body == null:
		return
	body.fallen = health == 0
	if swings != entity.get_meta(&"swings", swings):
		body.swing()
	entity.set_meta(&"swings", swings)

	if entity.is_player and health < 255 and not entity.has_node(^"HealthBar"):
		entity.add_child(HealthBar.new(1.9))
	if entity.has_node(^"HealthBar"):
		entity.get_node(^"HealthBar").share = health / 255.0
	if body is Creature:
		var plate: Label3D = entity.get_node(^"Plate")
		plate.text = "%s (%d)" % [entity.title, level]
		plate.visible = health > 0
