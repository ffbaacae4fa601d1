extends RefCounted
## A skeleton and its clips.
##
## A pose is a Dictionary of Vector3. "head" turns that bone by some degrees, "head:move"
## moves it, and "head:size" adds to its scale. A positive x tips the top of a bone forward,
## and a positive y turns it to the left. A pair of limbs is posed as the left one, so that z
## is always outward: "arm" poses both, and "arm_l" and "arm_r" add to one.

const _KEYS_A_SECOND := 20.0

## Scales the whole model, so that all can be drawn at a person's size and share clips.
var size := 1.0
var skeleton := Skeleton3D.new()
var clips := AnimationLibrary.new()


## The pose at [param time] among [param keys], of which each is [time, pose].
static func between(time: float, keys: Array) -> Dictionary:
	var next := 1
	while next < keys.size() - 1 and keys[next][0] < time:
		next += 1
	var weight := smoothstep(keys[next - 1][0], keys[next][0], time)
	return sum([scaled(keys[next - 1][1], 1.0 - weight), scaled(keys[next][1], weight)])


static func sum(poses: Array[Dictionary]) -> Dictionary:
	var total := {}
	for pose: Dictionary in poses:
		for key: String in pose:
			total[key] = total.get(key, Vector3.ZERO) + pose[key]
	return total


static func scaled(pose: Dictionary, by: float) -> Dictionary:
	var made := {}
	for key: String in pose:
		made[key] = pose[key] * by
	return made


## Adds a bone whose joint is [param at] that place in the model.
func add_bone(name: String, parent: String, at: Vector3, turn := Basis.IDENTITY) -> void:
	var above := skeleton.find_bone(parent)
	var origin := at * size - (skeleton.get_bone_global_rest(above).origin if parent else Vector3.ZERO)
	var bone := skeleton.add_bone(name)
	skeleton.set_bone_parent(bone, above)
	skeleton.set_bone_rest(bone, Transform3D(turn, origin))
	skeleton.reset_bone_pose(bone)


## Adds NAME_l, and NAME_r across from it.
func add_pair(name: String, parent: String, at: Vector3) -> void:
	add_bone(name + "_l", skeleton.get_bone_name(find(parent, false)), at)
	add_bone(name + "_r", skeleton.get_bone_name(find(parent, true)), at * Vector3(-1.0, 1.0, 1.0))


## The index of a bone, or of one of a pair.
func find(name: String, is_right: bool) -> int:
	var bone := maxi(skeleton.find_bone(name), skeleton.find_bone(name + ("_r" if is_right else "_l")))
	assert(bone >= 0, "There is no bone " + name)
	return bone


## Samples [param pose_at], which takes a time from 0 to 1. What it names and the skeleton
## lacks is left out. With [param is_grounded], the lower of two feet stays on the ground.
func add_clip(name: String, seconds: float, pose_at: Callable, is_grounded := false) -> void:
	var steps := maxi(roundi(seconds * _KEYS_A_SECOND), 12)
	var poses: Array[Dictionary] = []
	for step: int in steps + 1:
		var pose: Dictionary = pose_at.call(float(step) / steps)
		poses.append(sum([pose, {"hips:move": Vector3.DOWN * _clearance(pose)}]) if is_grounded else pose)
	var clip := Animation.new()
	clip.length = seconds
	for bone: int in skeleton.get_bone_count():
		_add_track(clip, bone, Animation.TYPE_ROTATION_3D, Quaternion.IDENTITY, poses.map(_turn.bind(bone)))
		_add_track(clip, bone, Animation.TYPE_POSITION_3D, skeleton.get_bone_rest(bone).origin, poses.map(_position.bind(bone)))
		_add_track(clip, bone, Animation.TYPE_SCALE_3D, Vector3.ONE, poses.map(_scale.bind(bone)))
	clips.add_animation(name, clip)


func _add_track(clip: Animation, bone: int, type: Animation.TrackType, at_rest: Variant, values: Array) -> void:
	if values.count(at_rest) == values.size():
		return
	var track := clip.add_track(type)
	clip.track_set_path(track, "Skeleton3D:" + skeleton.get_bone_name(bone))
	var last := values.size() - 1
	for i: int in values.size():
		if i in [0, last] or not (values[i].is_equal_approx(values[i - 1]) and values[i].is_equal_approx(values[i + 1])):
			clip.track_insert_key(track, clip.length * i / last, values[i])


func _read(pose: Dictionary, bone: int, suffix: String, mirror: Vector3) -> Vector3:
	var name := skeleton.get_bone_name(bone)
	var value: Vector3 = pose.get(name + suffix, Vector3.ZERO)
	if name.right(2) in ["_l", "_r"]:
		value += pose.get(name.left(-2) + suffix, Vector3.ZERO)
	return value * mirror if name.ends_with("_r") else value


func _turn(pose: Dictionary, bone: int) -> Quaternion:
	return Quaternion.from_euler(_read(pose, bone, "", Vector3(1.0, -1.0, -1.0)) * PI / 180.0)


func _position(pose: Dictionary, bone: int) -> Vector3:
	return skeleton.get_bone_rest(bone).origin + _read(pose, bone, ":move", Vector3(-1.0, 1.0, 1.0)) * size


func _scale(pose: Dictionary, bone: int) -> Vector3:
	return Vector3.ONE + _read(pose, bone, ":size", Vector3.ONE)


# How far a pose lifts the lower foot.
func _clearance(pose: Dictionary) -> float:
	var lowest := INF
	for is_right: bool in [false, true]:
		var foot := find("foot", is_right)
		var at := Vector3.ZERO
		var bone := foot
		while bone >= 0:
			at = _position(pose, bone) + _turn(pose, bone) * at
			bone = skeleton.get_bone_parent(bone)
		lowest = minf(lowest, at.y - skeleton.get_bone_global_rest(foot).origin.y)
	return lowest / size
