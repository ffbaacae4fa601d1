extends Node3D
## A player's character. Each plugin's player_part.tscn becomes its child, and shows
## that plugin's components through the members here.

const Figure := preload("../figure/figure.gd")
const Game := preload("../game.gd")
const NamePlate := preload("../entity/name_plate.gd")

@export var is_own := false

var fallen := false:
	set(value):
		fallen = value
		figure.fallen = value

@onready var figure: Figure = $Figure
@onready var plate: NamePlate = $Plate
@onready var _game := Game.of(self)


func _ready() -> void:
	for scene: PackedScene in _game.player_parts:
		add_child(scene.instantiate())
