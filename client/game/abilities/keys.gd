extends Node
## Turns the ability keys into uses. A key that is held repeats. One for the ground shows
## the place while it is held, and uses the ability when it is let go.

const Aim := preload("aim.gd")
const Caster := preload("caster.gd")
const Game := preload("res://example/game.gd")

## The input action of each slot of the bar.
const ACTIONS: Array[StringName] = [
	&"ability_1", &"ability_2", &"ability_3", &"ability_4", &"ability_5", &"ability_6", &"ability_7", &"ability_8",
]
## While this is held, a gamepad's buttons for the first half of the bar are for the second.
const SHIFT := &"ability_shift"
const HALF := 4

var _held: StringName
var _id := ""

@onready var _caster: Caster = get_parent()
@onready var _game := Game.of(self)


func _ready() -> void:
	for slot: int in ACTIONS.size():
		Settings.list_action(ACTIONS[slot], "Ability %d" % (slot + 1))


func _unhandled_input(event: InputEvent) -> void:
	for slot: int in ACTIONS.size():
		var shifted := slot + HALF if event is InputEventJoypadButton and Input.is_action_pressed(SHIFT) else slot
		if event.is_action_pressed(ACTIONS[slot]) and shifted < _caster.known.size() and _game.can_act():
			_held = ACTIONS[slot]
			_id = _caster.known[shifted]
			if not _is_placing():
				_try()


func _process(_delta: float) -> void:
	if not _game.can_act() or _id not in _caster.known:
		_id = ""
	var is_down := _id != "" and Input.is_action_pressed(_held)
	%Reticle.visible = is_down and _is_placing()
	if %Reticle.visible:
		%Reticle.outline(Caster.describe(_id), Aim.ground_point(_game, Caster.describe(_id)["range"]), 0.0)
	elif _id and (is_down or _is_placing()):
		_try()
	if not is_down:
		_id = ""


func _is_placing() -> bool:
	return Caster.describe(_id)["aim"] == "ground"


# A key that is pressed too early waits while it is held. One that fails does not fail again.
func _try() -> void:
	if not _caster.casting and _caster.wait(_id) == 0.0 and not _caster.use(_id):
		_id = ""
