package report_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

func TestTheStockFightReachesAClip(t *testing.T) {
	t.Parallel()
	w := gametest.New(t, gametest.Config{
		Plugins: []game.Plugin{inventory.Plugin(), combat.Plugin(), abilities.Plugin()}, Database: true,
		Content: fstest.MapFS{"world.toml": {Data: []byte(`
zones.pit = { name = "Pit", spawn = [16, 16], terrain = { size = 32, height = 1, water = 0, trees = 0 }, pvp = true }
levels = { experience = [0], health = [100] }
combat = { spread = 0, recovery = 0 }
monsters.post = { name = "Post", health = 90, speed = 0, reach = 0.5 }
spawns.post = { monster = "post", zone = "pit", at = [19, 16], radius = 0 }
abilities.nova = { name = "Nova", everyone = true, aim = "self", radius = 9, damage = 60 }`)}},
	})
	ann := w.Join(gametest.Character{Name: "Ann"})
	w.Join(gametest.Character{Name: "Bob"})
	for range 2 {
		w.Advance(2 * time.Second)
		if err := ann.Act(gametest.Action{Name: abilities.UseAction, Data: []byte("nova")}); err != nil {
			t.Fatal(err)
		}
	}
	w.Advance(time.Second)
	w.Zone("").Report(game.Report{Name: "Ann", Text: "A massacre."}, nil)
	w.Settle()

	_, pool, _ := w.Web()
	replay, err := moderation.ReadReplay(t.Context(), pool, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	c := replay.Clips[0]
	for _, e := range c.Events {
		got = append(got, fmt.Sprint(c.Actors[e.Actor].Name, " ", e.Kind, " ", e.Text))
		if e.Target != clip.Nobody {
			got[len(got)-1] += " " + c.Actors[e.Target].Name
		}
	}
	for _, a := range c.Actors {
		for _, v := range a.Values {
			for _, r := range v.Readings {
				got = append(got, fmt.Sprint(a.Name, " ", v.Name, " ", r.Value, "/", r.Limit))
			}
		}
	}
	for _, want := range []string{
		"Ann ability Nova", "Ann damage 60 Bob", "Bob death  Ann", "Post death  Ann",
		"Ann health 100/100", "Bob health 40/100", "Bob health 0/100", "Post health 90/90", "Post health 30/90",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}
