extends Node
## The client of a Waystone server. Add it as an autoload named Waystone.
##
## Log in through [member portal], call [method play], steer [member player], and
## give a model to each entity that enters.

## The character is in the world. This comes once for each [method play] or
## [method join], after the first [signal zone_entered].
signal joined
## The world is full, and this is the player's place in line, from 1.
signal queued(place: int)
## The level of the character's next zone is being downloaded. The character stands
## still until [signal zone_entered].
signal zone_loading(zone: String)
## The character is in a zone, and [member level] or [member terrain] is that zone's.
## This also comes after a hand-over or a resume, when the zone may be the same as
## before.
signal zone_entered(zone: String)
## A door of the level has opened or closed. Door nodes follow by themselves.
signal door_toggled(door: String, open: bool)
## The server is out of reach for now, and the client is trying to get back.
signal interrupted(reason: String, message: String)
## The interruption is over.
signal resumed
## The join was refused or the session is over, for good. [param reason] is for
## code, such as "banned" or "outdated", and [param message] is for the player.
signal disconnected(reason: String, message: String)
## The server did not take the action with this id: undo what it showed. A
## [param message] that is not empty also comes as a line of system chat.
signal action_refused(id: int, message: String)
## A line of chat. It is a player's text: show it literally, never as BBCode.
signal said(channel: String, speaker: String, text: String)
## An entity has come into sight. The player's own does too.
signal entity_entered(entity: WaystoneEntity)
## One of an entity's components has been set or removed. The entity's own
## component_changed gives the name of one from the contract.
signal entity_changed(entity: WaystoneEntity, kind: int)
## An entity is out of sight. Its node is freed at the end of the frame.
signal entity_left(entity: WaystoneEntity)

# Godot resolves a type hint to the game's global classes and autoloads before a
# script's own constants. So every type name in the addon begins with "Waystone".
# Paths are absolute because the editor may load this script by its uid://, which
# has no folder.
const WaystoneAction := preload("res://addons/waystone/action.gd")
const WaystoneChat := preload("res://addons/waystone/rpc/chat.gd")
const WaystoneComponents := preload("res://addons/waystone/components.gd")
const WaystoneConnection := preload("res://addons/waystone/connection.gd")
const WaystoneDoors := preload("res://addons/waystone/doors.gd")
const WaystoneEditorGuest := preload("res://addons/waystone/editor_guest.gd")
const WaystoneEntities := preload("res://addons/waystone/entities.gd")
const WaystoneEntity := preload("res://addons/waystone/entity.gd")
const WaystoneEntity2D := preload("res://addons/waystone/entity_2d.gd")
const WaystoneGroup := preload("res://addons/waystone/group.gd")
const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystoneLevelGroup := preload("res://addons/waystone/rpc/level.gd")
const WaystoneLevelLoader := preload("res://addons/waystone/level_loader.gd")
const WaystoneLink := preload("res://addons/waystone/link.gd")
const WaystoneMarker := preload("res://addons/waystone/marker.gd")
const WaystoneMoveStep := preload("res://addons/waystone/move_step.gd")
const WaystoneMovementRules := preload("res://addons/waystone/movement_rules.gd")
const WaystonePlaces := preload("res://addons/waystone/places.gd")
const WaystonePlayer := preload("res://addons/waystone/player.gd")
const WaystonePortal := preload("res://addons/waystone/portal.gd")
const WaystoneSession := preload("res://addons/waystone/rpc/session.gd")
const WaystoneTerrain := preload("res://addons/waystone/terrain.gd")
const WaystoneWorld := preload("res://addons/waystone/rpc/world.gd")
const WaystoneTransport := WaystoneLink.WaystoneTransport

# The names for games to use, as in Waystone.Entity. The addon must not use them.
@warning_ignore("shadowed_global_identifier")
const Entity := WaystoneEntity
@warning_ignore("shadowed_global_identifier")
const Entity2D := WaystoneEntity2D
@warning_ignore("shadowed_global_identifier")
const Group := WaystoneGroup
@warning_ignore("shadowed_global_identifier")
const Level := WaystoneLevel
@warning_ignore("shadowed_global_identifier")
const Marker := WaystoneMarker
@warning_ignore("shadowed_global_identifier")
const MoveStep := WaystoneMoveStep
@warning_ignore("shadowed_global_identifier")
const Player := WaystonePlayer
@warning_ignore("shadowed_global_identifier")
const Portal := WaystonePortal
@warning_ignore("shadowed_global_identifier")
const Terrain := WaystoneTerrain
@warning_ignore("shadowed_global_identifier")
const Transport := WaystoneTransport

