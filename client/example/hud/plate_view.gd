extends VBoxContainer
## How a name plate looks. A Label has no markup, so any text is shown as it is.

const NamePlate := preload("../entity/name_plate.gd")

var plate: NamePlate
## The pixels by which it stands over its place, to be clear of nearer ones.
var lift := 0.0

@onready var _badge: Label = %Badge
@onready var _title: Label = %Title
@onready var _subtitle: Label = %Subtitle
@onready var _wounds: Control = %Wounds
@onready var _health: ProgressBar = %Health


func refresh() -> void:
	_badge.text = plate.badge
	_badge.visible = plate.badge != ""
	_title.text = "[%s] %s" % [plate.tag, plate.title] if plate.tag else plate.title
	_title.self_modulate = plate.colour
	_subtitle.text = plate.subtitle
	_subtitle.visible = plate.subtitle != ""
	_wounds.visible = plate.health > 0.0 and plate.health < 1.0
	_health.value = plate.health
	reset_size()
