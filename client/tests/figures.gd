extends SceneTree
## Puts figures through their paces, and prints as JSON what became of their bones and meshes.
## Run it with --fixed-fps 20. Its arguments are the figures' scenes, a person's first.

var _seen := {}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var camera := Camera3D.new()
	camera.position.z = 4.0
	root.add_child(camera)
	var scenes := OS.get_cmdline_user_args()
	for scene: String in scenes:
		await _exercise(scene)
	await _dress(scenes[0])
	await _watch_from_afar(scenes[0])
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
	_seen[scene.get_file()] = {"shown": shown, "corpse": _height_of(figure, "head") / standing}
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
	root.get_node(^"Waystone").content = {"appearance": {"hair": {"options": {"green": {"color": "#00ff00"}}}}}
	figure.outfit.appearance = {"hair": "green", "hair_style": "ponytail", "skin": "removed"}
	figure.outfit.worn = {"weapon": {"shape": "flail", "color": "#ff0000"}, "head": {"shape": "hat", "color": "#0000ff"}, "ring": {"shape": "", "color": ""}}
	await _frames(2)
	_seen["dressed"] = _pieces_of(figure)
	figure.outfit.worn = {}
	await _frames(2)
	_seen["undressed"] = _pieces_of(figure)
	figure.free()


func _watch_from_afar(scene: String) -> void:
	var poses := {"near": 0, "far": 0, "behind": 0}
	var places := {"near": 0.0, "far": -50.0, "behind": 10.0}
	for key: String in places:
		var figure := _add(scene)
		figure.position.z = places[key]
		await _frames(9)
		figure.animator.mixer_applied.connect(func() -> void: poses[key] += 1)
		await _frames(16)
		figure.free()
	_seen["poses"] = poses


func _add(scene: String) -> Node3D:
	var figure: Node3D = load(scene).instantiate()
	root.add_child(figure)
	return figure


func _frames(count: int) -> void:
	for _frame: int in count:
		await process_frame


func _skeleton_of(figure: Node3D) -> Skeleton3D:
	return figure.find_children("*", "Skeleton3D")[0]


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
