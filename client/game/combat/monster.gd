extends Node3D
## A monster. The scene's synchronizer sets the properties, and calls the methods.

const Figure := preload("res://example/figure/figure.gd")

## The figure for each shape in the content. Any other shape gets the first.
@export var shapes := {}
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
		figure.fallen = health == 0.0
		$MapMarker.visible = health > 0.0
var casting := false:
	set(value):
		casting = value
		figure.casting = value
## The id of the last one that it began.
var ability := ""

var figure: Figure


func swing() -> void:
	figure.swing()


func flinch() -> void:
	figure.flinch()


func act_out() -> void:
	figure.use(Waystone.content["abilities"].get(ability, {}))


func _build(species: Dictionary) -> void:
	if figure:
		figure.free()
	figure = shapes.get(species["shape"], shapes.values()[0]).instantiate()
	figure.name = "Figure"
	figure.scale = Vector3.ONE * species["size"]
	figure.outfit.dyes = {"tint": Color(species["color"])}
	figure.fallen = health == 0.0
	add_child(figure)
	var height: float = figure.height * species["size"]
	$Body.fit(height, 0.5 * species["size"])
	$Plate.position.y = height + 0.15
	$Plate.colour = hostile_colour if species["sight"] > 0.0 else Color.WHITE


func _show_title() -> void:
	$Plate.title = "%s (%d)" % [title, level]
