package clienttest

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/cli/contract"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// The files of testdata/entities are a content folder, and a game with no networking
// code of its own.
const entitiesData = "testdata/entities"

func (r *realm) guide(language string) string {
	r.Helper()
	page := r.read(filepath.Join(apptest.Root(), "docs", "entities.md"))
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)[1]
}

// entitiesGame returns a project with the addon and the game of testdata.
func (r *realm) entitiesGame() string {
	r.Helper()
	game := filepath.Join(r.TempDir(), "godot")
	r.check(os.CopyFS(game, os.DirFS(filepath.Join(entitiesData, "game"))))
	copyFolders(r.T, game)
	r.check(os.CopyFS(filepath.Join(game, "game/rpc"), os.DirFS(filepath.Join(godottest.Project(), "game/rpc"))))
	r.write(filepath.Join(game, "tests/puppet.gd"), r.read(filepath.Join(godottest.Project(), "tests/puppet.gd")))
	r.write(filepath.Join(game, "project.godot"), emptyProject+"[autoload]\nWaystone=\"*res://addons/waystone/waystone.gd\"\n"+
		"[waystone]\ncomponent_folder=\"res://game/rpc\"\n")
	return game
}

// playEntities has Alice join with the game of testdata.
func (r *realm) playEntities() client {
	r.Helper()
	c := client{godottest.StartWith(r, godottest.Command(r, r.entitiesGame())), r}
	pass, err := json.Marshal(r.hero("Alice").pass())
	r.check(err)
	c.Do(`[Waystone.portal.set("url", %q), Waystone.join(str_to_var(%q))]`, r.server.Portal, pass)
	c.stand()
	return c
}

func (c client) run(command string) { c.Do(`Waystone.say("local", %q)`, "/"+command) }

func entitiesContent(t *testing.T) string {
	r, dir := &realm{T: t}, t.TempDir()
	r.check(os.CopyFS(dir, os.DirFS(filepath.Join(entitiesData, "content"))))
	r.write(filepath.Join(dir, "scripts/guide.lua"), r.guide("lua"))
	return "WAYSTONE_CONTENT_DIR=" + dir
}

func TestGodotSpawnsScenesAndBindsComponents(t *testing.T) {
	c := serve(t, entitiesContent(t)).playEntities()
	c.Until(`app.scene("Dummy") != null`)
	c.Until(`app.scene("Dummy").position == nearest("Dummy").position`)
	c.Until(`app.scene("Dummy").at_ready == 0.5 and app.scene("Dummy").get_node("Level").text == "3"`)
	c.Until(`app.scene("Dummy").heard == [] and app.get_node("Hud").value == 1.0`)

	c.run("wound")
	c.Until(`app.scene("Dummy").get_node("Bar").value == 0.25`)
	c.Until(`app.scene("Dummy").heard == ["swung 1", "flinched"]`)
	c.Until(`nearest("Dummy").get_component("Vitals").swings == 1 and nearest("Dummy").get_component("Loot") == null`)
	c.run("strip")
	c.Until(`app.scene("Dummy").get_node("Bar").value == 0.75 and not app.scene("Dummy").get_node("Bar").visible`)

	// Another label calls for another rule, whose scene is 2D.
	c.run("flatten")
	c.Until(`app.scene("Dummy").is_class("Node2D")`)
	c.Until(`app.scene("Dummy").position == nearest("Dummy").position_2d`)
	c.Until(`app.get_node("World").get_child_count() == 1 and app.log == ["spawned", "despawned", "spawned"]`)
	c.Do("Waystone.leave()")
	c.Until(`app.get_node("World").get_child_count() == 0`)
}

func TestGodotDrawsAttachmentsAndProjectiles(t *testing.T) {
	c := serve(t, entitiesContent(t)).playEntities()
	c.run("torch")
	c.Until(`nearest("Torch") != null`)
	c.Until(`nearest("Torch").attached_to == Waystone.own`)
	c.Do(`[app.watch("Torch"), Waystone.player.set("direction", Vector2(1, 0))]`)
	c.Until("app.has_gone_right(2)")
	c.Do(`Waystone.player.set("direction", Vector2())`)
	// The player is drawn ahead of the server, and the torch's own poses behind it.
	if drift := godottest.Eval[float64](c.Puppet, "app.drift_from_own(Vector3(0.4, 1.2, 0))"); drift > 0.001 {
		t.Errorf("the torch was up to %.3f m from the hand", drift)
	}

	start := c.stand()
	c.Do(`app.watch("")`)
	c.run("torch")
	c.Until("app.landings.size() == 1")
	// From 1.2 m, at 5 m/s up and 8 m/s along, it is in the air for 1.2 s.
	landed := godottest.Eval[place](c.Puppet, "numbers_of(app.landings[0])")
	if want := (place{start[0] + 0.4, start[1], start[2] - 9.6}); landed.distance(want) > 0.05 || math.Abs(landed[1]-want[1]) > 0.05 {
		t.Errorf("the torch was drawn to land at %v, want %v", landed, want)
	}
	c.Until(`nearest("Torch") == null`)

	c.run("ride")
	c.Until(`Waystone.own.attached_to != null`)
	c.Do(`[app.watch("Dummy"), Waystone.player.set("direction", Vector2(0, 1))]`)
	c.Until("app.has_gone_right(2)")
	if drift := godottest.Eval[float64](c.Puppet, "app.drift_from_own(Vector3(0, -1, 0))"); drift > 0.001 {
		t.Errorf("the rider was up to %.3f m from the saddle", drift)
	}
	c.Do(`Waystone.player.set("direction", Vector2())`)
	c.run("ride")
	c.Until(`Waystone.own.attached_to == null`)
	if at := c.stand(); math.Abs(at[1]-start[1]) > 0.01 {
		t.Errorf("after dismounting the player is at %v, and the ground at %v", at, start[1])
	}
}

