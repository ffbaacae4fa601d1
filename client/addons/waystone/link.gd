extends RefCounted
## One connection to one node, from looking up its name to closing.
##
## Each link has a [SceneMultiplayer] of its own. That lets two overlap during a
## hand-over, and leaves the scene tree's multiplayer to the game.

## The server has accepted the join. Its first RPCs may follow in the same poll.
signal admitted

enum WaystoneTransport {
	DTLS, ## ENet, encrypted, to the certificate in the play reply.
	ENET, ## ENet, unencrypted.
	WEBSOCKET_TLS, ## wss://, to the certificate in the play reply.
	WEBSOCKET, ## ws://, unencrypted.
	PORTAL, ## A WebSocket that the portal relays, for web exports. It is encrypted if the portal is.
}

const _SERVER := 1
# Not a type, since a web template that is built to be small may leave ENet out.
const _ENET_PEER := &"ENetMultiplayerPeer"
# Long enough for a DTLS handshake that loses two datagrams.
const _CONNECT_SECONDS := 6.0
# The server answers within 2 s; the rest is for a slow path.
const _ANSWER_SECONDS := 5.0
# The largest RPC is 64 KB, and a slow frame lets several pile up.
const _WEBSOCKET_BUFFER := 1 << 20

## Where this link leads, as in a play reply.
var target: Dictionary
## Why the link ended: "reason", "message", and whatever else the server said.
## It is empty until then.
var close_info := {}
## Whether the server may have spent the token.
var token_offered := false
## The node's number for each component that both sides have, once it has accepted.
var component_kinds := {}

var _api := SceneMultiplayer.new()
var _join_message: Dictionary
var _transport: WaystoneTransport
var _portal_url: String
var _lookup := IP.RESOLVER_INVALID_ID
var _connecting_seconds := 0.0
var _open := false
var _polling := false


## [param root] is the parent of the Waystone node. [param join_message] lacks
## only the token.
func _init(root: NodePath, to: Dictionary, transport: WaystoneTransport, portal_url: String, join_message: Dictionary) -> void:
	target = to
	_portal_url = portal_url
	_transport = transport
	_join_message = join_message.merged({"token": to["token"]})
	_api.root_path = root
	_api.auth_timeout = _ANSWER_SECONDS
	_api.auth_callback = _on_answer
	_api.peer_authenticating.connect(_on_authenticating)
	_api.connected_to_server.connect(_on_connected)
	_api.multiplayer_peer = null
	_connect()


## Receives what has arrived, which runs the RPCs in it.
func poll(delta: float) -> void:
	if close_info:
		return
	if _is_looking_up():
		_poll_lookup()
	if _is_up():
		_polling = true
		_api.poll()
		_polling = false
	if not _open and not token_offered:
		_connecting_seconds += delta
	if close_info:
		_close_peer()
	elif _open and not _is_up():
		close("lost", "The connection to the server was lost.")
	elif not (_is_up() or _is_looking_up()) or _connecting_seconds > _CONNECT_SECONDS:
		close("unreachable", "The game server at %s:%d does not answer, or is not the one expected." % [
			target["host"], target["port"]])


func send(group: Node, method: StringName, args: Array) -> void:
	if _open and not close_info and _is_up():
		_api.rpc(_SERVER, group, method, args)


## ENet's smoothed round trip in seconds, or 0 where there is no such figure.
func round_trip() -> float:
	if not _open or not _is_up() or not _api.multiplayer_peer.is_class(_ENET_PEER):
		return 0.0
	var server: Variant = _api.multiplayer_peer.call(&"get_peer", _SERVER)
	return server.get_statistic(server.PEER_ROUND_TRIP_TIME) / 1000.0


## Ends the link. The first reason given is the one that stays.
func close(reason: String, message: String) -> void:
	if not close_info:
		close_info = {"reason": reason, "message": message}
	# The peer owns the packet that is being handled, so poll() closes it instead.
	if not _polling:
		_close_peer()


