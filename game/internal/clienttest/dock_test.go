package clienttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotWindowsEnterAsGuestsAndFollowANewLevel(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	r := &realm{T: t, site: apptest.NewDevSite(t)}
	bake := func(sample string) {
		r.write(filepath.Join(r.site.Dir, "content/town.level"), r.read(filepath.Join(apptest.Root(), "content/levels", sample)))
	}
	bake("crypt.level")
	r.write(filepath.Join(r.site.Dir, "content/zones.toml"), "[zones.town]\nname = \"Town\"\nlevel = \"town.level\"\n")
	r.server = r.site.Start("dev")

	// As the editor runs them: on one computer, and told of the dock's server.
	env := godottest.Command(t, godottest.Project()).Env
	env = append(env, "GODOT_WAYSTONE_PORTAL="+r.server.Portal)
	var windows [2]client
	for i := range windows {
		cmd := godottest.Command(t, godottest.Project())
		cmd.Env = env
		windows[i] = client{godottest.StartWith(t, cmd), r}
		windows[i].expectDTLSFailures()
	}
	for _, c := range windows {
		c.Until("Waystone.entities.size() == 2")
	}
	old := godottest.Eval[string](windows[0].Puppet, "Waystone.level.checksum")

	bake("village.level")
	for _, c := range windows {
		c.Until("Waystone.level.checksum != %q and Waystone.entities.size() == 2", old)
		c.walk("W", 0.5)
		c.never("disconnected")
	}
	r.server.Stop()
}

func TestGodotDockRunsTheServerOfANewGame(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	r := &realm{T: t, site: apptest.NewDevSite(t)}
	r.site.MustRun("", "new", "--2d", "my game")
	game := filepath.Join(r.site.Dir, "my game")
	project := filepath.Join(game, "client")
	r.write(filepath.Join(project, "user.gd"), r.read("testdata/dock/user.gd"))
	r.write(filepath.Join(project, "user.cfg"), "[plugin]\nname=\"User\"\nscript=\"user.gd\"\n")
	// The stock binary saves building the game's own.
	r.write(filepath.Join(project, "project.godot"), strings.NewReplacer(
		`server/program="."`, `server/program="`+filepath.ToSlash(r.site.Binary)+`"`,
		`plugin.cfg"`, `plugin.cfg", "res://user.cfg"`,
	).Replace(r.read(filepath.Join(project, "project.godot"))))

	cmd := godottest.Command(t, project, "--headless", "--editor")
	cmd.Env = append(cmd.Env, r.site.Env...)
	editor := apptest.Launch(t, cmd)
	for deadline := time.Now().Add(5 * apptest.Patience); !strings.Contains(editor.Log(), "Remove 3"); time.Sleep(100 * time.Millisecond) {
		if errors := godottest.Errors(editor.Log()); len(errors) > 0 || editor.Exited() || time.Now().After(deadline) {
			t.Fatalf("the editor did not get as far as the bots: %q", errors)
		}
	}
	pool := dbtest.Connect(t, r.site.DatabaseURL)
	count := func(rows string) (n int) {
		r.check(pool.QueryRow(t.Context(), "SELECT count(*) FROM "+rows).Scan(&n))
		return n
	}
	apptest.Eventually(t, "the bots are playing", func() bool { return count("characters WHERE node_id IS NOT NULL") == 3 })
	r.check(os.WriteFile(filepath.Join(game, "quit"), nil, 0o644))
	result := editor.Wait()

	for _, want := range []string{"mistakes: false", "guests: http://127.0.0.1:", "/setup?token=", "guests when stopped: <>"} {
		if !strings.Contains(result.Stdout, want) {
			t.Errorf("the editor did not print %q", want)
		}
	}
	if errors := godottest.Errors(result.Stderr); len(errors) > 0 || result.Code != 0 {
		t.Errorf("the editor ended with code %d, and reported %q", result.Code, errors)
	}
	// A server that is killed stays in the table.
	if nodes, accounts := count("nodes"), count("accounts"); nodes+accounts > 0 {
		t.Errorf("the editor has left %d servers and %d bots behind", nodes, accounts)
	}
}
