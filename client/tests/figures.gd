extends SceneTree
## Puts figures through their paces, and prints as JSON what became of their bones and meshes.
## Run it with --fixed-fps 20. Its arguments are the figures' scenes, a person's first.

var _seen := {}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var camera := Camera3D.new()
	camera.position = Vector3(0.0, 1.6, 4.0)
	root.add_child(camera)
	var scenes := OS.get_cmdline_user_args()
	for scene: String in scenes:
		await _exercise(scene)
	await _dress(scenes[0])
	await _watch_from_afar(scenes[0])
	await _stand_at_camera(scenes[0])
	await _swing_on_the_run(scenes[0])
	await _use_another_model()
	print(JSON.stringify(_seen))
	quit()


func _exercise(scene: String) -> void:
	var figure := _add(scene)
	var shown := []
	await _frames(2)
	var standing := _height_of(figure, "head")
	for step: Array in [
		[&"velocity", Vector3.FORWARD * figure.animator.walk_speed], [&"velocity", Vector3.FORWARD * figure.animator.run_speed],
		[&"airborne", true], [&"swimming", true],
	]:
		figure.set(step[0], step[1])
		shown.append(await _note(figure))
	figure.free()
	figure = _add(scene)
	await _frames(2)
	for step: Callable in [figure.flinch, figure.swing, figure.use.bind({})]:
		step.call()
		shown.append(await _note(figure))
	await _frames(16)
	figure.casting = true
	await _frames(24)
	shown.append(await _note(figure))
	figure.fallen = true
	shown.append(await _note(figure))
	figure.free()
	figure = _add(scene)
	figure.fallen = true
	await _frames(2)
	_seen[scene.get_file()] = shown + ["lies" if _height_of(figure, "head") < 0.6 * standing else "stands"]
	figure.free()


# The gait and the action, if they move the bones.
func _note(figure: Node3D) -> String:
	await _frames(2)
	var state: String = ("%s %s" % [figure.animator.gait, figure.animator.action]).strip_edges()
	var before := _pose_of(figure)
	await _frames(2)
	return state if _pose_of(figure) != before else "frozen"


func _dress(scene: String) -> void:
	var figure := _add(scene)
	figure.outfit.dyes = {"hair": Color.GREEN}
	figure.outfit.hair_style = "ponytail"
	figure.outfit.worn = {"weapon": {"shape": "flail", "color": "#ff0000"}, "head": {"shape": "hat", "color": "#0000ff"}, "ring": {"shape": "", "color": ""}}
	await _frames(2)
	_seen["dressed"] = _pieces_of(figure)
	figure.outfit.worn = {}
	await _frames(2)
	_seen["undressed"] = _pieces_of(figure)
	figure.free()


func _watch_from_afar(scene: String) -> void:
	var poses := {}
	for z: int in [0, -50, 10]:
		var figure := _add(scene)
		figure.position.z = z
		poses[z] = 0
		await _frames(9)
		figure.animator.mixer_applied.connect(func() -> void: poses[z] += 1)
		await _frames(16)
		figure.free()
	_seen["poses in 16 frames"] = poses.values().map(str)


func _stand_at_camera(scene: String) -> void:
	var figure := _add(scene)
	_seen["at the camera"] = []
	for z: float in [4.0, 3.0]:
		figure.position.z = z
		await _frames(2)
		_seen["at the camera"].append("drawn" if _skeleton_of(figure).is_visible_in_tree() else "hidden")
	figure.free()


# Which of the arm and the leg differ between a runner who swings and one who does not.
func _swing_on_the_run(scene: String) -> void:
	var pair: Array[Node3D] = [_add(scene), _add(scene)]
	await _frames(2)
	for figure: Node3D in pair:
		figure.velocity = Vector3.FORWARD * 5.0
	await _frames(8)
	pair[0].swing()
	await _frames(4)
	_seen["swing moves"] = ["arm_r", "thigh_r"].filter(func(bone: String) -> bool:
		var index := _skeleton_of(pair[0]).find_bone(bone)
		return not _pose_of(pair[0])[index].is_equal_approx(_pose_of(pair[1])[index]))
	for figure: Node3D in pair:
		figure.free()


# The boar, as a studio's model whose one clip has a name of its own, and which has a material named Skin.
func _use_another_model() -> void:
	var figure: Node3D = load("res://example/figure/figure.tscn").instantiate()
	var model: Node3D = load("res://game/combat/monsters/boar.glb").instantiate()
	var player: AnimationPlayer = model.get_node(^"AnimationPlayer")
	var library := AnimationLibrary.new()
	library.add_animation(&"Trot_A", player.get_animation(&"walk"))
	player.remove_animation_library(&"")
	player.add_animation_library(&"", library)
	var body: MeshInstance3D = model.find_child("Body")
	body.mesh = BoxMesh.new()
	body.mesh.material = StandardMaterial3D.new()
	body.mesh.material.resource_name = "Skin"
	figure.get_node(^"Mount").add_child(model)
	for role: String in ["walk", "run", "jump", "swim", "attack", "cast", "release", "hit", "death"]:
		figure.get_node(^"Animator").set("clip_" + role, "")
	figure.get_node(^"Animator").clip_idle = "Trot_A"
	figure.outfit.dyes = {"skin": Color.RED}
	root.add_child(figure)
	figure.swimming = true
	figure.swing()
	await _frames(30)
	_seen["another model"] = [await _note(figure), body.get_active_material(0).albedo_color.to_html(false)]
	figure.free()


func _add(scene: String) -> Node3D:
	var figure: Node3D = load(scene).instantiate()
	root.add_child(figure)
	return figure


func _frames(count: int) -> void:
	for _frame: int in count:
		await process_frame


func _skeleton_of(figure: Node3D) -> Skeleton3D:
	return figure.find_children("*", "Skeleton3D", true, false)[0]


func _pose_of(figure: Node3D) -> Array:
	return range(_skeleton_of(figure).get_bone_count()).map(_skeleton_of(figure).get_bone_pose)


func _height_of(figure: Node3D, bone: String) -> float:
	return _skeleton_of(figure).get_bone_global_pose(_skeleton_of(figure).find_bone(bone)).origin.y


# Each visible mesh on a bone, as "bone file mesh colour".
func _pieces_of(figure: Node3D) -> Array:
	var pieces := []
	for socket: BoneAttachment3D in figure.find_children("*", "BoneAttachment3D", true, false):
		for part: MeshInstance3D in socket.find_children("*", "MeshInstance3D", true, false):
			if part.visible:
				var colour: Color = part.get_active_material(0).get_shader_parameter("hair" if socket.name == &"hair" else "tint")
				pieces.append(" ".join([socket.bone_name, part.owner.scene_file_path.get_file(), part.name, colour.to_html(false)]))
	pieces.sort()
	return pieces
