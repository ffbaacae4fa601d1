extends Node
## The autoload Sounds. Each child is a sound, which is played by its name in snake_case.

# Longer than the audio thread takes between two mixes.
const _MIX_MSEC := 200
# Nor does any sound of the scene last longer than this.
const _LONGEST_MSEC := 2000

## Plays a sound at a place, and frees itself.
@export var in_world_scene: PackedScene
## The most that play in the world at once. A battle's other sounds are left out.
@export var most_in_world := 12

var _quiet_from := 0

@onready var _own_children := get_child_count()


func _ready() -> void:
	get_tree().node_added.connect(_add_click)
	for button: Node in get_tree().root.find_children("*", "BaseButton", true, false):
		_add_click(button)


# The audio thread lets go of a stopped sound at its next mix. If the game quits
# before that, Godot reports a leak.
func _exit_tree() -> void:
	if Time.get_ticks_msec() < _quiet_from:
		propagate_call(&"stop")
		OS.delay_msec(_MIX_MSEC)


func play(sound: StringName) -> void:
	_quiet_from = Time.get_ticks_msec() + _LONGEST_MSEC
	_find(sound).play()


func play_at(sound: StringName, position: Vector3) -> void:
	if get_child_count() - _own_children >= most_in_world:
		return
	_quiet_from = Time.get_ticks_msec() + _LONGEST_MSEC
	var player: AudioStreamPlayer3D = in_world_scene.instantiate()
	player.stream = _find(sound).stream
	player.volume_db = _find(sound).volume_db
	player.position = position
	add_child(player)


func _find(sound: StringName) -> AudioStreamPlayer:
	return get_node(sound.to_pascal_case())


func _add_click(node: Node) -> void:
	if node is BaseButton and not node.pressed.is_connected(_click):
		node.pressed.connect(_click)


func _click() -> void:
	play(&"click")