func TestGodotKeepsScenesThroughAHandOverAndAResume(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	site := apptest.NewSite(t, entitiesContent(t))
	r := &realm{t, site, site.Start("web")}
	node := func(name string) *apptest.Process {
		p := site.With("WAYSTONE_NODE_NAME=" + name).Start("game")
		apptest.Eventually(t, name+" is ready", p.Ready)
		return p
	}
	first := node("first")
	c := r.playEntities()
	c.expectDTLSFailures()
	r.bot("Bob")
	c.run("torch") // which the next node will not have
	c.run("wound")
	c.Until(`app.get_node("World").get_child_count() == 3`)
	c.Until(`app.scene("Dummy").get_node("Bar").value == 0.25`)
	const identities = `str([app.scene("Dummy").get_instance_id(), app.scene("Bob").get_instance_id()])`
	scenes, id := godottest.Eval[string](c.Puppet, identities), godottest.Eval[int](c.Puppet, `nearest("Dummy").id`)

	node("second")
	first.Stop()
	for entered := 2; entered <= 3; entered++ {
		c.await("zone_entered field", entered)
		c.Until(`app.scene("Dummy") != null and app.scene("Bob") != null and app.get_node("World").get_child_count() == 2`)
		c.Until(`nearest("Dummy").id != %d and app.scene("Dummy").get_node("Bar").value == 0.5`, id)
		if got := godottest.Eval[string](c.Puppet, identities); got != scenes {
			t.Errorf("on entering %d times the scenes are %s, and were %s", entered, got, scenes)
		}
		if entered == 2 {
			c.never("interrupted restarting")
			c.Do(`Waystone._connection._link.close("lost", "")`)
		}
	}
	c.run("wound")
	c.Until(`app.scene("Dummy").get_node("Bar").value == 0.25 and app.scene("Dummy").entered_tree == 1`)
}

// The guide's component, in the real editor.
func TestGodotEditorListsComponentsAndWarns(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	r := &realm{T: t}
	game := r.entitiesGame()
	file := filepath.Join(filepath.Dir(game), "server", "rpc_contract.json")
	r.write(file, r.guide("json"))
	_, err := contract.Generate(file)
	r.check(err)
	r.write(filepath.Join(game, "project.godot"), r.read(filepath.Join(game, "project.godot"))+
		"[editor_plugins]\nenabled=PackedStringArray(\"res://addons/inspect/plugin.cfg\")\n")

	printed := godottest.Edit(t, game)
	for _, want := range []string{
		`crystal: \[\]`,
		`main: \[\]`,
		`source: .*Crystal,Crystal.health,Crystal.colour,.*Vitals.swings.*entity.title`,
		`member: .*\bvalue\b`,
		`script's member: at_ready,.*\bswung\b.*\bflinch\b`,
		`kind: own player,player,projectile,anything,.*Crystal`,
		`field: health,colour\n`,
		`Binding 0: Crystal has no field "helth"`,
		`Binding 1: There is no component "Cristal"`,
		`Binding 2: There is no node "../Gone"`,
		`Binding 3: Crystal has no property, signal or method "nothing"`,
		`Binding 4: Crystal.health is of the type int, and position of the type Vector3`,
		`Spawn Path must lead`,
		`Rule 0: Crystal has no field "size"`,
		`Rule 1: The root of the scene must be`,
		`Rule 2 is never used, since rule 1`,
	} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("the editor did not print %s", want)
		}
	}
	if t.Failed() {
		t.Log(printed)
	}

	// The editor has listed the class, so the game finds it with no code of its own.
	shown := godottest.Finish(t, godottest.Command(t, game, "--headless", "--script", "res://show_crystal.gd"))
	if want := "true 75.0 da70d6 75"; !strings.Contains(shown, want) {
		t.Errorf("the game printed %q, want %q", shown, want)
	}
}
