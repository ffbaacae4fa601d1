extends VBoxContainer
## The ability bar, with the player's cast and effects over it.

const Caster := preload("caster.gd")
const Effects := preload("../rpc/effects.gd")
const Keys := preload("keys.gd")
const Tile := preload("tile.gd")

@export var tile_scene: PackedScene
## The tint of an ability that the player cannot pay for.
@export var unaffordable := Color(0.45, 0.45, 0.55)
@export_range(0.5, 5.0, 0.1, "suffix:s") var message_time := 1.5

var _ends := {}

@onready var _caster: Caster = get_tree().get_first_node_in_group(&"caster")


func _ready() -> void:
	_caster.known_changed.connect(_fill_bar)
	_caster.failed.connect(_on_failed)
	Settings.changed.connect(_fill_bar)
	Waystone.group(Effects).on_times.connect(_on_times)


func _process(delta: float) -> void:
	%Message.modulate.a = move_toward(%Message.modulate.a, 0.0, delta / message_time)
	%CastBar.show_cast(_caster.casting, _caster.cast_left())
	%Effects.show_effects(Waystone.own, _ends)
	for slot: int in %Bar.get_child_count():
		var tile: Tile = %Bar.get_child(slot)
		var wait := _caster.wait(_caster.known[slot])
		tile.show_time(wait if tile.entry["cooldown"] > 1.0 else 0.0, wait / tile.entry["cooldown"])
		tile.self_modulate = unaffordable if _caster.lacks(_caster.known[slot]) else Color.WHITE


func _fill_bar() -> void:
	for old: Node in %Bar.get_children():
		old.free()
	for slot: int in mini(_caster.known.size(), Keys.ACTIONS.size()):
		var tile: Tile = tile_scene.instantiate()
		%Bar.add_child(tile)
		tile.entry = Caster.describe(_caster.known[slot])
		tile.tooltip_text = ("%s\n%s" % [tile.entry["name"], tile.entry["description"]]).strip_edges()
		if Settings.uses_gamepad and slot >= Keys.HALF:
			tile.show_note("%s+%s" % [Settings.key_name(Keys.SHIFT), Settings.key_name(Keys.ACTIONS[slot - Keys.HALF])])
		else:
			tile.show_note(Settings.key_name(Keys.ACTIONS[slot]))


func _on_failed(_id: String, message: String) -> void:
	%Message.text = message
	%Message.modulate.a = 1.0


func _on_times(ids: PackedStringArray, left: PackedInt64Array) -> void:
	_ends.clear()
	for i: int in ids.size():
		_ends[ids[i]] = Time.get_ticks_msec() + left[i]
