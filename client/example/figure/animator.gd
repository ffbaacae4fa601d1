extends AnimationTree
## Blends a model's clips, whatever their names: one gait, and one action over it.
## Its figure advances it.

const _GAITS: Array[String] = ["idle", "walk", "run", "jump", "swim", "death"]
const _ACTIONS: Array[String] = ["attack", "cast", "release", "hit"]
const _LOOPS: Array[String] = ["idle", "walk", "run", "jump", "swim", "cast"]

# As [library, tree]. All figures that are set up alike share them.
static var _prepared := {}

# Each is the name of one of the model's animations. An empty gait shows the idle clip,
# and an empty action nothing.
@export_group("Clips", "clip_")
@export var clip_idle := "idle"
@export var clip_walk := "walk"
@export var clip_run := "run"
## Loops while it is in the air.
@export var clip_jump := "jump"
@export var clip_swim := "swim"
@export var clip_attack := "attack"
## Loops during a cast.
@export var clip_cast := "cast"
## Plays when a spell goes off.
@export var clip_release := "release"
@export var clip_hit := "hit"
@export var clip_death := "death"
@export_group("")
## The speeds at which those clips' feet keep to the ground. It runs when it is nearer the second.
@export_range(0.1, 10.0, 0.1, "suffix:m/s") var walk_speed := 1.5
@export_range(0.1, 20.0, 0.1, "suffix:m/s") var run_speed := 5.0
## An action moves this bone and those below it, so that the legs can go on running. If it
## is empty, an action moves the whole body.
@export var upper_body := ""

## One of idle, walk, run, jump, swim and death.
var gait := "":
	set(value):
		if gait != value:
			gait = value
			set(&"parameters/gait/transition_request", gait)
## One of attack, cast, release and hit while that plays, or else "".
var action: String:
	get:
		var is_playing: bool = get(&"parameters/act/internal_active") or get(&"parameters/act/request") == AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE
		return _last_action if is_playing else ""

var _last_action := ""


func start(model: Node3D) -> void:
	var player: AnimationPlayer = model.find_children("*", "AnimationPlayer", true, false)[0]
	var names := (_GAITS + _ACTIONS).map(_clip_name)
	var key := [model.get_child(0).scene_file_path, owner.scene_file_path, names, upper_body]
	if not _prepared.has(key):
		_prepared[key] = [_make_library(player), _make_tree(player, model.find_children("*", "Skeleton3D", true, false)[0])]
	root_node = get_path_to(player.get_node(player.root_node))
	add_animation_library(&"", _prepared[key][0])
	tree_root = _prepared[key][1]
	gait = "idle"
	set(&"parameters/action/transition_request", _ACTIONS[0])
	active = true


## Walks, runs or stands, to suit a speed at the model's own scale. Backward is negative.
func move(speed: float) -> void:
	# Each gait holds a little past its limit, so that an uneven speed does not flicker.
	if absf(speed) > sqrt(walk_speed * run_speed) * (0.9 if gait == "run" else 1.1):
		play("run", signf(speed) * clampf(absf(speed) / run_speed, 0.7, 1.5))
	elif absf(speed) > walk_speed * (0.1 if gait == "walk" else 0.2):
		play("walk", signf(speed) * clampf(absf(speed) / walk_speed, 0.5, 1.8))
	else:
		play("idle")


func play(new_gait: String, pace := 1.0) -> void:
	gait = new_gait
	set(&"parameters/pace/scale", pace)


func act(new_action: String) -> void:
	if _clip_name(new_action):
		_last_action = new_action
		set(&"parameters/action/transition_request", new_action)
		set(&"parameters/act/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)


func stop_acting() -> void:
	set(&"parameters/act/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FADE_OUT)
	_last_action = ""


func _clip_name(role: String) -> String:
	return get("clip_" + role)


# The model's clips under the names that the tree uses. A glTF file does not say which loop.
func _make_library(player: AnimationPlayer) -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for role: String in _GAITS + _ACTIONS:
		var source := _clip_name(role) if _clip_name(role) else clip_idle
		var clip := Animation.new()
		if player.has_animation(source):
			clip = player.get_animation(source).duplicate()
		else:
			push_error("%s: the model has no clip \"%s\", for %s. It has %s" % [owner.scene_file_path, source, role, ", ".join(player.get_animation_list())])
		clip.loop_mode = Animation.LOOP_LINEAR if role in _LOOPS else Animation.LOOP_NONE
		library.add_animation(role, clip)
	return library


func _make_tree(player: AnimationPlayer, skeleton: Skeleton3D) -> AnimationNodeBlendTree:
	var tree: AnimationNodeBlendTree = tree_root.duplicate(true)
	if not upper_body:
		return tree
	var bones := [skeleton.find_bone(upper_body)]
	if bones[0] < 0:
		push_error("%s: the model has no bone \"%s\", for the upper body" % [owner.scene_file_path, upper_body])
		return tree
	var shot := tree.get_node(&"act")
	var path := player.get_node(player.root_node).get_path_to(skeleton)
	shot.filter_enabled = true
	while bones:
		var bone: int = bones.pop_back()
		shot.set_filter_path("%s:%s" % [path, skeleton.get_bone_name(bone)], true)
		bones.append_array(skeleton.get_bone_children(bone))
	return tree
