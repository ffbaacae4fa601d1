extends Camera3D
## The player's view, from the character's eyes or from behind its shoulder, and what
## the crosshair is on.

const Hands := preload("hands.gd")
const Sight := preload("sight.gd")

const _RADIANS_A_PIXEL := 0.0022
const _STEEPEST := 1.45
# The part of a body's height at which it has its eyes, standing and fallen.
const _EYE_LEVEL := 0.9
const _FALLEN_EYE_LEVEL := 0.25
# On stairs the eyes follow the feet at this rate a second, at most this far behind.
const _EYE_RATE := 14.0
const _EYE_LAG := 0.4
# Any nearer, the character's own head would fill the view.
const _NEAREST_TO_SHOW := 0.8

## How far behind the character the third-person view is. The mouse wheel changes it.
@export_range(1.0, 20.0, 0.1, "suffix:m") var distance := 4.0
@export var distance_limits := Vector2(1.5, 9.0)
## How far to the right and up it is, so that the character does not hide the crosshair.
@export var shoulder := Vector2(0.85, 0.45)
## The room that it keeps from walls and bodies. It must enclose the near plane.
@export_range(0.05, 0.5, 0.01, "suffix:m") var radius := 0.16
## How quickly it moves out again after something has pushed it in.
@export_range(0.5, 20.0, 0.1, "suffix:/s") var return_rate := 4.0
@export_range(0.5, 10.0, 0.1, "suffix:rad/s") var stick_speed := 3.0
## The field of view during a dash.
@export_range(30.0, 120.0, 0.1, "degrees") var dash_fov := 78.0

## Whether the mouse and the right stick turn it.
var follows_input := false
## Whether the character has fallen.
var is_lowered := false
## Upward, in radians. The other angle is Waystone.player.yaw.
var pitch := -0.15
var eyes := Vector3.ZERO

var _eye_level := _EYE_LEVEL
var _arm := 0.0 # the metres from the eyes

@onready var hands: Hands = %Hands
@onready var _usual_fov := fov
@onready var _sight := Sight.new(get_world_3d())


func _process(delta: float) -> void:
	var player := Waystone.player
	if follows_input:
		_turn(Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down") * stick_speed * delta)
	rotation = Vector3(pitch, player.yaw, 0.0)
	fov = lerpf(fov, dash_fov if player.pushed else _usual_fov, 1.0 - exp(-delta * _EYE_RATE))
	if Waystone.own and player.profile:
		_move_eyes(player.position, player.profile.body_height, delta)
		_extend_arm(delta)
	hands.is_in_view = Settings.first_person and not is_lowered


func _input(event: InputEvent) -> void:
	if not follows_input:
		return
	if event is InputEventMouseMotion:
		_turn(event.screen_relative * _RADIANS_A_PIXEL)
	elif event.is_action_pressed(&"zoom_in"):
		distance = maxf(distance / 1.15, distance_limits.x)
	elif event.is_action_pressed(&"zoom_out"):
		distance = minf(distance * 1.15, distance_limits.y)


## Looks from over a place until the character has been placed.
func wait_at(feet: Vector3) -> void:
	eyes = feet + Vector3.UP * 1.6
	position = eyes
	_arm = INF


## Whether it is far enough from the character for that to be drawn.
func shows_character() -> bool:
	return position.distance_to(eyes) > _NEAREST_TO_SHOW


## The way from the character's eyes to what the crosshair is on, with a length of 1.
func aim(reach := 60.0) -> Vector3:
	var point := aim_point(reach)
	point = _sight.first_body(_sight_start(), point).get("position", point)
	# Toward something at the character's shoulder, that way would be sideways.
	return eyes.direction_to(point) if eyes.distance_to(point) > 2.0 * shoulder.length() else -basis.z


## Where the crosshair meets a wall or the ground, or else [param reach] metres on.
func aim_point(reach: float) -> Vector3:
	var start := _sight_start()
	return start - basis.z * _sight.clearance(start, start - basis.z * reach)


## The entity whose body is under the crosshair, or null.
func aimed_entity(reach: float) -> Waystone.Entity:
	return Waystone.Entity.of(_sight.first_body(_sight_start(), aim_point(reach)).get("collider"))


## Whether [param point] is in the picture, with no wall or hill before it.
func can_see(point: Vector3) -> bool:
	return is_position_in_frustum(point) and _sight.clearance(position, point) >= position.distance_to(point) - 0.01


# Level with the character, since nothing behind it can be aimed at.
func _sight_start() -> Vector3:
	return position + (eyes - position).project(basis.z)


func _turn(by: Vector2) -> void:
	if by:
		Waystone.player.yaw = wrapf(Waystone.player.yaw - by.x * Settings.sensitivity, -PI, PI)
		pitch = clampf(pitch - by.y * Settings.sensitivity, -_STEEPEST, _STEEPEST)


func _move_eyes(feet: Vector3, body_height: float, delta: float) -> void:
	_eye_level = move_toward(_eye_level, _FALLEN_EYE_LEVEL if is_lowered else _EYE_LEVEL, delta * 2.0)
	var wanted := feet + Vector3.UP * body_height * _eye_level
	# Going down, the eyes may lag only a little, or they would be in the ceiling.
	var lag := clampf(eyes.y - wanted.y, -_EYE_LAG * _eye_level, _EYE_LAG / 8.0) * exp(-delta * _EYE_RATE)
	eyes = wanted + Vector3.UP * lag


# It comes in at once, so that no frame is drawn from inside something, and goes out slowly.
func _extend_arm(delta: float) -> void:
	var offset := basis * Vector3(shoulder.x, shoulder.y, distance)
	var way := offset.normalized()
	var room := 0.0 if Settings.first_person else _sight.clearance(eyes, eyes + offset, radius)
	_arm = room if room < _arm else lerpf(_arm, room, 1.0 - exp(-delta * return_rate))
	# Someone who only passes in between does not move it, or a crowd would shake the view.
	while _arm > 0.0 and _sight.touches_body(eyes + way * _arm, radius):
		_arm = maxf(_arm - radius / 2.0, 0.0)
	position = eyes + way * _arm
