package clienttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotCase01ExtraRPCIsToldToUpdate(t *testing.T) {
	// Its name sorts first, so it renumbers every other method.
	const extra = "\n\n@rpc(\"any_peer\")\nfunc a_new_call() -> void:\n\tpass\n"
	for name, c := range map[string]struct {
		group string
		// blind is as in the versions of Godot that cannot list a script's RPCs.
		blind bool
	}{
		"chat":              {group: "chat"},
		"session":           {group: "session"},
		"chat, by checksum": {group: "chat", blind: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := serve(t)
			project := t.TempDir()
			r.check(os.CopyFS(project, os.DirFS(godottest.Project())))
			script := filepath.Join(project, "addons/waystone/rpc", c.group+".gd")
			r.write(script, r.read(script)+extra)
			if base := filepath.Join(project, "addons/waystone/group.gd"); c.blind {
				r.write(base, strings.ReplaceAll(r.read(base), "get_rpc_config", "no_such_method"))
			}

			game := r.adopt(godottest.StartWith(t, godottest.Command(t, project)))
			game.Expect("checksum failed")
			game.paste(r.hero("Alice").pass())
			game.await("disconnected outdated", 1)
			game.Shows("needs an update")
			if !c.blind {
				game.never("joined")
			}
		})
	}
}

func TestGodotCase01OlderContentIsToldToUpdate(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.Do(`[Waystone.set("fetch_content", false), Waystone.set("content", {"hash": "last week's"})]`)
	c.paste(r.hero("Alice").pass())
	c.await("disconnected outdated", 1)
	c.Shows("needs an update")
	c.never("joined")
}
