package combat_test

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestTheHiddenDoNotFight(t *testing.T) {
	for name, hide := range map[string]func(game.Player, game.Entity){
		"a hidden player":  func(p game.Player, _ game.Entity) { p.Hide() },
		"a hidden monster": func(p game.Player, wolf game.Entity) { wolf.HideFrom(p) },
	} {
		w, wolf := lone(t, "wolf")
		ann := w.joinAt("Ann", 2)
		if w.Advance(3 * time.Second); len(ann.Calls(rpc.Combat)) == 0 {
			t.Fatal("the wolf did not attack one who was in sight")
		}
		hide(ann.Player(), wolf)
		w.hits = nil
		swingAt(ann, wolf.Position())
		if w.Advance(5 * time.Second); len(w.hits)+len(ann.Calls(rpc.Combat)) != 0 {
			t.Errorf("%s: there were %d hits", name, len(w.hits))
		}
	}
}

func TestNoMonsterIsSeenAsleep(t *testing.T) {
	for _, sights := range []string{
		"zones.field.sight = 200",
		"monsters.boar.seen_from = 200",
	} {
		w := gametest.New(t, gametest.Config{
			Plugins: []game.Plugin{inventory.Plugin(), combat.Plugin()},
			Content: fstest.MapFS{"world.toml": {Data: []byte(sights + `
				zones.field.name = "Field"
				zones.field.spawn = [16, 16]
				zones.field.terrain.size = 256
				monsters.boar.name = "Boar"
				monsters.boar.health = 1
				spawns.den = { zone = "field", at = [150, 128], radius = 10, monster = "boar" }`)}},
		})
		ann, boar := w.Join(gametest.Character{Name: "Ann"}), w.Zone("").Near(den, 50, nil)[0]
		w.Step()
		before, _, _ := ann.Pose(boar)
		w.Advance(15 * time.Second)
		if after, _, _ := ann.Pose(boar); after == before {
			t.Errorf("with %s, it stood still", sights)
		}
	}
}
