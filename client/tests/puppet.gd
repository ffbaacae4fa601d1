extends SceneTree
## Runs the example under a test's control.
##
## It connects to the loopback port in its first argument. Each line from there is
## an expression, and each line back is its value as JSON. An expression can use
## Waystone, Settings, app, and the functions below.

var events := PackedStringArray()
var is_walking := false
## The metres by which prediction has been corrected since the last charge.
var corrected := 0.0

var _test := StreamPeerTCP.new()
var _unread := PackedByteArray()
var _waystone: Node
var _snapshots_at_rest := 0


func _initialize() -> void:
	_test.connect_to_host("127.0.0.1", int(OS.get_cmdline_user_args()[0]))
	_waystone = root.get_node("Waystone")
	_waystone.joined.connect(_note.bind("", "joined"))
	_waystone.resumed.connect(_note.bind("", "resumed"))
	_waystone.queued.connect(_note.bind("queued"))
	_waystone.zone_entered.connect(_note.bind("zone_entered"))
	_waystone.zone_loading.connect(_note.bind("zone_loading"))
	_waystone.door_toggled.connect(func(door: String, open: bool) -> void: _note(door, "opened" if open else "closed"))
	_waystone.interrupted.connect(_note.bind("interrupted").unbind(1))
	_waystone.disconnected.connect(_note.bind("disconnected").unbind(1))
	_waystone.player.teleported.connect(_note.bind("", "teleported"))
	_waystone.player.walk_ended.connect(_note.bind("walk_ended"))
	_waystone.action_refused.connect(_note.bind("refused").unbind(1))
	_waystone.player.reconciled.connect(func(error: float) -> void: corrected += error)
	_waystone.player.reconciled.connect(_on_reconciled)
	_waystone.zone_entered.connect(_on_reconciled.bind(INF).unbind(1))
	root.add_child(load("res://main.tscn").instantiate())


func _process(_delta: float) -> bool:
	_test.poll()
	if _test.get_status() == StreamPeerTCP.STATUS_CONNECTED and _test.get_available_bytes() > 0:
		_unread.append_array(_test.get_data(_test.get_available_bytes())[1])
		var end := _unread.find("\n".unicode_at(0))
		if end >= 0:
			var answer := _evaluate(_unread.slice(0, end).get_string_from_utf8())
			_unread = _unread.slice(end + 1)
			_test.put_data((JSON.stringify(answer) + "\n").to_utf8_buffer())
	return _test.get_status() not in [StreamPeerTCP.STATUS_CONNECTING, StreamPeerTCP.STATUS_CONNECTED]


