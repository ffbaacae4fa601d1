extends Node3D
## The world in first person: scenery, other players, the camera and the controls.
##
## The rules of the sample game, such as its bag and its monsters, are a separate
## node that builds on this one's public members.

## The player has pressed Esc with no window open.
signal menu_wanted

const Chat := preload("ui/chat.gd")
const Entity := preload("res://addons/waystone/entity.gd")
const Hands := preload("hands.gd")
const Hud := preload("ui/hud.gd")
const Scenery := preload("scenery/scenery.gd")
const Settings := preload("settings.gd")

const _RULES := "res://game/sample_world.gd"
const _EYE_HEIGHT := 1.62
# The part of a body's height at which it has its eyes.
const _EYE_LEVEL := 0.9
# A dash widens the view.
const _FOV := 68.0
const _DASH_FOV := 78.0
# On stairs the eyes follow the feet at this rate a second, at most this far behind.
const _EYE_RATE := 14.0
const _EYE_LAG := 0.4
const _RADIANS_A_PIXEL := 0.0022

var camera := Camera3D.new()
var hands := Hands.new()
## Covers the window while the player is in the world.
var hud: Hud
var chat: Chat

var _settings: Settings
var _scenery: Scenery
var _drawn_ground: RefCounted
var _windows: Array[Control] = []
var _was_looking := false


func _init(settings: Settings) -> void:
	_settings = settings
	add_action(&"forward", "Forward", KEY_W)
	add_action(&"back", "Back", KEY_S)
	add_action(&"left", "Left", KEY_A)
	add_action(&"right", "Right", KEY_D)
	add_action(&"jump", "Jump", KEY_SPACE)
	add_action(&"sprint", "Sprint", KEY_SHIFT)
	add_action(&"dash", "Dash", KEY_V)
	add_action(&"dive", "Dive", KEY_C)
	add_action(&"chat", "Chat", KEY_ENTER)
	add_action(&"overlay", "Network overlay", KEY_F3)
	add_action(&"correction", "Correction", KEY_F4)
	hud = Hud.new(settings)
	chat = hud.chat


func _ready() -> void:
	camera.fov = _FOV
	camera.near = 0.1
	camera.far = 2500.0
	camera.add_child(hands)
	add_child(camera)
	add_child(hud)
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(_on_disconnected)
	Waystone.entity_entered.connect(_paint_hands)
	Waystone.entity_changed.connect(_paint_hands.unbind(1))
	_on_disconnected("", "")
	if ResourceLoader.exists(_RULES):
		var rules: Node = load(_RULES).new()
		add_child(rules)
		rules.setup(self)
	else:
		add_child(preload("spawner.tscn").instantiate())


func _process(delta: float) -> void:
	if is_looking() != _was_looking:
		_was_looking = is_looking()
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if _was_looking else Input.MOUSE_MODE_VISIBLE
	var player := Waystone.player
	var steering := hud.visible and not is_typing()
	player.direction = Input.get_vector(&"left", &"right", &"forward", &"back") if steering else Vector2.ZERO
	player.sprint = steering and Input.is_action_pressed(&"sprint")
	player.jump = steering and Input.is_action_pressed(&"jump")
	player.dash = steering and Input.is_action_pressed(&"dash")
	player.rise = -1.0 if steering and Input.is_action_pressed(&"dive") else 0.0
	if Waystone.own and player.profile:
		_move_camera(player.position + Vector3.UP * player.profile.body_height * _EYE_LEVEL, delta)
	camera.fov = lerpf(camera.fov, _DASH_FOV if player.pushed else _FOV, 1.0 - exp(-delta * _EYE_RATE))
	hud.moves.show_moves(camera.position, key_name(&"dash"), key_name(&"dive"), key_name(&"jump"))
	camera.rotation.y = player.yaw


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and is_looking():
		var turn: Vector2 = event.screen_relative * _RADIANS_A_PIXEL * _settings.sensitivity
		Waystone.player.yaw = wrapf(Waystone.player.yaw - turn.x, -PI, PI)
		camera.rotation.x = clampf(camera.rotation.x - turn.y, -1.5, 1.5)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		if not _open_windows():
			menu_wanted.emit()
			return
		for window: Control in _open_windows():
			window.hide()
	elif not hud.visible:
		return
	elif event is InputEventMouseButton and is_looking():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED # a browser gives the mouse back only on a click
	elif event.is_action_pressed(&"chat"):
		chat.open()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"overlay"):
		_settings.change("overlay", not _settings.overlay)
	elif event.is_action_pressed(&"correction"):
		_settings.change("correction", not _settings.correction)


## Declares an input action that the player can rebind in the settings.
func add_action(action: StringName, label: String, key: Key) -> void:
	_settings.add_action(action, label, key)


## The key that an action has now, as it is printed on the keyboard.
func key_name(action: StringName) -> String:
	return OS.get_keycode_string(_settings.key_of(action))


## Frees the mouse whenever [param window] is visible. Esc hides such windows.
func free_mouse(window: Control) -> void:
	_windows.append(window)


func is_typing() -> bool:
	var focused := get_viewport().gui_get_focus_owner()
	return focused is LineEdit or focused is TextEdit


## Whether the mouse turns the view.
func is_looking() -> bool:
	return hud.visible and not is_typing() and not _open_windows()


func _move_camera(eyes: Vector3, delta: float) -> void:
	# Going down, the eyes may lag only a little, or they would be in the ceiling.
	var lag := clampf(camera.position.y - eyes.y, -_EYE_LAG, _EYE_LAG / 8.0) * exp(-delta * _EYE_RATE)
	camera.position = eyes + Vector3.UP * lag


func _open_windows() -> Array[Control]:
	return _windows.filter(func(window: Control) -> bool: return window.is_visible_in_tree())


func _on_zone_entered(zone: String) -> void:
	hud.show()
	show()
	camera.make_current()
	var ground: RefCounted = Waystone.level if Waystone.level else Waystone.terrain
	if ground == _drawn_ground:
		return
	_drop_scenery()
	_drawn_ground = ground
	var zones: Dictionary = Waystone.content["zones"]
	_scenery = Scenery.new(zones, zone, Waystone.terrain)
	add_child(_scenery)
	hud.announce(zones[zone]["name"])
	# Until the first snapshot says where the character is.
	var spawn := Waystone.position_of(zones[zone].get("spawn"))
	if spawn.is_finite():
		camera.position = spawn + Vector3.UP * _EYE_HEIGHT


func _on_disconnected(_reason: String, _message: String) -> void:
	for window: Control in _open_windows():
		window.hide()
	hud.hide()
	hide()
	_drop_scenery()


func _drop_scenery() -> void:
	if _scenery:
		_scenery.queue_free()
	_scenery = null
	_drawn_ground = null


func _paint_hands(entity: Entity) -> void:
	if entity.is_own:
		hands.look = entity.look
