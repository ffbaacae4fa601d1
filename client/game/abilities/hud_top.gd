extends VBoxContainer
## The effects and the cast of the player's target, under its frame.

const CastingComponent := preload("../rpc/casting_component.gd")

var _cast := [] # whose it is and which, by which the next is told from it
var _cast_left := 0.0


func _process(delta: float) -> void:
	var targeting := get_tree().get_first_node_in_group(&"targeting")
	var target: Waystone.Entity = targeting.target if targeting else null
	visible = target != null
	%Effects.show_effects(target)

	var casting: CastingComponent = target.get_component(CastingComponent.NAME) if target else null
	var cast := [target.id, casting.ability, casting.uses] if casting and casting.active else []
	if cast and cast != _cast:
		_cast_left = Waystone.content["abilities"][casting.ability]["cast"]
	_cast = cast
	_cast_left -= delta
	%CastBar.show_cast(casting.ability if cast else "", _cast_left)
