extends RefCounted
## Walks a scene, and gathers all that its level holds but the navigation mesh.

const WaystoneColliders := preload("res://addons/waystone/baker/colliders.gd")
const WaystoneColliders2D := preload("res://addons/waystone/baker/colliders_2d.gd")
const WaystoneColliders3D := preload("res://addons/waystone/baker/colliders_3d.gd")
const WaystoneDescription := preload("res://addons/waystone/baker/description.gd")
const WaystoneGeometry := preload("res://addons/waystone/baker/geometry.gd")
const WaystoneMotion := preload("res://addons/waystone/baker/motion.gd")
const WaystoneReport := preload("res://addons/waystone/baker/report.gd")
const WaystoneSceneLoader := preload("res://addons/waystone/baker/scene_loader.gd")
const WaystoneSettings := preload("res://addons/waystone/nodes/level_settings.gd")

## Nodes in this group are left out, with all under them.
const IGNORE_GROUP := &"waystone_ignore"

signal _flushed

var geometry: WaystoneGeometry
var description: WaystoneDescription
var settings: WaystoneSettings

var _report: WaystoneReport
var _motion: WaystoneMotion
var _colliders: WaystoneColliders
var _is_2d := false


func _init(report: WaystoneReport) -> void:
	_report = report


## Puts [param root] under [param parent], which is in the tree, and reads it.
func collect(root: Node, parent: Node) -> void:
	_motion = WaystoneMotion.new(root)
	parent.add_child(root)
	await _let_build(parent.get_tree())
	var faces := await _ask_for_faces(root)
	var nodes := _list(root)
	_is_2d = _lies_flat(root, nodes)
	settings = WaystoneSettings.find(root)
	if not settings:
		settings = WaystoneSettings.new()
		parent.add_child(settings)
	geometry = WaystoneGeometry.new(nodes.filter(WaystoneDescription.is_door).size())
	if _is_2d:
		_colliders = WaystoneColliders2D.new(root, settings, geometry, _report)
	else:
		_colliders = WaystoneColliders3D.new(root, settings, geometry, _report)
	description = WaystoneDescription.new(_colliders, geometry, _report)

	_walk(nodes, parent, faces)
	description.finish(_colliders.finish())
	if geometry.count() == 0 and not _report.failed():
		_report.fail("the scene has no collision. A level needs a StaticBody, a GridMap, CSG with Use Collision, or a TileMapLayer")


# CSG, tile maps and scripts build themselves in deferred calls, or a frame later.
# The frames are only signalled, so that no clock runs and no script can end the bake.
func _let_build(tree: SceneTree) -> void:
	for i: int in 4:
		_flushed.emit.call_deferred()
		await _flushed
		tree.physics_frame.emit()
		tree.process_frame.emit()


func _ask_for_faces(root: Node) -> Dictionary:
	var faces := {}
	for node: Node in _list(root).filter(func(each: Node) -> bool: return each.has_method(WaystoneSceneLoader.FACES_METHOD)):
		faces[node] = await node.call(WaystoneSceneLoader.FACES_METHOD)
	return faces


func _walk(nodes: Array[Node], parent: Node, faces: Dictionary) -> void:
	# What each node inherits: its door, the ancestor that moves it, and one that may.
	var contexts := {parent: [-1, null, false]}
	for node: Node in nodes:
		var context: Array = contexts[node.get_parent()]
		var door: int = context[0]
		var mover: Node = context[1]
		if WaystoneDescription.is_door(node):
			door = description.add_door(node)
		elif door < 0 and not mover and _motion.reason(node):
			mover = node
		var may_move: bool = door < 0 and (context[2] or _motion.may_move(node))
		contexts[node] = [door, mover, may_move]
		if _accepts(node, mover, may_move):
			_colliders.add_node(node, door)
			description.add_node(node)
			if node in faces:
				_add_faces(node, faces[node], door)


func _accepts(node: Node, mover: Node, may_move: bool) -> bool:
	var in_2d := WaystoneColliders2D.is_collider(node)
	var collides := in_2d or WaystoneColliders3D.is_collider(node)
	if not collides and not WaystoneDescription.describes(node):
		if mover and node.has_method(WaystoneSceneLoader.FACES_METHOD):
			_report.skip(_colliders.path_of(node), "it moves")
		return not mover
	var path := _colliders.path_of(node)
	if node is Node2D != _is_2d:
		_report.skip(path, "the level is %s" % ("2D" if _is_2d else "3D"))
		return false
	if mover:
		var subject := "it is" if mover == node else "it is under %s, which is" % _colliders.path_of(mover)
		_report.skip(path, "%s %s" % [subject, _motion.reason(mover)])
	elif may_move and collides:
		_report.warn(path, "an animation can move it, but in the level it stands still")
	return not mover


func _add_faces(node: Node, faces: Variant, door: int) -> void:
	var before := geometry.count()
	_colliders.add_faces(node, faces, door)
	# A script that fails returns an empty array, and its terrain must not go missing.
	if geometry.count() == before and not _report.failed():
		_report.fail("%s: _waystone_faces returned no triangles" % _colliders.path_of(node))


static func _list(node: Node) -> Array[Node]:
	var nodes: Array[Node] = []
	if not node.is_in_group(IGNORE_GROUP) and not node.is_queued_for_deletion():
		nodes.append(node)
		for child: Node in node.get_children(true):
			nodes.append_array(_list(child))
	return nodes


# A 3D scene may hold a 2D minimap, and a 2D one a 3D figure.
static func _lies_flat(root: Node, nodes: Array[Node]) -> bool:
	var in_2d := nodes.filter(WaystoneColliders2D.is_collider).size()
	var in_3d := nodes.filter(WaystoneColliders3D.is_collider).size()
	if root is Node3D and in_3d > 0:
		return false
	if root is Node2D and in_2d > 0:
		return true
	return in_2d > in_3d or (in_2d == in_3d and root is Node2D)
