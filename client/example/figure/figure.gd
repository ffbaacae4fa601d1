extends Node3D
## A rigged model that moves as its entity does. It faces -Z, with its feet at the origin.
##
## A scene that inherits figure.tscn puts a glTF model under Mount, names its clips in
## Animator, and names its bones in Outfit.

## It has begun an "attack" or a "release".
signal acted(action: String)

const Animator := preload("animator.gd")
const Entity := preload("res://addons/waystone/entity.gd")
const Outfit := preload("outfit.gd")

const _FLASH_SECONDS := 0.12
const _TURN_RATE := 10.0
# The radius of the room that a model takes up.
const _GIRTH := 0.5
# With more figures than this, the distance of the full rate shrinks.
const _CROWD := 50.0
# A swimmer's place is known only so exactly.
const _FLOAT_GAP := 0.1
# An ability with no cast that reaches no farther is a blow, and not a spell.
const _BLOW_RANGE := 5.0

static var _count := 0

## Of its top, before any scale.
@export_range(0.1, 10.0, 0.05, "suffix:m") var height := 1.8
## It is drawn over the model for a moment at each hit.
@export var flash: Material
## This near the camera it is posed every frame, at twice the distance every second frame, and so on.
@export_range(1.0, 100.0, 1.0, "suffix:m") var full_rate_distance := 14.0
## The most frames from one pose to the next, as behind the camera. 1 poses it every frame.
@export_range(1, 30) var longest_interval := 8

## See [member Outfit.look].
var look: int:
	get:
		return $Outfit.look
	set(value):
		$Outfit.look = value
var outfit: Outfit:
	get:
		return $Outfit
var fallen := false
var casting := false
# In an entity's scene these three follow the entity. The first is in world space.
var velocity := Vector3.ZERO
var airborne := false
var swimming := false

var _is_new := true
var _frames_to_wait := 0
var _unposed_time := 0.0
var _turn := 0.0

@onready var animator: Animator = $Animator
@onready var _mount: Node3D = $Mount
@onready var _mount_yaw := _mount.rotation.y


func _enter_tree() -> void:
	_count += 1


func _exit_tree() -> void:
	_count -= 1


func _ready() -> void:
	for needed: String in ["Skeleton3D", "AnimationPlayer"]:
		assert(not _mount.find_children("*", needed, true, false).is_empty(), "%s: there is no %s under Mount" % [scene_file_path, needed])
	animator.start(_mount)
	outfit.start(_mount)
	animator.advance(0.0)


func _process(delta: float) -> void:
	_unposed_time += delta
	_frames_to_wait -= 1
	if _frames_to_wait > 0:
		return
	_pose(_unposed_time)
	_unposed_time = 0.0
	_frames_to_wait = _interval()
	_mount.visible = not _holds_camera()
	if _is_new:
		# One that was dead before it came into sight lies still, and a crowd is not in step.
		_is_new = false
		animator.advance(randf_range(10.0, 20.0))
		animator.advance(0.0)
		_frames_to_wait = randi_range(1, _frames_to_wait)


func swing() -> void:
	_act("attack")


## Acts out an ability of the content, as it goes off.
func use(ability: Dictionary) -> void:
	var is_blow: bool = ability.get("aim") in ["target", "cone"] and ability["cast"] == 0.0 and ability["range"] <= _BLOW_RANGE
	_act("attack" if is_blow else "release")


## Shows that it is hurt. That interrupts nothing else.
func flinch() -> void:
	if not is_node_ready():
		return
	if not fallen and not animator.action and (animator.upper_body or animator.gait == "idle"):
		animator.act("hit")
	_overlay(flash)
	create_tween().tween_callback(_overlay.bind(null)).set_delay(_FLASH_SECONDS)


func _act(action: String) -> void:
	if is_node_ready() and not fallen:
		animator.act(action)
		_frames_to_wait = 0
		acted.emit(action)


func _overlay(material: Material) -> void:
	for part: MeshInstance3D in _mount.find_children("*", "MeshInstance3D", true, false):
		part.material_overlay = material


# The frames until the next pose.
func _interval() -> int:
	var camera := get_viewport().get_camera_3d()
	if not camera or not is_visible_in_tree():
		return longest_interval
	var away := global_position - camera.global_position
	if away.dot(camera.global_basis.z) > height * scale.y:
		return longest_interval
	var crowding := sqrt(maxf(_count / _CROWD, 1.0))
	return clampi(ceili(away.length() * crowding / full_rate_distance), 1, longest_interval)


# Bodies do not collide, so in first person the view may be inside someone's head.
func _holds_camera() -> bool:
	var camera := get_viewport().get_camera_3d()
	if not camera:
		return false
	var eye := to_local(camera.global_position)
	return Vector2(eye.x, eye.z).length() < _GIRTH and eye.y > 0.0 and eye.y < height


func _pose(delta: float) -> void:
	var entity := Entity.of(self)
	if entity:
		velocity = entity.velocity
		airborne = entity.airborne
		swimming = _is_afloat(entity.position)
	var local := global_basis.inverse() * velocity
	var speed := Vector2(local.x, local.z).length()
	# A character faces where its player looks. The model turns to where it goes, or else backs away.
	var way := -1.0 if local.z > 0.3 * speed else 1.0
	var action := animator.action
	var heading := atan2(-local.x * way, -local.z * way) if speed > 0.1 and not fallen else 0.0
	_turn = lerpf(_turn, heading * (0.4 if action else 1.0), 1.0 - exp(-delta * _TURN_RATE))
	_mount.rotation.y = _mount_yaw + _turn

	if fallen:
		animator.play("death")
	elif swimming:
		animator.play("swim", 1.2 if speed > 0.1 else 0.5)
	elif airborne:
		animator.play("jump")
	else:
		animator.move(speed * way)
	if action and (fallen or (action == "cast" and not casting)):
		animator.stop_acting()
	elif casting and not fallen and action in ["", "hit"]:
		animator.act("cast")
	animator.advance(delta)


# The server does not say who swims, but a swimmer's feet float at the wading depth.
func _is_afloat(feet: Vector3) -> bool:
	var profile := Waystone.player.profile
	if not profile or profile.swim_speed == 0.0:
		return false
	var water := -INF
	if Waystone.level:
		water = Waystone.level.water_surface(feet.x, feet.y + profile.step_height, feet.z)
	elif Waystone.terrain:
		water = Waystone.terrain.water
	return water - feet.y > profile.wade_depth - _FLOAT_GAP
