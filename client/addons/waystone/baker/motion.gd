extends RefCounted
## Knows which nodes of a scene move, since a level holds only what stands still.

const _MOVING_PROPERTIES: Array[String] = [
	"position", "rotation", "rotation_degrees", "quaternion", "basis", "transform", "progress", "progress_ratio",
	"global_position", "global_rotation", "global_transform",
]

# The nodes that an animation moves, and whether that animation plays by itself.
var _animated := {}


## Call this before [param root] enters the tree. It keeps animations from starting.
func _init(root: Node) -> void:
	for player: AnimationPlayer in root.find_children("*", "AnimationPlayer", true, false):
		var base := player.get_node_or_null(player.root_node)
		for title: String in player.get_animation_list():
			if base and title != "RESET":
				_read(player.get_animation(title), base, title == player.autoplay)
		player.autoplay = ""


## Returns why [param node] and all under it cannot be baked, or "".
func reason(node: Node) -> String:
	if node is RigidBody3D or node is RigidBody2D or node is PhysicalBone3D:
		return "a rigid body"
	if node is CharacterBody3D or node is CharacterBody2D:
		return "a character body"
	if node is SoftBody3D:
		return "a soft body"
	if node is AnimatableBody3D or node is AnimatableBody2D or (node is TileMapLayer and node.use_kinematic_bodies):
		return "a moving platform"
	return "moved by an animation" if _animated.get(node, false) else ""


## Tells whether an animation would move [param node], if something played it.
func may_move(node: Node) -> bool:
	return node in _animated


func _read(animation: Animation, base: Node, plays: bool) -> void:
	for track: int in animation.get_track_count():
		var path := animation.track_get_path(track)
		var moves := animation.track_get_type(track) in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]
		if path.get_subname_count() > 0:
			moves = String(path.get_subname(0)) in _MOVING_PROPERTIES
		if moves and animation.track_is_enabled(track) and animation.track_get_key_count(track) > 1:
			var node := base.get_node_or_null(NodePath(path.get_concatenated_names()))
			_animated[node] = plays or _animated.get(node, false)
