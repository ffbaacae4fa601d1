extends Node
## Has a player's figure act out their abilities.


func _ready() -> void:
	if get_parent().is_own:
		get_tree().get_first_node_in_group(&"caster").used.connect(get_parent().swing.unbind(1))


# The player's own has been shown already, when the key was pressed.
func act_out() -> void:
	if not get_parent().is_own:
		get_parent().swing()
