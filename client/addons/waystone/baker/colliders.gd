extends RefCounted
## Reads the collision of a scene's nodes. What 3D and 2D share is here, and
## colliders_3d.gd and colliders_2d.gd fill in the rest.

const WaystoneGeometry := preload("res://addons/waystone/baker/geometry.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")
const WaystoneSettings := preload("res://addons/waystone/nodes/level_settings.gd")

## 0 in a 3D level.
var pixels_per_metre := 0

var _root: Node
var _settings: WaystoneSettings
var _geometry: WaystoneGeometry
var _report: WaystoneReport


func _init(root: Node, settings: WaystoneSettings, geometry: WaystoneGeometry, report: WaystoneReport) -> void:
	_root = root
	_settings = settings
	_geometry = geometry
	_report = report


## Adds what is solid of one node, to the [param _door] with that number unless it is -1.
func add_node(_node: Node, _door: int) -> void:
	pass


## Adds triangles, or in 2D the corners of triangles, that a node's script has given.
func add_faces(_node: Node, _faces: Variant, _door: int) -> void:
	pass


## Adds what depends on the size of the scene, and returns that size.
func finish() -> AABB:
	return _geometry.bounds


## Returns where a node is in the level, in metres. It faces along its -Z.
func placement(_node: Node) -> Transform3D:
	return Transform3D.IDENTITY


## Returns the corners of each convex part of an area's shapes, in metres.
func area_parts(_area: Node) -> Array[PackedVector3Array]:
	return []


func path_of(node: Node) -> String:
	return String(_root.name) if node == _root else String(_root.get_path_to(node))


func _add(node: Node, faces: PackedVector3Array, door: int) -> void:
	var problem := _geometry.add(faces, door)
	if problem and not _report.failed():
		_report.fail("%s: %s" % [path_of(node), problem])


func _on_solid_layer(node: Node, layers: int) -> bool:
	if layers == 0:
		_report.skip(path_of(node), "it is on no collision layer")
	return layers & _settings.collision_layers != 0


# Returns [node, shape, transform, owner id] for each enabled shape of a body or an area.
func _shapes_of(object: Node) -> Array[Array]:
	var found: Array[Array] = []
	var owners: PackedInt32Array = object.get_shape_owners()
	if owners.is_empty():
		_report.skip(path_of(object), "it has no shape, and scripts that are not @tool do not run in a bake")
	for id: int in owners:
		if object.is_shape_owner_disabled(id):
			continue
		var holder: Object = object.shape_owner_get_owner(id)
		var node: Node = holder if holder is Node else object
		if object.shape_owner_get_shape_count(id) == 0:
			_report.skip(path_of(node), "it has no shape, or a polygon that crosses itself")
		var transform: Variant = object.global_transform * object.shape_owner_get_transform(id)
		for i: int in object.shape_owner_get_shape_count(id):
			found.append([node, object.shape_owner_get_shape(id, i), transform, id])
	return found


# A disabled body leaves Godot's physics, unless it is told to stay.
static func _is_removed(body: Node) -> bool:
	var node := body
	while node and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node and node.process_mode == Node.PROCESS_MODE_DISABLED \
			and body.disable_mode == CollisionObject3D.DISABLE_MODE_REMOVE
