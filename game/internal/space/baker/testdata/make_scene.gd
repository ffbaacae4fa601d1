extends SceneTree
## Saves res://scene.tscn, as the function that the argument names builds it.

const NODES := "res://addons/waystone/nodes/"

var _scene: Node
var _random := RandomNumberGenerator.new()


func _initialize() -> void:
	_random.seed = 7
	call(OS.get_cmdline_user_args()[0])
	_save(_scene, "res://scene.tscn")
	quit()


## Every kind of shape, turned, stretched and mirrored, in a nested scene.
func shapes_3d() -> void:
	var kit := _new(Node3D)
	var shapes: Array[Shape3D] = [
		_with(BoxShape3D.new(), {size = Vector3(3, 1, 2)}),
		_with(SphereShape3D.new(), {radius = 1.2}),
		_with(CapsuleShape3D.new(), {radius = 0.7, height = 3.5}),
		_with(CylinderShape3D.new(), {radius = 1.1, height = 2.0}),
		_with(ConvexPolygonShape3D.new(), {points = range(12).map(_point.bind(2.0).unbind(1))}),
		TorusMesh.new().create_trimesh_shape(),
		_with(ConcavePolygonShape3D.new(), {data = range(6).map(_point.bind(3.0).unbind(1))}),
		_with(ConcavePolygonShape3D.new(), {data = range(6).map(_point.bind(3.0).unbind(1)), backface_collision = true}),
		_with(HeightMapShape3D.new(), {map_width = 6, map_depth = 4, map_data = range(24).map(_random.randf.unbind(1))}),
	]
	for shape: Shape3D in shapes:
		var body := _add(kit, StaticBody3D, {position = _point(7.0), rotation = _point(PI), collision_layer = 1 << _random.randi_range(0, 31)})
		_add(body, CollisionShape3D, {shape = shape, position = _point(1.0), rotation = _point(PI)})
	var polygon := [Vector2(0, 0), Vector2(4, 0), Vector2(4, 1), Vector2(1, 1), Vector2(1, 4), Vector2(0, 4)]
	_add(_add(kit, StaticBody3D), CollisionPolygon3D, {polygon = polygon})
	var packed := _save(kit, "res://kit.tscn")

	_scene = _new(Node3D, {position = Vector3(-300, -40, -500)})
	for scale: Vector3 in [Vector3.ONE, Vector3(1.5, 0.8, 1.2), Vector3(-1, 1, 1)]:
		_add(_scene, packed, {position = _point(3.0), rotation = _point(PI), scale = scale})
	var huge := _with(BoxShape3D.new(), {size = Vector3.ONE * 12})
	_add(_add(_scene, StaticBody3D), CollisionShape3D, {shape = huge, disabled = true})
	_add(_add(_scene, StaticBody3D, {process_mode = Node.PROCESS_MODE_DISABLED}), CollisionShape3D, {shape = huge})
	_add(_add(_scene, Area3D), CollisionShape3D, {shape = huge})
	var ground := _add(_scene, StaticBody3D, {position = Vector3(0, -8, 0), rotation = Vector3(0.2, 0, 0.1)})
	_add(ground, CollisionShape3D, {shape = _with(WorldBoundaryShape3D.new(), {plane = Plane(Vector3.UP, 1.0)})})


func grid_map_and_csg() -> void:
	_scene = _new(Node3D)
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [PrismMesh.new().create_trimesh_shape(), Transform3D.IDENTITY.scaled(Vector3.ONE * 2)])
	library.create_item(3)
	library.set_item_shapes(3, [
		BoxShape3D.new(), Transform3D(Basis.IDENTITY, Vector3(0.5, 0, 0)),
		CylinderShape3D.new(), Transform3D(Basis.IDENTITY, Vector3(-0.3, 0.2, 0))])
	var map := _add(_scene, GridMap, {mesh_library = library, cell_scale = 0.9, cell_center_y = false, rotation = _point(1.0)})
	for i: int in 80:
		map.set_cell_item(Vector3i(_point(4.0)), 3 * (i % 2), i % 24)

	var house := _add(_scene, CSGCombiner3D, {use_collision = true, position = Vector3(-9, 0, 2), rotation = _point(1.0)})
	_add(house, CSGBox3D, {size = Vector3(8, 6, 8)})
	_add(house, CSGCylinder3D, {radius = 2.5, height = 9.0, operation = CSGShape3D.OPERATION_SUBTRACTION})
	_add(_scene, CSGSphere3D, {radius = 3.0, use_collision = true, position = Vector3(8, 0, 0), scale = Vector3(1, -1, 1)})
	_add(_scene, CSGBox3D, {size = Vector3.ONE * 10}) # It has no collision.


