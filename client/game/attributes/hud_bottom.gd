extends VBoxContainer
## A bar for each of the player's resources.

const Attributes := preload("../rpc/attributes.gd")
const Bar := preload("bar.gd")
const Listing := preload("listing.gd")

@export var bar_scene: PackedScene
## Resources that another part of the HUD draws, as combat's does health.
@export var left_out: PackedStringArray

var _values := {}
var _maxima := {}
var _ids := []


func _ready() -> void:
	hide()
	Waystone.group(Attributes).on_changed.connect(_on_changed)
	Waystone.disconnected.connect(_forget.unbind(2))


func _forget() -> void:
	_values.clear()
	_maxima.clear()


func _on_changed(values: Dictionary, maxima: Dictionary) -> void:
	_values.merge(values, true)
	_maxima.merge(maxima, true)
	var ids := Listing.shown(_maxima, _maxima).filter(func(id: String) -> bool: return id not in left_out)
	if ids != _ids:
		_lay_out(ids)
	for bar: Bar in get_children():
		bar.display(_values, _maxima)


func _lay_out(ids: Array) -> void:
	_ids = ids
	visible = not ids.is_empty()
	for old: Node in get_children():
		remove_child(old)
		old.queue_free()
	for id: String in ids:
		var bar: Bar = bar_scene.instantiate()
		bar.id = id
		add_child(bar)
