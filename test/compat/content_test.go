package compat

import (
	"os"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/game/plugins/storyteller"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

// The content and the list of plugins are those of the release with schema 11.
func TestReleasedContentPlaysWithItsCharacters(t *testing.T) {
	var hits []int
	probe := game.Plugin{ID: "probe", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, hit *combat.Hit) { hits = append(hits, hit.Damage) })
		return nil
	}}
	w := gametest.New(t, gametest.Config{Content: os.DirFS("testdata/content"), Plugins: []game.Plugin{
		chat.Plugin(), inventory.Plugin(), combat.Plugin(), trade.Plugin(), npc.Plugin(), storyteller.Plugin(), lua.Plugin(), probe,
	}})
	stored := game.Stats{Health: 37, Level: 3, Experience: 301}
	ann := w.Join(gametest.Character{Name: "Ann", Stats: stored, Holdings: map[string]int64{"ember_axe": 1, "healing_draught": 1}})
	ann.Rejoin()
	p := ann.Player()
	if p.Stats() != stored {
		t.Fatalf("Ann enters with %+v, and had %+v", p.Stats(), stored)
	}
	ann.Call(rpc.Bag, "use", "healing_draught")
	ann.Call(rpc.Bag, "use", "ember_axe")
	if w.Settle(); p.Stats().Health != 87 {
		t.Errorf("after a draught she has %d health, want 87", p.Stats().Health)
	}

	for _, e := range p.Zone().Near(p.Position(), 512, nil) {
		if rpc.MonsterComponent.Has(e) && len(hits) == 0 {
			check(t, p.Teleport(e.Position()))
			w.Advance(time.Second)
			_ = ann.Act(gametest.Action{Name: "attack", Aim: e.Position().Sub(p.Position())}) // at a miss, it tries the next
			w.Step()
		}
	}
	// 6 for bare hands, 2 for her levels and 22 for the axe, give or take a fifth.
	if len(hits) == 0 || hits[0] < 24 || hits[0] > 36 {
		t.Errorf("the blows were %v", hits)
	}
}
