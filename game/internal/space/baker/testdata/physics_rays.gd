extends SceneTree
## Casts seeded rays through a scene with Godot's own physics, and prints each as
## a line of JSON. It shares no code with the baker.
##
## The arguments are the scene, the number of rays, and the least and the greatest
## corner of the space that they cross, as JSON.

var _random := RandomNumberGenerator.new()
var _moving: Array[RID] = []


func _initialize() -> void:
	var args := OS.get_cmdline_user_args()
	var scene: Node = load(args[0]).instantiate()
	_still(scene)
	root.add_child(scene)
	for i: int in 3:
		await physics_frame

	_random.seed = 1
	var least: Array = JSON.parse_string(args[2])
	var greatest: Array = JSON.parse_string(args[3])
	var left := int(args[1])
	while left > 0:
		var from := _point(least, greatest)
		var to := _point(least, greatest)
		if from.size() == 3 and left % 2 == 0: # Half go straight down, as a body falls.
			to = [from[0], least[1] - 1.0, from[2]]
		var ray := _cast_3d(from, to) if from.size() == 3 else _cast_2d(from, to)
		if ray:
			print(JSON.stringify(ray))
			left -= 1
	quit()


func _still(node: Node) -> void:
	if node.get_script() and not node.get_script().is_tool():
		node.set_script(null)
	if (node is PhysicsBody3D or node is PhysicsBody2D) and not node.get_class().begins_with("StaticBody"):
		_moving.append(node.get_rid())
	for child: Node in node.get_children():
		_still(child)


func _point(least: Array, greatest: Array) -> Array:
	return range(least.size()).map(func(axis: int) -> float: return _random.randf_range(least[axis], greatest[axis]))


func _cast_3d(from: Array, to: Array) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(Vector3(from[0], from[1], from[2]), Vector3(to[0], to[1], to[2]))
	query.exclude = _moving
	var hit: Variant = root.world_3d.direct_space_state.intersect_ray(query).get("position")
	return {"ray": [from, to], "hit": null if hit == null else [hit.x, hit.y, hit.z]}


# Godot cuts tiles into convex pieces in a way that differs between its versions,
# so where a ray from inside a wall ends means nothing.
func _cast_2d(from: Array, to: Array) -> Dictionary:
	var query := PhysicsRayQueryParameters2D.create(Vector2(from[0], from[1]), Vector2(to[0], to[1]))
	query.exclude = _moving
	query.hit_from_inside = true
	var hit: Variant = root.world_2d.direct_space_state.intersect_ray(query).get("position")
	if hit == query.from:
		return {}
	return {"ray": [from, to], "hit": null if hit == null else [hit.x, hit.y]}