# A longer frame was a stall, such as loading a scene. The time that the client
# was not listening must not count as the server's silence.
const _LONGEST_FRAME := 0.25

var portal := WaystonePortal.new()
var player := WaystonePlayer.new()
## How to reach the game port. It takes effect at the next connection.
var transport := WaystoneTransport.PORTAL if OS.has_feature("web") else WaystoneTransport.DTLS
## How many seconds to keep trying after an interruption. Set it before joining.
var resume_seconds := 120.0
## The zones, items and so on that the portal gives to clients.
var content := {}
## Whether to fetch [member content] at each join, and again when the server's has
## changed. Turn it off in a game that ships its own copy.
var fetch_content := true
## Where the game ships level files, under the paths that the content gives them.
## A level that is not there, or is of another bake, is downloaded.
var content_folder := "res://"

## The character's name, or "" outside the world.
var character := ""
## The id of the character's zone, or "" outside the world.
var zone := ""
## That zone's baked level, or null on an island. It is a new object whenever the
## zone or the content has changed, so draw it again then.
var level: WaystoneLevel
## That zone's island, or null in a level. It is renewed as [member level] is.
var terrain: WaystoneTerrain
## Each [WaystoneEntity] in sight by its id.
var entities: Dictionary:
	get:
		return _entities.entities
## The player's own entity, or null.
var own: WaystoneEntity:
	get:
		return _entities.own
## The round trip in seconds. It includes up to a tick, since the server's
## acknowledgements ride on its snapshots. WebSocket has no such figure, so there
## it is the player's confirmation_time, which is a little longer.
var round_trip: float:
	get:
		var measured := _connection.round_trip() if _connection else 0.0
		return measured if measured > 0.0 else player.confirmation_time
## The share of recent snapshots that were lost, from 0 to 1.
var loss: float:
	get:
		return _entities.loss

var _entities := WaystoneEntities.new(player)
var _doors := WaystoneDoors.new()
var _level_loader := WaystoneLevelLoader.new(portal)
var _groups := {} # by script
var _chat: WaystoneChat = group(WaystoneChat)
var _level_group: WaystoneLevelGroup = group(WaystoneLevelGroup)
var _session: WaystoneSession = group(WaystoneSession)
var _world: WaystoneWorld = group(WaystoneWorld)
var _connection: WaystoneConnection
# Stands for the join that is waiting for the portal, so that leave() can cancel it.
var _pending_join: RefCounted
# The content to join with. It becomes [member content] once a node has accepted it.
var _next_content := {}
# The content that [member level] or [member terrain] was made from.
var _zone_content_hash := ""
# Enters the zone whose level is being downloaded.
var _on_level_loaded: Callable
# The server's calls during a download. Games get them after zone_entered, as they
# do when there is none.
var _held_calls: Array[Callable] = []
var _last_frame := 0


func _init() -> void:
	# The connection outlives a pause, and positions are ready before the game's
	# own _process.
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -100
	add_child(portal)
	add_child(_entities)
	add_child(_doors)
	add_child(_level_loader)
	_level_loader.downloaded.connect(_on_level_downloaded)
	_doors.toggled.connect(door_toggled.emit)
	_level_group.on_doors.connect(_doors.apply)
	_entities.entity_entered.connect(entity_entered.emit)
	_entities.entity_changed.connect(entity_changed.emit)
	_entities.entity_left.connect(entity_left.emit)
	_chat.on_said.connect(said.emit)
	_session.on_entered.connect(_on_entered)
	_session.on_ticket.connect(_on_ticket)
	_session.on_moved.connect(_on_moved)
	_session.on_closing.connect(_on_closing)
	_world.on_snapshot.connect(_on_snapshot)
	_world.on_refused.connect(action_refused.emit)


func _process(_delta: float) -> void:
	# The server keeps real time, whatever Engine.time_scale is.
	var now := Time.get_ticks_usec()
	var delta := minf((now - _last_frame) / 1e6, _LONGEST_FRAME)
	_last_frame = now
	var connection := _connection # kept alive, should it end during its own poll
	if connection:
		connection.poll(delta)
	var input := _entities.advance(delta)
	if input:
		_world.send_input(input)


func _exit_tree() -> void:
	_level_loader.cancel()
	if _connection:
		_connection.ended.disconnect(_on_ended) # the game's nodes are gone already
		_connection.end("left", "")


## Enters the world as one of the logged-in account's characters. Either
## [signal joined] or [signal disconnected] follows.
func play(character_id: String) -> void:
	var attempt := _begin_join()
	var reply := await portal.play(character_id)
	if _can_continue(attempt, reply):
		_connect_to(reply.data, character_id, attempt)