## A model whose mesh asks the importer for collision.
func gltf() -> void:
	var model := _new(Node3D)
	_add(model, MeshInstance3D, {name = "Ring-col", mesh = _with(TorusMesh.new(), {rings = 12, ring_segments = 8})})
	_add(model, MeshInstance3D, {name = "Rock-convcolonly", mesh = PrismMesh.new(), position = Vector3(1, 1, 0)})
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(model, state)
	document.write_to_filesystem(state, "res://model.glb")
	model.free()
	_scene = _new(Node3D)


func shapes_2d() -> void:
	_scene = _new(Node2D, {position = Vector2(-900, -700)})
	var zigzag := [Vector2(0, 0), Vector2(90, 0), Vector2(90, 20), Vector2(20, 20), Vector2(20, 90), Vector2(0, 90)]
	for mirror: float in [1.0, -1.0, 1.5]:
		for shape: Shape2D in [
			_with(RectangleShape2D.new(), {size = Vector2(80, 30)}),
			_with(CircleShape2D.new(), {radius = 30.0}),
			_with(CapsuleShape2D.new(), {radius = 15.0, height = 90.0}),
			_with(SegmentShape2D.new(), {b = Vector2(100, 20)}),
			_with(ConvexPolygonShape2D.new(), {points = [Vector2(0, 0), Vector2(60, 10), Vector2(20, 50)]}),
			_with(ConcavePolygonShape2D.new(), {segments = zigzag}),
		]:
			_add(_body_2d(mirror), CollisionShape2D, {shape = shape, position = Vector2(9, -7)})
		_add(_body_2d(mirror), CollisionPolygon2D, {polygon = zigzag})
		_add(_body_2d(mirror), CollisionPolygon2D, {polygon = zigzag, build_mode = CollisionPolygon2D.BUILD_SEGMENTS})
		_add(_body_2d(mirror), CollisionPolygon2D, {polygon = zigzag, disabled = true})
	var edge := _add(_scene, StaticBody2D, {position = Vector2(0, 350), rotation = 0.2})
	_add(edge, CollisionShape2D, {shape = _with(WorldBoundaryShape2D.new(), {distance = 20.0})})


func square_tiles() -> void:
	_tiles(TileSet.TILE_SHAPE_SQUARE, Vector2i(16, 16), [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])


func isometric_tiles() -> void:
	_tiles(TileSet.TILE_SHAPE_ISOMETRIC, Vector2i(64, 32), [Vector2(0, -16), Vector2(32, 0), Vector2(0, 16), Vector2(-32, 0)])


## Rooms along X, 20 m each: a doorway 1 m wide, a gap too narrow, a closed door,
## and then stairs up to a terrace, beside a ledge and a solid block.
func rooms() -> void:
	_scene = _new(Node3D)
	_box(AABB(Vector3(-20, -1, -10), Vector3(100, 1, 20)))
	for wall: Array in [[0.0, 1.0], [20.0, 0.7], [40.0, 2.0]]:
		_box(AABB(Vector3(wall[0], 0, -10), Vector3(0.25, 3, 10)))
		_box(AABB(Vector3(wall[0], 0, wall[1]), Vector3(0.25, 3, 10 - wall[1])))
	_box(AABB(Vector3(40, 0, 0), Vector3(0.25, 3, 2)), _add(_scene, load(NODES + "door_3d.gd")))
	for i: int in 6:
		_box(AABB(Vector3(50 + 0.3 * i, 0, -1), Vector3(6 - 0.3 * i, 0.25 * (i + 1), 2)))
	_box(AABB(Vector3(60, 0, -8), Vector3(4, 0.7, 4)))
	_box(AABB(Vector3(66, -0.5, 2), Vector3(6, 6, 6)))


