extends Control
## Draws the nearest name plates that are in view. One that would overlap a nearer one
## stands over it, or is left out if that is too far from its owner.

const Game := preload("../game.gd")
const NamePlate := preload("../entity/name_plate.gd")
const PlateView := preload("plate_view.gd")

# Choosing takes a ray for each plate, so it is not done in every frame.
const _CHOOSE_SECONDS := 0.15
const _GAP := 1.0

@export var view_scene: PackedScene
@export var most := 20
@export_range(0.0, 300.0, 1.0, "suffix:px") var highest_lift := 64.0
## How quickly a plate comes down once there is room.
@export_range(10.0, 1000.0, 1.0, "suffix:px/s") var sink_speed := 120.0

var _views: Array[PlateView] = [] # the first has the first claim to its place
var _signs_in_view := []
var _until_choice := 0.0

@onready var _game := Game.of(self)


func _process(delta: float) -> void:
	if not is_visible_in_tree():
		return
	_until_choice -= delta
	if _until_choice <= 0.0:
		_until_choice = _CHOOSE_SECONDS
		_choose()
	var taken := _signs()
	for view: PlateView in _views:
		view.visible = _place(view, taken, delta)


func _choose() -> void:
	_signs_in_view = get_tree().get_nodes_in_group(&"signs").filter(_is_sign_in_view)
	var old := {}
	for view: PlateView in _views:
		if is_instance_valid(view.plate):
			old[view.plate] = view
		else:
			view.queue_free()
	_views.clear()
	for plate: NamePlate in _plates_in_view():
		var view: PlateView = old.get(plate)
		if not old.erase(plate):
			view = view_scene.instantiate()
			view.plate = plate
			add_child(view)
		_views.append(view)
	for view: PlateView in old.values():
		view.queue_free()


func _plates_in_view() -> Array[NamePlate]:
	var camera := _game.camera
	var ranked := []
	for plate: NamePlate in get_tree().get_nodes_in_group(&"name_plates"):
		var metres := 0.0 if plate.is_important else camera.position.distance_to(plate.global_position)
		if metres <= plate.reach and plate.is_visible_in_tree() and camera.is_position_in_frustum(plate.global_position):
			ranked.append([metres, ranked.size(), plate])
	ranked.sort()
	var found: Array[NamePlate] = []
	for entry: Array in ranked.slice(0, 3 * most):
		if found.size() < most and camera.can_see(entry[2].global_position):
			found.append(entry[2])
	return found


# Adds the view's rectangle to those taken, and returns whether there was room for it.
func _place(view: PlateView, taken: Array[Rect2], delta: float) -> bool:
	if not is_instance_valid(view.plate) or _game.camera.is_position_behind(view.plate.global_position):
		return false
	view.refresh()
	var home := _over(view.plate.global_position, view.size)
	var rect := home
	rect.position.y -= move_toward(view.lift, 0.0, sink_speed * delta)
	var i := 0
	while i < taken.size():
		if taken[i].intersects(rect):
			rect.position.y = taken[i].position.y - rect.size.y - _GAP
			i = 0
		else:
			i += 1
	view.lift = home.position.y - rect.position.y
	if view.lift > highest_lift:
		view.lift = 0.0
		return false
	view.position = rect.position
	taken.append(rect)
	return true


func _is_sign_in_view(label: Label3D) -> bool:
	var at := label.global_position
	return _game.camera.position.distance_to(at) < label.visibility_range_end and _game.camera.can_see(at)


# Where the scenery's signs are, which have one size at any distance.
func _signs() -> Array[Rect2]:
	var camera := _game.camera
	var pixels := size.y / (2.0 * tan(deg_to_rad(camera.fov) / 2.0)) # to a metre, from a metre away
	var rects: Array[Rect2] = []
	for label: Variant in _signs_in_view:
		if is_instance_valid(label):
			var text_size := get_theme_default_font().get_string_size(label.text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, label.font_size)
			rects.append(_over(label.global_position, text_size * label.pixel_size * pixels))
	return rects


func _over(point: Vector3, rect_size: Vector2) -> Rect2:
	return Rect2(_game.camera.unproject_position(point) - rect_size * Vector2(0.5, 1.0), rect_size)
