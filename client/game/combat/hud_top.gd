extends PanelContainer
## The frame of the player's target.

const Targeting := preload("targeting.gd")
const VitalsComponent := preload("../rpc/vitals_component.gd")

@onready var _targeting: Targeting = get_tree().get_first_node_in_group(&"targeting")


func _process(_delta: float) -> void:
	var target := _targeting.target
	visible = Targeting.is_alive(target)
	if visible:
		var vitals: VitalsComponent = target.get_component(VitalsComponent.NAME)
		%Title.text = target.title
		%Level.text = "Level %d" % vitals.level
		%Health.value = vitals.health