## Walls two kilometres apart, on an endless floor.
func plain() -> void:
	_scene = _new(Node3D)
	_add(_add(_scene, StaticBody3D), CollisionShape3D, {shape = WorldBoundaryShape3D.new()})
	for at: float in [-1000.0, 0.0, 1000.0]:
		_box(AABB(Vector3(at, 0, at), Vector3(1, 3, 10)))


func _tiles(shape: TileSet.TileShape, size: Vector2i, whole: Array) -> void:
	var tiles: TileSet = _with(TileSet.new(), {tile_shape = shape, tile_size = size})
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = _with(PlaceholderTexture2D.new(), {size = Vector2(3 * size.x, size.y)})
	atlas.texture_region_size = size
	tiles.add_source(atlas, 0)
	var outlines := [whole, [whole[0], whole[1], whole[2] * 0.3]]
	for i: int in 3:
		atlas.create_tile(Vector2i(i, 0))
		if i < outlines.size():
			atlas.get_tile_data(Vector2i(i, 0), 0).add_collision_polygon(0)
			atlas.get_tile_data(Vector2i(i, 0), 0).set_collision_polygon_points(0, 0, outlines[i])
	var barrel := _new(StaticBody2D)
	_add(barrel, CollisionShape2D, {shape = _with(CircleShape2D.new(), {radius = 7.0})})
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(_save(barrel, "res://barrel.tscn"), 1)
	tiles.add_source(scenes, 1)

	_scene = _new(Node2D)
	var layer := _add(_scene, TileMapLayer, {tile_set = tiles, position = Vector2(-50, 30), scale = Vector2(2, 2)})
	var ghosts := _add(_scene, TileMapLayer, {tile_set = tiles, collision_enabled = false})
	for i: int in 400:
		var cell := Vector2i(i % 20 - 10, floori(i / 20.0) - 10)
		var kind := _random.randi_range(0, 11)
		ghosts.set_cell(cell, 0, Vector2i.ZERO)
		if kind == 2:
			layer.set_cell(cell, 1, Vector2i.ZERO, 1)
		else: # The three bits from the 12th flip and transpose.
			layer.set_cell(cell, 0, Vector2i(mini(kind, 2), 0), _random.randi_range(0, 7) << 12 if kind == 1 else 0)
	for x: int in 12:
		layer.set_cell(Vector2i(x - 3, 4), 0, Vector2i.ZERO)
		layer.set_cell(Vector2i(x - 3, 5), 0, Vector2i.ZERO)


func _body_2d(stretch: float) -> Node:
	var at := _point(400.0)
	return _add(_scene, StaticBody2D, {position = Vector2(at.x, at.y), rotation = at.z, scale = Vector2(stretch, 1)})


func _box(box: AABB, parent := _scene) -> void:
	var body := _add(parent, StaticBody3D, {position = box.get_center()})
	_add(body, CollisionShape3D, {shape = _with(BoxShape3D.new(), {size = box.size})})


func _point(reach: float) -> Vector3:
	return Vector3(_random.randf_range(-1, 1), _random.randf_range(-1, 1), _random.randf_range(-1, 1)) * reach


func _add(parent: Node, type: Variant, properties := {}) -> Node:
	var node := _new(type, properties)
	parent.add_child(node, true)
	node.owner = parent.owner if parent.owner else parent
	return node


func _new(type: Variant, properties := {}) -> Node:
	return _with(type.instantiate() if type is PackedScene else type.new(), properties)


func _with(object: Object, properties: Dictionary) -> Object:
	for key: String in properties:
		object.set(key, properties[key])
	return object


func _save(node: Node, path: String) -> PackedScene:
	var packed := PackedScene.new()
	node.name = "Root"
	packed.pack(node)
	ResourceSaver.save(packed, path)
	node.free()
	return load(path)
