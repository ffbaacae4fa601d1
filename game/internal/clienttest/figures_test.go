package clienttest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotPosesAndDressesEveryFigure(t *testing.T) {
	t.Parallel()
	all := []string{"walk", "run", "jump", "swim", "idle hit", "idle attack", "idle release", "idle cast", "death", "lies"}
	want := map[string][]string{
		"person.tscn": all,
		// An unknown weapon is a sword, a slot with no bone shows nothing, and a hat hides the top of the hair.
		"dressed":            {"grip sword.glb Mesh ff0000", "head hat.glb Mesh 0000ff", "head ponytail.glb Rest 00ff00"},
		"undressed":          {"head ponytail.glb Rest 00ff00", "head ponytail.glb Top 00ff00"},
		"at the camera":      {"hidden", "drawn"}, // on the same spot, and 1 m away
		"swing moves":        {"arm_r"},
		"another model":      {"swim", "ff0000"},
		"poses in 16 frames": {"16", "4", "2"}, // at 4 m, at 54 m, and behind the camera
	}
	args := []string{"--headless", "--fixed-fps", "20", "--script", "res://tests/figures.gd", "--", "res://example/figure/person.tscn"}
	for _, monster := range []string{"boar.tscn", "wolf.tscn", "golem.tscn", "skeleton_lord.tscn"} {
		args = append(args, "res://game/combat/monsters/"+monster)
		want[monster] = all
	}
	var got map[string][]string
	if err := json.Unmarshal([]byte(godottest.Finish(t, godottest.Command(t, godottest.Project(), args...))), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGodotMakesTheSameModelsEachTime(t *testing.T) {
	t.Parallel()
	r := &realm{T: t}
	var runs [2]map[string]string
	for i := range runs {
		dir := t.TempDir()
		godottest.Run(t, "res://art/make_figures.gd", dir)
		runs[i] = r.projectFiles(dir)
	}
	project := r.projectFiles(godottest.Project())
	for path := range project {
		if filepath.Ext(path) == ".glb" && (runs[0][path] == "" || runs[0][path] != runs[1][path]) {
			t.Errorf("%s is not made, or differs from one run to the next", path)
		}
	}
}

func TestGodotFiguresActOutAFight(t *testing.T) {
	content, _ := filepath.Abs("testdata/figures")
	r := serve(t, "WAYSTONE_CONTENT_DIR="+content)
	alice := r.hero("Alice")
	alice.api.Must("POST", "/characters", apptest.JSON{"name": "Ann", "choices": apptest.JSON{"hair": "green", "hair_style": "bun"}}, &alice)
	r.site.Admin(r.server).Must("PATCH", "/characters/"+alice.ID, apptest.JSON{"grant": apptest.JSON{"axe": 1}}, nil)
	c := r.client()
	c.paste(alice.pass())
	c.stand()
	c.Until(`figure_of("Ann").find_child("hair", true, false).get_child(0).scene_file_path.ends_with("bun.glb")`)
	c.Until(`figure_of("Ann").outfit.colours()["hair"] == Color(0, 1, 0)`)
	c.Press("B")
	c.Until(`choose("Axe\n+5 damage")`)
	c.Click("Put on")
	c.Until(`app.game.camera.hands.get_node("Grip").get_child_count() == 1`)
	c.Until(`figure_of("Ann").find_child("weapon", true, false).get_child(0).scene_file_path.ends_with("axe.glb")`)
	c.Press("B")

	c.Until(`figure_of("Wolf") != null`)
	c.Do(`[watch_figure("Ann"), watch_figure("Wolf")]`)
	see := func(states ...string) {
		t.Helper()
		for _, state := range states {
			apptest.Eventually(t, state, func() bool { return slices.Contains(c.Events(), state) })
		}
	}
	c.Press("Tab")
	c.Press("1")
	see("Ann cast", "Ann release", "Wolf run", "Wolf cast", "Wolf release", "Wolf attack", "Ann hit")
	c.Do(`mouse(true)`)
	see("Ann attack", "Wolf death")
	c.Do(`mouse(false)`)
	c.walk("W", 3)
	see("Ann run")
}

func TestGodotShowsAnotherPlayerSwimming(t *testing.T) {
	r := serve(t, withScript(t, `on("joined", function(e) e.player:teleport{x = 20, z = 20} end)`))
	r.bot("Bob")
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.Until(`figure_of("Bob") != null`)
	c.Until(`figure_of("Bob").animator.gait == "swim"`)
}
