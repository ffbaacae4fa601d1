extends Node
## Has a player's figure act out their abilities. The player's own follows the caster, which
## knows a round trip before the server says so.

const Caster := preload("caster.gd")

## Whether a cast is under way, and the id of the last ability. The synchronizer sets them.
var active := false:
	set(value):
		active = value
		if not get_parent().is_own:
			get_parent().figure.casting = active
var ability := ""

@onready var _caster: Caster = get_tree().get_first_node_in_group(&"caster")


func _ready() -> void:
	set_process(get_parent().is_own)
	if get_parent().is_own:
		_caster.used.connect(_use)


func _process(_delta: float) -> void:
	get_parent().figure.casting = not _caster.casting.is_empty()


func act_out() -> void:
	if not get_parent().is_own:
		_use(ability)


func _use(id: String) -> void:
	get_parent().figure.use(Waystone.content["abilities"].get(id, {}))
