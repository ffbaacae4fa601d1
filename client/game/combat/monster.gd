extends Node3D
## A monster. The scene's synchronizer sets the properties, and calls [method swing].

const Creature := preload("creature.gd")

## The colour of the name of one that attacks on sight.
@export var hostile_colour := Color("ff9c8a")

## In the content.
var id := "":
	set(value):
		id = value
		_build(Waystone.content["monsters"][id])
var title := "":
	set(value):
		title = value
		_show_title()
var level := 0:
	set(value):
		level = value
		_show_title()
## The share that is left.
var health := 1.0:
	set(value):
		health = value
		_creature.fallen = health == 0.0
		$MapMarker.visible = health > 0.0

var _creature: Creature


func swing() -> void:
	_creature.swing()


## Floats a number up from where the player has hit it.
func show_damage(damage: int) -> void:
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
	add_child(number)
	var rise := number.create_tween()
	rise.tween_property(number, ^"position:y", 1.5, 0.8).set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	rise.tween_callback(number.queue_free)
	_creature.flinch()


func _build(species: Dictionary) -> void:
	if _creature:
		_creature.queue_free()
	_creature = Creature.new(species["shape"], Color(species["color"]), species["size"])
	add_child(_creature)
	$Body.fit(_creature.height, 0.5 * species["size"])
	$Plate.position.y = _creature.height + 0.15
	$Plate.colour = hostile_colour if species["sight"] > 0.0 else Color.WHITE


func _show_title() -> void:
	$Plate.title = "%s (%d)" % [title, level]
