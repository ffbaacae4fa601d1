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
## The character is in a zone, and [member terrain] is that zone's. This also
## comes after a hand-over or a resume, when the zone may be the same as before.
signal zone_entered(zone: String)
## The server is out of reach for now, and the client is trying to get back.
signal interrupted(reason: String, message: String)
## The interruption is over.
signal resumed
## The join was refused or the session is over, for good. [param reason] is for
## code, such as "banned" or "outdated", and [param message] is for the player.
signal disconnected(reason: String, message: String)
## A line of chat. It is a player's text: show it literally, never as BBCode.
signal said(channel: String, speaker: String, text: String)
## An entity has come into sight. The player's own does too.
signal entity_entered(entity: Entity)
## One of an entity's components has been set or removed.
signal entity_changed(entity: Entity, kind: int)
## An entity is out of sight. Its node is freed at the end of the frame.
signal entity_left(entity: Entity)

const Entity := preload("entity.gd")
const Group := preload("group.gd")
const Player := preload("player.gd")
const Portal := preload("portal.gd")
const Terrain := preload("terrain.gd")
const Transport := _Link.Transport

const _Connection := preload("connection.gd")
const _Link := preload("link.gd")
const _Sight := preload("sight.gd")
const _Chat := preload("rpc/chat.gd")
const _Session := preload("rpc/session.gd")
const _World := preload("rpc/world.gd")
const _Constants := preload("rpc/movement.gd")

# A longer frame was a stall, such as loading a scene. The time that the client
# was not listening must not count as the server's silence.
const _LONGEST_FRAME := 0.25

var portal := Portal.new()
var player := Player.new()
## How to reach the game port. It takes effect at the next connection.
var transport := Transport.WEBSOCKET_TLS if OS.has_feature("web") else Transport.DTLS
## How many seconds to keep trying after an interruption. Set it before joining.
var resume_seconds := 120.0
## The zones, items and so on that the portal gives to clients.
var content := {}
## Whether each join begins by fetching [member content]. Turn it off in a game
## that ships its own copy.
var fetch_content := true

## The character's name, or "" outside the world.
var character := ""
## The id of the character's zone, or "" outside the world.
var zone := ""
## The ground of that zone, or null.
var terrain: Terrain
## Each [Entity] in sight by its id.
var entities: Dictionary:
	get:
		return _sight.entities
## The player's own entity, or null.
var own: Entity:
	get:
		return _sight.own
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
		return _sight.loss

var _sight := _Sight.new(player)
var _groups := {} # by script
var _chat: _Chat = group(_Chat)
var _session: _Session = group(_Session)
var _world: _World = group(_World)
var _connection: _Connection
# Stands for the join that is waiting for the portal, so that leave() can cancel it.
var _preparing: RefCounted
var _last_frame := 0


func _init() -> void:
	# The connection outlives a pause, and positions are ready before the game's
	# own _process.
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -100
	add_child(portal)
	add_child(_sight)
	_sight.entity_entered.connect(entity_entered.emit)
	_sight.entity_changed.connect(entity_changed.emit)
	_sight.entity_left.connect(entity_left.emit)
	_chat.on_said.connect(said.emit)
	_session.on_entered.connect(_on_entered)
	_session.on_ticket.connect(_on_ticket)
	_session.on_moved.connect(_on_moved)
	_session.on_closing.connect(_on_closing)
	_world.on_snapshot.connect(_on_snapshot)


func _process(_delta: float) -> void:
	# The server keeps real time, whatever Engine.time_scale is.
	var now := Time.get_ticks_usec()
	var delta := minf((now - _last_frame) / 1e6, _LONGEST_FRAME)
	_last_frame = now
	var connection := _connection # kept alive, should it end during its own poll
	if connection:
		connection.poll(delta)
	var input := _sight.advance(delta)
	if input:
		_world.send_input(input)


func _exit_tree() -> void:
	if _connection:
		_connection.ended.disconnect(_on_ended) # the game's nodes are gone already
		_connection.end("left", "")


