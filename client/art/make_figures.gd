extends SceneTree
## Writes every glTF file of the example, into the project or else the folder in its argument:
##
##     godot --headless --path client --script res://art/make_figures.gd
##
## One build of Godot writes the same bytes each time.

const Beasts := preload("beasts.gd")
const Gear := preload("gear.gd")
const Golem := preload("golem.gd")
const Person := preload("person.gd")
const Rig := preload("rig.gd")
const Sculpt := preload("sculpt.gd")
const SkeletonLord := preload("skeleton_lord.gd")

var _folder := "res://"
var _has_failed := false


func _initialize() -> void:
	if OS.get_cmdline_user_args():
		_folder = OS.get_cmdline_user_args()[0]
	_save_rigged("example/figure/person.glb", Person.make)
	_save_rigged("game/combat/monsters/boar.glb", Beasts.boar)
	_save_rigged("game/combat/monsters/wolf.glb", Beasts.wolf)
	_save_rigged("game/combat/monsters/golem.glb", Golem.make)
	_save_rigged("game/combat/monsters/skeleton_lord.glb", SkeletonLord.make)
	for style: String in ["tousled", "ponytail", "long", "bun", "beard", "moustache"]:
		_save_rigid("example/figure/hair/%s.glb" % style, Person.hair(style))
	for shape: String in ["sword", "axe", "staff", "bow", "helmet", "hat", "armor", "gem"]:
		_save_rigid("example/figure/gear/%s.glb" % shape, {"Mesh": _sculpted(Callable(Gear, shape))})
	_save_rigid("example/camera/arm.glb", {"Mesh": _sculpted(Gear.own_arm)})
	quit(int(_has_failed))


func _sculpted(draw: Callable) -> Sculpt:
	var sculpt := Sculpt.new()
	draw.call(sculpt)
	return sculpt


func _save_rigged(path: String, make: Callable) -> void:
	var rig := Rig.new()
	var model := Node3D.new()
	var body := _add(_add(model, rig.skeleton, "Skeleton3D"), MeshInstance3D.new(), "Body") as MeshInstance3D
	body.mesh = make.call(rig).finish()
	body.skeleton = ^".."
	(_add(model, AnimationPlayer.new(), "AnimationPlayer") as AnimationPlayer).add_animation_library(&"", rig.clips)
	_save(path, model)


func _save_rigid(path: String, sculpts: Dictionary) -> void:
	var model := Node3D.new()
	for part: String in sculpts:
		(_add(model, MeshInstance3D.new(), part) as MeshInstance3D).mesh = sculpts[part].finish()
	_save(path, model)


func _add(parent: Node, child: Node, child_name: String) -> Node:
	child.name = child_name
	parent.add_child(child)
	return child


func _save(path: String, model: Node3D) -> void:
	model.name = path.get_file().get_basename().to_pascal_case()
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var file := _folder.path_join(path)
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	if document.append_from_scene(model, state) != OK or document.write_to_filesystem(state, file) != OK:
		push_error("Cannot write " + file)
		_has_failed = true
	model.free()
