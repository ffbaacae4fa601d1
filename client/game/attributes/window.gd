extends "../plugin_window.gd"
## The character sheet: class, level, and each attribute and resource.

const Attributes := preload("../rpc/attributes.gd")
const ClassComponent := preload("../rpc/class_component.gd")
const Listing := preload("listing.gd")

@export var line_scene: PackedScene

var _values := {}
var _maxima := {}
var _level := 1
var _experience := 0

@onready var _who: Label = %Who
@onready var _progress: Label = %Progress
@onready var _lines: Control = %Lines
@onready var _scroll: ScrollContainer = %Scroll


func _setup() -> void:
	fit_scroll(_scroll, _lines)
	var group: Attributes = Waystone.group(Attributes)
	group.on_changed.connect(_on_changed)
	group.on_progress.connect(_on_progress)
	visibility_changed.connect(_refresh)
	Waystone.entity_changed.connect(_on_entity_changed.unbind(1))


func _forget() -> void:
	_values.clear()
	_maxima.clear()


func _on_changed(values: Dictionary, maxima: Dictionary) -> void:
	_values.merge(values, true)
	_maxima.merge(maxima, true)
	if not is_available and not Listing.shown(_values, _maxima).is_empty():
		is_available = true
	_refresh()


func _on_progress(level: int, experience: int) -> void:
	_level = level
	_experience = experience
	_refresh()


func _on_entity_changed(entity: Waystone.Entity) -> void:
	if entity == Waystone.own:
		_refresh()


func _refresh() -> void:
	if not visible:
		return
	var own_class := ClassComponent.of(Waystone.own)
	_who.text = Waystone.character
	if own_class and Waystone.content["classes"].has(own_class.id):
		_who.text += ", " + Waystone.content["classes"][own_class.id]["name"]
	var curve: Array = Waystone.content["levels"]["experience"]
	_progress.visible = curve.size() > 1
	_progress.text = "Level %d" % _level
	if _level < curve.size():
		_progress.text += ", with %d experience to the next" % (curve[_level] - _experience)

	var ids := Listing.shown(_values, _maxima)
	if ids.size() != _lines.get_child_count():
		clear(_lines)
		for _id: String in ids:
			_lines.add_child(line_scene.instantiate())
	for i: int in ids.size():
		var line: Control = _lines.get_child(i)
		line.tooltip_text = Listing.find(ids[i])["description"]
		line.get_node(^"%Name").text = Listing.find(ids[i])["name"]
		line.get_node(^"%Value").text = Listing.describe(ids[i], _values, _maxima)