func _close_peer() -> void:
	_end_lookup()
	if _is_up():
		_api.multiplayer_peer.close()
	_api.multiplayer_peer = null


func _is_up() -> bool:
	var peer := _api.multiplayer_peer
	return peer != null and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED


func _connect() -> void:
	var host: String = target["host"]
	# Godot keeps a name's address for the life of the process, and after a failover
	# the name leads elsewhere.
	IP.clear_cache(host)
	if _transport == WaystoneTransport.PORTAL:
		var path := "/api/v1/socket?host=%s&port=%d" % [host.uri_encode(), target["port"]]
		_api.multiplayer_peer = _create_websocket("ws" + _portal_url.trim_prefix("http") + path, null)
	elif _transport in [WaystoneTransport.WEBSOCKET, WaystoneTransport.WEBSOCKET_TLS]:
		_api.multiplayer_peer = _create_direct_websocket(host)
	elif host.is_valid_ip_address():
		_api.multiplayer_peer = _create_enet(host)
	else:
		# ENet would look the name up itself, and freeze the game until DNS answers.
		_lookup = IP.resolve_hostname_queue_item(host)


func _poll_lookup() -> void:
	var status := IP.get_resolve_item_status(_lookup)
	if status == IP.RESOLVER_STATUS_DONE:
		_api.multiplayer_peer = _create_enet(IP.get_resolve_item_address(_lookup))
	if status != IP.RESOLVER_STATUS_WAITING:
		_end_lookup()


func _end_lookup() -> void:
	if _is_looking_up():
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID


func _is_looking_up() -> bool:
	return _lookup != IP.RESOLVER_INVALID_ID


func _create_direct_websocket(host: String) -> MultiplayerPeer:
	var secure := _transport == WaystoneTransport.WEBSOCKET_TLS
	var url := "%s://%s:%d" % ["wss" if secure else "ws", "[%s]" % host if ":" in host else host, target["port"]]
	# A browser decides for itself which certificates to trust.
	return _create_websocket(url, _tls_options() if secure and not OS.has_feature("web") else null)


func _create_websocket(url: String, options: TLSOptions) -> MultiplayerPeer:
	var socket := WebSocketMultiplayerPeer.new()
	socket.inbound_buffer_size = _WEBSOCKET_BUFFER
	socket.handshake_timeout = _CONNECT_SECONDS
	return socket if socket.create_client(url, options) == OK else null


func _create_enet(address: String) -> MultiplayerPeer:
	var enet: Variant = ClassDB.instantiate(_ENET_PEER)
	if not enet or enet.create_client(address, target["port"]) != OK:
		return null
	if _transport == WaystoneTransport.DTLS and enet.host.dtls_client_setup(_server_name(), _tls_options()) != OK:
		return null
	return enet


# Trusts only the play reply's certificate or, if it has none, the system's roots.
func _tls_options() -> TLSOptions:
	var pem: String = target.get("certificate", "")
	if pem.is_empty():
		return TLSOptions.client()
	var certificate := X509Certificate.new()
	certificate.load_from_string(pem) # if this fails, nothing is trusted
	return TLSOptions.client(certificate, _server_name())


func _server_name() -> String:
	var server_name: String = target.get("server_name", "")
	return server_name if server_name else target["host"]


func _on_authenticating(peer: int) -> void:
	token_offered = true
	_api.send_auth(peer, JSON.stringify(_join_message).to_utf8_buffer())


func _on_answer(peer: int, data: PackedByteArray) -> void:
	var json := JSON.new()
	if json.parse(data.get_string_from_utf8()) != OK or json.data is not Dictionary:
		close("bad_reply", "That is not this game's server.")
	elif json.data.get("ok", false):
		component_kinds = json.data.get("components", {})
		_api.complete_auth(peer)
	else:
		token_offered = false
		close_info = json.data.merged({"reason": "refused", "message": "The server refused the join."})


func _on_connected() -> void:
	if not close_info:
		_open = true
		admitted.emit()