## Takes over from the portal's Play button. Await it at start-up: if it returns true,
## [method play] has been called. Otherwise show the game's own screens, from the
## characters' if [member portal] now has a token. It returns at once outside a page
## that the portal serves.
func play_from_page() -> bool:
	var reply := await portal.log_in_from_page()
	if not reply.ok or not reply.data.has("character_id"):
		return false
	play(reply.data["character_id"])
	return true


## Enters the server of the editor's dock, as this window's own guest. Await it at
## start-up: if it returns true, [method play] has been called. It returns false at once
## unless the editor runs the game while the dock runs a server.
func play_from_editor() -> bool:
	var character_id := await WaystoneEditorGuest.log_in(portal)
	if character_id:
		play(character_id)
	return not character_id.is_empty()


## Like [method play], with a play reply that was obtained some other way.
func join(play_reply: Dictionary) -> void:
	var attempt := _begin_join()
	var port: Variant = play_reply.get("port")
	var texts := [
		play_reply.get("token"), play_reply.get("host"),
		play_reply.get("certificate", ""), play_reply.get("server_name", ""),
	]
	if (port is float or port is int) and texts.all(func(text: Variant) -> bool: return text is String):
		_connect_to(play_reply, "", attempt)
	else:
		_on_ended("bad_request", 'A play reply is JSON with a "token", a "host" and a "port".')


## Leaves the world, or gives up joining it. [signal disconnected] comes at once,
## with the reason "left".
func leave() -> void:
	if _connection:
		_session.send_leave()
		_connection.end("left", "You have left the world.")
	elif _pending_join:
		_on_ended("left", "You have left the world.")


## Speaks on "local", "zone", "world" or "whisper". A whisper's text starts with
## the listener's name.
func say(channel: String, text: String) -> void:
	_chat.send_say(channel, text)


## Takes an action that a plugin handles, in order with the player's steps. The
## server judges it by what is on the screen in this frame. [param target] is an
## entity's id, and [param data] up to 32 bytes of the game's own. If the handler
## pushes the player, [param effect] may predict that: see docs/movement.md.
##
## Returns an id for [signal action_refused], or 0 if it was not sent: outside the
## world, or with four actions still on their way.
func act(action: String, aim := Vector3.ZERO, target := 0, data := PackedByteArray(), effect := Callable()) -> int:
	var mistake := WaystoneAction.check(action, aim, data)
	if mistake:
		push_error(mistake)
		return 0
	var sent := WaystoneAction.new(action, aim, target, data)
	sent.effect = effect
	return _entities.act(sent)


## Returns the RPC group with this generated script, and adds it the first time.
## Add groups before joining: the server calls only those named in the join.
func group(script: GDScript) -> WaystoneGroup:
	if not _groups.has(script):
		var node: WaystoneGroup = script.new()
		node._called.connect(_on_called.bind(node))
		node._received.connect(_on_received.bind(node))
		add_child(node)
		_groups[script] = node
	return _groups[script]


## Where a place of the content is in the character's zone, in metres, on the
## floor. [param place] is a marker's name, [x, z] or [x, y, z]. Returns
## [constant Vector3.INF] for an unknown marker, or outside the world.
func position_of(place: Variant) -> Vector3:
	if level:
		return WaystonePlaces.in_level(place, level)
	return WaystonePlaces.on_island(place, terrain) if terrain else Vector3.INF


## [method position_of] in pixels, for a 2D game.
func position_2d_of(place: Variant) -> Vector2:
	var at := position_of(place)
	return Vector2(at.x, at.z) * player.pixels_per_metre


func _begin_join() -> RefCounted:
	leave()
	_pending_join = RefCounted.new()
	return _pending_join


func _can_continue(attempt: RefCounted, reply: WaystonePortal.WaystoneReply) -> bool:
	if attempt == _pending_join and not reply.ok:
		_on_ended(reply.code if reply.code else "refused", reply.message)
	return attempt == _pending_join


func _connect_to(play_reply: Dictionary, character_id: String, attempt: RefCounted) -> void:
	if fetch_content:
		var reply := await portal.content()
		if not _can_continue(attempt, reply):
			return
		content = reply.data
	_next_content = content
	_pending_join = null
	_connection = WaystoneConnection.new(_create_link, portal, play_reply, character_id)
	_connection.resume_seconds = resume_seconds
	if fetch_content:
		_connection.refetch_content = _refetch_content
	_connection.admitted.connect(_on_admitted)
	_connection.queued.connect(queued.emit)
	_connection.interrupted.connect(interrupted.emit)
	_connection.resumed.connect(resumed.emit)
	_connection.ended.connect(_on_ended)


