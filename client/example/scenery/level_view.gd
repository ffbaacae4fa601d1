extends Node3D
## A level as it is drawn: its scene if the game has one, or else its collision.

const WaystoneLevel := preload("res://addons/waystone/level.gd")

const _COLOUR := Color("a9a294")

## Whether it shows a scene, which brings its own sky and lights.
var has_scene := false


## The scene of "levels/town.level" is res://levels/town.tscn.
func _init(path: String, level: WaystoneLevel) -> void:
	var scene := "res://".path_join(path.get_basename() + ".tscn")
	has_scene = ResourceLoader.exists(scene)
	if has_scene:
		add_child(load(scene).instantiate())
	else:
		_add_collision(level)


func _add_collision(level: WaystoneLevel) -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for triangle: int in level.triangles.size() >> 2:
		# Doors are left out, since one mesh could not open them.
		if level.triangles[triangle * 4 + 3] >= level.doors.size():
			var corners := level.corners(triangle)
			corners.reverse() # Godot's front faces are clockwise
			for corner: Vector3 in corners:
				surface.add_vertex(corner)
	surface.generate_normals()
	var material := StandardMaterial3D.new()
	material.albedo_color = _COLOUR
	var node := MeshInstance3D.new()
	node.name = "Collision"
	node.mesh = surface.commit()
	node.material_override = material
	node.create_trimesh_collision() # as a scene has, for a camera to keep clear of
	add_child(node)
