extends Node
## A figure's colours, hair and worn items.

## What it wears, or its colours, have changed.
signal changed

const Palette := preload("palette.gd")

const _HAIR := "hair"

## The bone that carries each slot's item. "hair" is the hair's.
@export var bones := {}
## The scene for each shape of item, about its bone. An item whose shape is not here gets
## the scene under the name of its slot, if there is one.
@export var gear := {}
## A style goes by its file's name. An item in the slot "head" hides its child Top.
@export var hair_styles: Array[PackedScene] = []

## Picks the colours and the style of hair.
var look := 0:
	set(value):
		look = value
		_queue_refresh()
## Colours, by the name of the dye, in place of the look's.
var dyes := {}:
	set(value):
		dyes = value
		_queue_refresh()
## Names one of [member hair_styles], in place of the look's.
var hair_style := "":
	set(value):
		hair_style = value
		_queue_refresh()
## The item in each slot, as the content has it, with a shape and a color.
var worn := {}:
	set(value):
		worn = value
		_queue_refresh()

var _model: Node3D
var _pieces: Array[Node] = []
var _is_stale := false


func start(model: Node3D) -> void:
	_model = model
	_refresh()


## The colour of each dye.
func colours() -> Dictionary:
	return Palette.of(look).merged(dyes, true)


## A new model of the item in a slot, or null.
func make_piece(slot: String) -> Node3D:
	var scene: PackedScene = gear.get(worn[slot]["shape"], gear.get(slot)) if worn.has(slot) else null
	return _make(scene, {"tint": Color.from_string(worn[slot]["color"], Color.GRAY)}) if scene else null


# Several things usually change together.
func _queue_refresh() -> void:
	if _model and not _is_stale:
		_is_stale = true
		_refresh.call_deferred()


func _refresh() -> void:
	_is_stale = false
	for old: Node in _pieces:
		old.free()
	_pieces.clear()
	Palette.dye(_model, colours())
	var has_hat := false
	for slot: String in bones:
		var piece := make_piece(slot)
		if piece:
			_attach(piece, slot)
			has_hat = has_hat or slot == "head"
	if hair_styles:
		var hair := _make(_hair_style(), {})
		_attach(hair, _HAIR)
		if has_hat and hair.has_node(^"Top"):
			hair.get_node(^"Top").hide()
	changed.emit()


func _hair_style() -> PackedScene:
	for style: PackedScene in hair_styles:
		if style.resource_path.get_file().get_basename() == hair_style:
			return style
	return hair_styles[posmod(look, hair_styles.size())]


func _make(scene: PackedScene, own_dyes: Dictionary) -> Node3D:
	var piece: Node3D = scene.instantiate()
	Palette.dye(piece, colours().merged(own_dyes, true))
	return piece


func _attach(piece: Node3D, slot: String) -> void:
	var skeleton: Skeleton3D = _model.find_children("*", "Skeleton3D", true, false)[0]
	var socket := BoneAttachment3D.new()
	socket.name = slot
	socket.bone_name = bones.get(slot, "")
	socket.add_child(piece)
	skeleton.add_child(socket)
	_pieces.append(socket)
	if skeleton.find_bone(socket.bone_name) < 0:
		push_error("%s: the model has no bone \"%s\", for the slot %s" % [owner.scene_file_path, bones.get(slot, ""), slot])
