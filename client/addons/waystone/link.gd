extends RefCounted
## One connection to one node, from dialling to its end.
##
## Each link has a [SceneMultiplayer] of its own. That lets two overlap during a
## hand-over, and leaves the scene tree's multiplayer to the game.

## The server has accepted the join. Its first RPCs may follow in the same poll.
signal admitted

enum Transport {
	DTLS, ## ENet, encrypted, to the certificate in the play reply.
	ENET, ## ENet, unencrypted.
	WEBSOCKET_TLS, ## wss://, for web exports.
	WEBSOCKET, ## ws://, unencrypted.
}

const _SERVER := 1
# Long enough for a DTLS handshake that loses two datagrams.
const _DIAL_SECONDS := 6.0
# The server answers within 2 s; the rest is for a slow path.
const _ANSWER_SECONDS := 5.0
# The largest RPC is 64 KB, and a slow frame lets several pile up.
const _WEBSOCKET_BUFFER := 1 << 20

## Where this link leads, as in a play reply.
var target: Dictionary
## Why the link ended: "reason", "message", and whatever else the server said.
## It is empty until then.
var farewell := {}
## Whether the server may have spent the token.
var token_offered := false

var _api := SceneMultiplayer.new()
var _hello: Dictionary
var _dialling := 0.0
var _open := false
var _polling := false


## [param root] is the parent of the Waystone node. [param hello] is the join
## message, less the token.
func _init(root: NodePath, to: Dictionary, transport: Transport, hello: Dictionary) -> void:
	target = to
	_hello = hello.merged({"token": to["token"]})
	_api.root_path = root
	_api.auth_timeout = _ANSWER_SECONDS
	_api.auth_callback = _on_answer
	_api.peer_authenticating.connect(_on_dialled)
	_api.connected_to_server.connect(_on_connected)
	_api.multiplayer_peer = _dial(transport)


## Receives what has arrived, which runs the RPCs in it.
func poll(delta: float) -> void:
	if farewell:
		return
	if _is_up():
		_polling = true
		_api.poll()
		_polling = false
	if not _open and not token_offered:
		_dialling += delta
	if farewell:
		_hang_up()
	elif _open and not _is_up():
		close("lost", "The connection to the server was lost.")
	elif not _is_up() or _dialling > _DIAL_SECONDS:
		close("unreachable", "The game server at %s:%d does not answer, or is not the one expected." % [
			target["host"], target["port"]])


func send(group: Node, method: StringName, args: Array) -> void:
	if _open and not farewell and _is_up():
		_api.rpc(_SERVER, group, method, args)


## ENet's smoothed round trip in seconds, or 0 where there is no such figure.
func round_trip() -> float:
	var enet := _api.multiplayer_peer as ENetMultiplayerPeer
	if not enet or not _open or not _is_up():
		return 0.0
	return enet.get_peer(_SERVER).get_statistic(ENetPacketPeer.PEER_ROUND_TRIP_TIME) / 1000.0


## Ends the link. The first reason given is the one that stays.
func close(reason: String, message: String) -> void:
	if not farewell:
		farewell = {"reason": reason, "message": message}
	# The peer owns the packet that is being handled, so poll() hangs up instead.
	if not _polling:
		_hang_up()


func _hang_up() -> void:
	if _is_up():
		_api.multiplayer_peer.close()
	_api.multiplayer_peer = null


func _is_up() -> bool:
	var peer := _api.multiplayer_peer
	return peer != null and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED


func _dial(transport: Transport) -> MultiplayerPeer:
	var host: String = target["host"]
	var port: int = target["port"]
	if transport in [Transport.WEBSOCKET, Transport.WEBSOCKET_TLS]:
		var secure := transport == Transport.WEBSOCKET_TLS
		var url := "%s://%s:%d" % ["wss" if secure else "ws", "[%s]" % host if ":" in host else host, port]
		var socket := WebSocketMultiplayerPeer.new()
		socket.inbound_buffer_size = _WEBSOCKET_BUFFER
		socket.handshake_timeout = _DIAL_SECONDS
		# A browser decides for itself which certificates to trust.
		var options := _pin() if secure and not OS.has_feature("web") else null
		return socket if socket.create_client(url, options) == OK else null

	var enet := ENetMultiplayerPeer.new()
	if enet.create_client(host, port) != OK:
		return null
	if transport == Transport.DTLS and enet.host.dtls_client_setup(_server_name(), _pin()) != OK:
		return null
	return enet


# Trusts only the play reply's certificate or, if it has none, the system's roots.
func _pin() -> TLSOptions:
	var pem: String = target.get("certificate", "")
	if pem.is_empty():
		return TLSOptions.client()
	var certificate := X509Certificate.new()
	certificate.load_from_string(pem) # if this fails, nothing is trusted
	return TLSOptions.client(certificate, _server_name())


func _server_name() -> String:
	var server_name: String = target.get("server_name", "")
	return server_name if server_name else target["host"]


func _on_dialled(peer: int) -> void:
	token_offered = true
	_api.send_auth(peer, JSON.stringify(_hello).to_utf8_buffer())


func _on_answer(peer: int, data: PackedByteArray) -> void:
	var json := JSON.new()
	if json.parse(data.get_string_from_utf8()) != OK or json.data is not Dictionary:
		close("bad_reply", "That is not a Waystone server.")
	elif json.data.get("ok", false):
		_api.complete_auth(peer)
	else:
		token_offered = false
		farewell = json.data.merged({"reason": "refused", "message": "The server refused the join."})


func _on_connected() -> void:
	if not farewell:
		_open = true
		admitted.emit()