## Enters the world as one of the logged-in account's characters. Either
## [signal joined] or [signal disconnected] follows.
func play(character_id: String) -> void:
	var attempt := _prepare()
	var reply := await portal.play(character_id)
	if _may_go_on(attempt, reply):
		_connect_to(reply.data, character_id, attempt)


## Like [method play], with a play reply that was obtained some other way.
func join(play_reply: Dictionary) -> void:
	var attempt := _prepare()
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
	elif _preparing:
		_on_ended("left", "You have left the world.")


## Speaks on "local", "zone", "world" or "whisper". A whisper's text starts with
## the listener's name.
func say(channel: String, text: String) -> void:
	_chat.send_say(channel, text)


## Returns the RPC group with this generated script, and adds it the first time.
## Add groups before joining: the server calls only those named in the join.
func group(script: GDScript) -> Group:
	if not _groups.has(script):
		var node: Group = script.new()
		node._called.connect(_on_called.bind(node))
		add_child(node)
		_groups[script] = node
	return _groups[script]


func _prepare() -> RefCounted:
	leave()
	_preparing = RefCounted.new()
	return _preparing


func _may_go_on(attempt: RefCounted, reply: Portal.Reply) -> bool:
	if attempt == _preparing and not reply.ok:
		_on_ended(reply.code if reply.code else "refused", reply.message)
	return attempt == _preparing


func _connect_to(play_reply: Dictionary, character_id: String, attempt: RefCounted) -> void:
	if fetch_content:
		var reply := await portal.content()
		if not _may_go_on(attempt, reply):
			return
		content = reply.data
	_preparing = null
	_connection = _Connection.new(_dial, portal, play_reply, character_id)
	_connection.resume_patience = resume_seconds
	_connection.admitted.connect(_on_admitted)
	_connection.queued.connect(queued.emit)
	_connection.interrupted.connect(interrupted.emit)
	_connection.resumed.connect(resumed.emit)
	_connection.ended.connect(_on_ended)


func _dial(target: Dictionary) -> _Link:
	var contract := {"movement": _Constants.HASH}
	for node: Group in _groups.values():
		contract[String(node.name)] = node.contract_hash()
	var hello := {"content": content.get("hash", ""), "contract": contract}
	return _Link.new(get_parent().get_path(), target, transport, hello)


func _on_called(method: StringName, args: Array, node: Group) -> void:
	if _connection:
		_connection.send(node, method, args)


func _on_admitted() -> void:
	_sight.pause()
	player._reconnect()


func _on_entered(zone_id: String, _entity: int, character_name: String, epoch: int) -> void:
	if not _connection:
		return
	var zones: Dictionary = content.get("zones", {})
	if not zones.has(zone_id):
		_connection.end("outdated", "Your game needs an update: it lacks the zone %s." % zone_id)
		return
	var is_first := zone.is_empty()
	if zone_id != zone:
		terrain = Terrain.new(zones[zone_id]["terrain"])
	zone = zone_id
	character = character_name
	player._enter(terrain)
	_sight.begin(epoch)
	zone_entered.emit(zone_id)
	if is_first and _connection:
		joined.emit()


func _on_snapshot(data: PackedByteArray) -> void:
	if _connection:
		_connection.hear()
		_sight.apply(data)


func _on_ticket(ticket: String) -> void:
	if _connection:
		_connection.keep_ticket(ticket)


func _on_moved(host: String, port: int, token: String, certificate: String, server_name: String) -> void:
	if _connection:
		_connection.hand_over({
			"token": token, "host": host, "port": port, "certificate": certificate, "server_name": server_name,
		})


func _on_closing(reason: String, message: String) -> void:
	if _connection:
		_connection.note_closing(reason, message)


func _on_ended(reason: String, message: String) -> void:
	_connection = null
	_preparing = null
	_sight.clear()
	zone = ""
	character = ""
	terrain = null
	disconnected.emit(reason, message)
