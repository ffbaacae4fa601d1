package clienttest

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/waystone-mmo/waystone/test/godottest"
)

// bareClient is the least that a client can be: no addon, only the scene tree's
// own multiplayer, a token and the chat group.
const bareClient = `extends SceneTree

class Chat extends Node:
	@rpc("any_peer", "reliable") func say(_channel: String, _text: String) -> void:
		pass
	@rpc("authority", "reliable") func said(channel: String, speaker: String, text: String) -> void:
		if speaker:
			prints(channel, speaker, text)
			get_tree().quit()

func _initialize() -> void:
	var args := OS.get_cmdline_user_args()
	var chat := Chat.new()
	chat.name = "Chat"
	var groups := Node.new()
	groups.name = "Waystone"
	groups.add_child(chat)
	root.add_child(groups)

	var api: SceneMultiplayer = get_multiplayer()
	api.auth_callback = func(id: int, _reply: PackedByteArray) -> void: get_multiplayer().complete_auth(id)
	api.peer_authenticating.connect(func(id: int) -> void: get_multiplayer().send_auth(id, JSON.stringify({"token": args[0]}).to_utf8_buffer()))
	api.connected_to_server.connect(func() -> void: chat.say.rpc_id(1, "world", "Hello"))
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(args[1]))
	api.multiplayer_peer = peer
`

func TestGodotChatsWithoutTheAddon(t *testing.T) {
	r := serve(t)
	project, pass := t.TempDir(), r.hero("Alice").pass()
	r.write(filepath.Join(project, "project.godot"), "config_version=5\n")
	r.write(filepath.Join(project, "bare.gd"), bareClient)
	cmd := godottest.Command(t, project, "--headless", "--script", "res://bare.gd", "--", pass.Token, strconv.Itoa(pass.Port))
	if got, want := godottest.Finish(t, cmd), "world Alice Hello\n"; got != want {
		t.Errorf("it printed %q, want %q", got, want)
	}
}