## Presses or releases a key, by its name.
func key(key_name: String, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = OS.find_keycode_from_string(key_name)
	event.physical_keycode = event.keycode
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Presses and releases a key.
func tap(key_name: String) -> void:
	key(key_name, true)
	key(key_name, false)


## Holds a key until the character has gone some metres. It is here, and not in the
## test, so that it stops within a frame.
func walk(key_name: String, metres: float) -> void:
	var start: Vector3 = _waystone.player.position
	key(key_name, true)
	while start.distance_to(_waystone.player.position) < metres:
		await process_frame
	key(key_name, false)
	events.append("walked")


## Presses the visible button with this text, and returns whether there is one.
func click(text: String) -> bool:
	for button: Button in root.find_children("*", "Button", true, false):
		if button.text == text and button.is_visible_in_tree() and not button.disabled and not _is_going(button):
			if button.button_group:
				button.button_pressed = true
			button.pressed.emit()
			return true
	return false


## Clicks the visible button with this text as a mouse does, so that it takes the focus and
## anything over it gets the click. Returns whether there is one.
func point_and_click(text: String) -> bool:
	for button: Button in root.find_children("*", "Button", true, false):
		if button.text == text and button.is_visible_in_tree():
			var motion := InputEventMouseMotion.new()
			motion.position = button.get_global_rect().get_center()
			root.push_input(motion, true)
			for pressed: bool in [true, false]:
				var event := InputEventMouseButton.new()
				event.button_index = MOUSE_BUTTON_LEFT
				event.position = motion.position
				event.pressed = pressed
				root.push_input(event, true)
			return true
	return false


## Selects the item with this text in a visible drop-down, and returns whether there is one.
func pick(text: String) -> bool:
	for button: OptionButton in root.find_children("*", "OptionButton", true, false):
		var index := range(button.item_count).map(button.get_item_text).find(text)
		if index >= 0 and button.is_visible_in_tree():
			button.select(index)
			button.item_selected.emit(index)
			return true
	return false


## All the text that a player could read now.
func visible_text() -> String:
	var texts := PackedStringArray()
	for node: Node in root.find_children("*", "", true, false):
		if not node.has_method(&"is_visible_in_tree") or not node.is_visible_in_tree() or _is_going(node):
			continue
		if node is Label or node is Label3D or node is Button:
			texts.append(node.text)
		elif node is RichTextLabel:
			texts.append(node.get_parsed_text())
		elif node is ItemList:
			texts.append_array(range(node.item_count).map(node.get_item_text))
	return "\n".join(texts)


## Where the entity with this title is drawn, as [x, y, z], or [] if nowhere.
func place_of(title: String) -> Array:
	for entity: Node3D in _waystone.entities.values():
		if entity.title == title:
			return numbers_of(entity.position)
	return []


## The figure of the nearest entity with this title, or null.
func figure_of(title: String) -> Node3D:
	var entity := nearest(title)
	for figure: Node3D in root.find_children("Figure", "", true, false):
		if entity and entity.of(figure) == entity:
			return figure
	return null


## Notes among the events each gait and action that a figure shows from now on.
func watch_figure(title: String) -> void:
	var figure := figure_of(title)
	while is_instance_valid(figure):
		for state: String in [figure.animator.gait, figure.animator.action]:
			if state and title + " " + state not in events:
				events.append(title + " " + state)
		await process_frame


func numbers_of(point: Vector3) -> Array:
	return [point.x, point.y, point.z]


func user_folder() -> String:
	return OS.get_user_data_dir()


## Whether the character has been at rest for long enough that the server agrees.
func is_settled() -> bool:
	return _snapshots_at_rest >= 10 and _is_at_rest()


## The nearest entity with this title, or null.
func nearest(title: String) -> Node3D:
	return _nearest_of(_waystone.entities.values().filter(func(entity: Node3D) -> bool: return entity.title == title))


## Turns toward the nearest entity with this title, and returns whether there is one.
func face(title: String) -> bool:
	var entity := nearest(title)
	if entity:
		var way: Vector3 = entity.position - _waystone.player.position
		_waystone.player.yaw = atan2(-way.x, -way.z)
	return entity != null


## Walks toward a place or an entity, and faces it, until within [param gap]
## metres. [member is_walking] is true until then.
func walk_up_to(goal: Variant, gap: float) -> void:
	is_walking = true
	key("W", true)
	while goal is Vector3 or is_instance_valid(goal):
		var way: Vector3 = (goal if goal is Vector3 else goal.position) - _waystone.player.position
		_waystone.player.yaw = atan2(-way.x, -way.z)
		if Vector2(way.x, way.z).length() <= gap:
			break
		await process_frame
	key("W", false)
	is_walking = false


## The nearest living monster with this title, or null.
func nearest_living(title: String) -> Node3D:
	return _nearest_of(_living([title]))


## Picks up the loot nearby that is the player's. [member is_walking] is true until then.
func gather() -> void:
	is_walking = true
	await create_timer(0.5).timeout
	for pile: Variant in _waystone.entities.values().filter(func(entity: Node3D) -> bool: return entity.has_component(&"Loot")):
		if is_instance_valid(pile) and pile.position.distance_to(_waystone.player.position) < 12.0:
			await walk_up_to(pile, 0.8)
			is_walking = true
			await create_timer(0.2).timeout
			if root.get_node("Main/App").game.hud.prompt.text.ends_with("Pick up"):
				tap("E")
	await create_timer(0.5).timeout
	is_walking = false


## Fights until no monster with one of these titles is alive within some metres. It keeps
## within [param gap] of the nearest, swings, presses the ability keys in turn, and drinks
## when badly hurt. [member is_walking] is true until then.
func fight(titles: Array, within: float, gap: float, ability_keys: Array) -> void:
	is_walking = true
	var turn := 0
	while true:
		var foe := _nearest_of(_living(titles))
		var way: Vector3 = foe.position - _waystone.player.position if foe else Vector3.INF
		if way.length() > within:
			break
		_waystone.player.yaw = atan2(-way.x, -way.z)
		if way.length() > gap:
			_waystone.player.walk_to(foe.position)
		else:
			_waystone.player.stop_walking()
			turn += 1
			mouse(true)
			if get_first_node_in_group(&"targeting").target != foe:
				tap("Tab")
			tap(ability_keys[turn % ability_keys.size()])
		if turn % 4 == 0 and _waystone.own.get_component(&"Vitals").health < 0.4:
			tap("Q")
		await create_timer(0.2).timeout
	mouse(false)
	_waystone.player.stop_walking()
	is_walking = false


## Takes an action, and predicts that the server pushes the character along its aim.
func charge(aim: Vector3) -> void:
	corrected = 0.0
	_waystone.act("attack", aim, 0, PackedByteArray(), func(state: RefCounted) -> void:
		state.start_push(aim.x * 20.0, 0.0, aim.z * 20.0, 0.25))


## Presses or releases the left mouse button.
func mouse(pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Presses and releases a gamepad's button.
func pad(button: JoyButton) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventJoypadButton.new()
		event.button_index = button
		event.pressed = pressed
		Input.parse_input_event(event)
		Input.flush_buffered_events()


func stick(axis: JoyAxis, value: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## The text of the button that has the focus, or "".
func focused() -> String:
	var button := root.gui_get_focus_owner() as Button
	return button.text if button else ""


## The left, top, right and bottom of each visible child of a control.
func rects_in(parent: Control) -> Array:
	var rects := []
	for child: Control in parent.get_children():
		if child.visible and not _is_going(child):
			rects.append([child.position.x, child.position.y, child.get_rect().end.x, child.get_rect().end.y])
	return rects


## The file of each scene that is in the tree.
func scene_paths() -> Array:
	var paths := root.find_children("*", "", true, false).map(func(node: Node) -> String: return node.scene_file_path)
	return paths.filter(func(path: String) -> bool: return path != "")


## Chooses the visible button whose tooltip starts with this text, such as a
## stack in the bag, and returns whether there is one.
func choose(tooltip: String) -> bool:
	for button: Button in root.find_children("*", "Button", true, false):
		if button.toggle_mode and button.tooltip_text.begins_with(tooltip) and button.is_visible_in_tree():
			button.button_pressed = true
			return true
	return false


## Blocks the main thread, as loading a scene does.
func stall(seconds: float) -> void:
	OS.delay_msec(int(seconds * 1000.0))


## Blocks the main thread from the end of this frame until the test's next line.
func freeze() -> void:
	_wait_for_test.call_deferred()


func _living(titles: Array) -> Array:
	return _waystone.entities.values().filter(func(entity: Node3D) -> bool:
		return entity.title in titles and entity.get_component(&"Vitals").health > 0.0)


func _nearest_of(entities: Array) -> Node3D:
	var here: Vector3 = _waystone.player.position
	var found: Node3D = null
	for entity: Node3D in entities:
		if found == null or entity.position.distance_to(here) < found.position.distance_to(here):
			found = entity
	return found


func _wait_for_test() -> void:
	while _test.poll() == OK and _test.get_status() == StreamPeerTCP.STATUS_CONNECTED and _test.get_available_bytes() == 0:
		OS.delay_msec(10)


func _evaluate(source: String) -> Dictionary:
	var expression := Expression.new()
	if expression.parse(source, ["Waystone", "Settings", "app"]) != OK:
		return {"error": expression.get_error_text()}
	var app := root.get_node("Main/App" if root.has_node("Main/App") else "Main")
	var value: Variant = expression.execute([_waystone, root.get_node_or_null("Settings"), app], self, false)
	return {"error": expression.get_error_text()} if expression.has_execute_failed() else {"value": value}


func _on_reconciled(error: float) -> void:
	_snapshots_at_rest = _snapshots_at_rest + 1 if error == 0.0 and _is_at_rest() else 0


func _is_at_rest() -> bool:
	return _waystone.player.velocity.is_zero_approx() and _waystone.player.offset.length() < 0.001


func _is_going(node: Node) -> bool:
	return node != null and (node.is_queued_for_deletion() or _is_going(node.get_parent()))


func _note(detail: Variant, event: String) -> void:
	events.append(("%s %s" % [event, detail]).strip_edges())