func _refetch_content() -> bool:
	var connection := _connection
	var reply := await portal.content()
	if connection != _connection or not reply.ok or reply.data.get("hash") == _next_content.get("hash"):
		return false
	_next_content = reply.data
	return true


func _create_link(target: Dictionary) -> WaystoneLink:
	var contract := {}
	for node: WaystoneGroup in _groups.values():
		contract[String(node.name)] = node.contract_hash()
	contract.merge(WaystoneComponents.hashes())
	var join_message := {"content": _next_content.get("hash", ""), "contract": contract}
	return WaystoneLink.new(get_parent().get_path(), target, transport, portal.url, join_message)


func _on_called(method: StringName, args: Array, node: WaystoneGroup) -> void:
	if _connection:
		_connection.send(node, method, args)


func _on_received(rpc_signal: Signal, args: Array, node: WaystoneGroup) -> void:
	var emit := rpc_signal.emit.bindv(args)
	if _level_loader.is_downloading() and node != _session and node != _world:
		_held_calls.append(emit)
	else:
		emit.call()


func _on_admitted(component_kinds: Dictionary) -> void:
	content = _next_content
	_on_level_loaded = Callable() # the new node says again where the character is
	_entities.reconnect(WaystoneComponents.new(component_kinds))
	player._reconnect()


func _on_entered(zone_id: String, _entity: int, character_name: String, epoch: int) -> void:
	if not _connection:
		return
	var zones: Dictionary = content.get("zones", {})
	if not zones.has(zone_id):
		_connection.end("outdated", "Your game needs an update: it lacks the zone %s." % zone_id)
		return
	var definition: Dictionary = zones[zone_id]
	var enter := _enter.bind(zone_id, character_name, epoch)
	if zone_id == zone and _zone_content_hash == content.get("hash", ""):
		enter.call(level as RefCounted if level else terrain)
	elif not definition.get("level_hash"):
		enter.call(WaystoneTerrain.new(definition["terrain"]))
	else:
		var found := _level_loader.find(content_folder.path_join(definition["level"]), definition["level_hash"])
		if found:
			enter.call(found)
		else:
			_on_level_loaded = enter
			player._wait()
			_entities.begin(epoch) # its empty inputs tell the server that the client is there
			_level_loader.download(definition["level_hash"])
			zone_loading.emit(zone_id)


func _on_level_downloaded(downloaded: WaystoneLevel) -> void:
	if downloaded.error:
		_session.send_leave()
		_connection.end("no_level", "The level cannot be loaded. " + downloaded.error)
	elif _on_level_loaded.is_valid():
		_on_level_loaded.call(downloaded)


# [param ground] is the zone's level or its terrain.
func _enter(ground: RefCounted, zone_id: String, character_name: String, epoch: int) -> void:
	var connection := _connection
	var is_first := zone.is_empty()
	var rules := WaystoneMovementRules.new(content.get("movement", []), player.moves_folder)
	for move: String in rules.missing:
		push_error("The move %s cannot be predicted: %s/%s.gd needs a static function step." % [move, player.moves_folder, move])
	var is_same_zone := zone_id == zone
	player._enter(ground, rules, not is_same_zone)
	level = ground as WaystoneLevel
	terrain = ground as WaystoneTerrain
	zone = zone_id
	character = character_name
	_zone_content_hash = content.get("hash", "")
	_level_loader.cancel()
	_entities.begin(epoch, is_same_zone)
	_doors.enter(level)
	zone_entered.emit(zone_id)
	if is_first and _connection == connection:
		joined.emit()
	while _held_calls:
		_held_calls.pop_front().call()


func _on_snapshot(data: PackedByteArray) -> void:
	if _connection:
		_connection.note_snapshot()
		if not _level_loader.is_downloading():
			_entities.apply(data)


func _on_ticket(ticket: String) -> void:
	if _connection:
		_connection.keep_ticket(ticket)


func _on_moved(host: String, port: int, token: String, certificate: String, server_name: String) -> void:
	if _connection:
		_entities.expect_hand_over()
		_connection.hand_over({
			"token": token, "host": host, "port": port, "certificate": certificate, "server_name": server_name,
		})


func _on_closing(reason: String, message: String) -> void:
	if _connection:
		_connection.note_closing(reason, message)


func _on_ended(reason: String, message: String) -> void:
	_connection = null
	_pending_join = null
	player._leave()
	_entities.clear()
	zone = ""
	character = ""
	level = null
	terrain = null
	_level_loader.cancel()
	_held_calls.clear()
	_doors.enter(null)
	disconnected.emit(reason, message)
