extends Node
## A client that sends back whatever the server says, and prints how it ended.
## Its arguments are a transport, a port, a token and a certificate's file.


class Chat:
	extends Node

	@rpc("any_peer", "reliable")
	func say(_value: Variant) -> void:
		pass

	@rpc("authority", "reliable")
	func said(value: Variant) -> void:
		if value is int:
			OS.delay_msec(value as int) # as if loading a scene
		elif value is String and (value as String).begins_with("kicked"):
			print("said: ", value)
			return
		say.rpc_id(1, value)


class World:
	extends Node

	@rpc("any_peer", "unreliable")
	func input(_data: PackedByteArray) -> void:
		pass

	@rpc("authority", "unreliable")
	func snapshot(data: PackedByteArray) -> void:
		input.rpc_id(1, data)


func _ready() -> void:
	var chat := Chat.new()
	chat.name = "Chat"
	add_child(chat)
	var world := World.new()
	world.name = "World"
	add_child(world)

	var args := OS.get_cmdline_user_args()
	var api := multiplayer as SceneMultiplayer
	api.auth_timeout = 60.0
	api.auth_callback = _on_reply
	api.peer_authenticating.connect(api.send_auth.bind(args[2].to_utf8_buffer()))
	api.server_disconnected.connect(get_tree().quit)
	api.connection_failed.connect(get_tree().quit.bind(1))

	var certificate := X509Certificate.new()
	certificate.load(args[3])
	var tls := TLSOptions.client(certificate, "game.test")
	if args[0].begins_with("ws"):
		var socket := WebSocketMultiplayerPeer.new()
		socket.handshake_timeout = 60.0
		socket.create_client("%s://127.0.0.1:%s" % [args[0], args[1]], tls)
		api.multiplayer_peer = socket
	else:
		var peer := ENetMultiplayerPeer.new()
		peer.create_client("127.0.0.1", args[1].to_int())
		if args[0] == "dtls":
			peer.host.dtls_client_setup("game.test", tls)
		api.multiplayer_peer = peer


func _on_reply(id: int, data: PackedByteArray) -> void:
	print("reply: ", data.get_string_from_utf8())
	if data.get_string_from_utf8() == "welcome":
		(multiplayer as SceneMultiplayer).complete_auth(id)
