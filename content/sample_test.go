package content_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/appearance"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/game/plugins/storyteller"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

func alive(c *gametest.Client, e game.Entity) bool {
	vitals, _ := gametest.Read(c, e, rpc.VitalsComponent)
	return vitals.Health > 0
}

func plugins() []game.Plugin {
	return []game.Plugin{
		chat.Plugin(), attributes.Plugin(), appearance.Plugin(), inventory.Plugin(), combat.Plugin(), abilities.Plugin(),
		trade.Plugin(), npc.Plugin(), quests.Plugin(), storyteller.Plugin(), lua.Plugin(),
	}
}

func newSample(t *testing.T) *gametest.World {
	return gametest.New(t, gametest.Config{Plugins: plugins(), Content: os.DirFS(".")})
}

// nearest returns the closest entity in c's zone that matches.
func nearest(c *gametest.Client, match func(game.Entity) bool) game.Entity {
	at := c.Player().Position()
	found := slices.DeleteFunc(c.Player().Zone().Near(at, 512, nil), func(e game.Entity) bool { return !match(e) })
	return slices.MinFunc(found, func(a, b game.Entity) int {
		return cmp.Compare(a.Position().Distance(at), b.Position().Distance(at))
	})
}

func named(name string) func(game.Entity) bool {
	return func(e game.Entity) bool { return e.Name() == name }
}

// approach walks c to within a metre of where target says.
func approach(t *testing.T, w *gametest.World, c *gametest.Client, target func() game.Vec3) {
	t.Helper()
	for range time.Minute / game.Tick {
		way := target().Sub(c.Player().Position())
		if way.Y = 0; way.Length() < 1 {
			c.Walk(game.Vec3{})
			return
		}
		c.Walk(way)
		w.Step()
	}
	t.Fatalf("stuck at %v on the way to %v", c.Player().Position(), target())
}

// talk walks up to an NPC, greets it, picks its first choice as often as asked,
// and returns the last thing that it said.
func talk(t *testing.T, w *gametest.World, c *gametest.Client, name string, choices int) (said string) {
	t.Helper()
	who := nearest(c, named(name))
	approach(t, w, c, who.Position)
	c.Call(rpc.Talk, "greet", int(who.ID()))
	for range choices {
		c.Call(rpc.Talk, "choose", 0)
	}
	w.Settle()
	for _, call := range c.Calls(rpc.Talk) {
		if call.Method == "dialogue" {
			said = call.Args[1].(string)
		}
	}
	return said
}

func TestANewPlayerFinishesTheQuestAndTakesThePortal(t *testing.T) {
	w := newSample(t)
	ann := w.Join(gametest.Character{Name: "Ann"})
	talk(t, w, ann, "Maren", 0)
	raise(t, w, ann, "Maren", "accept", "herbalist")
	ann.Call(rpc.Bag, "use", "wooden_sword")
	for range 3 {
		w.Advance(4 * time.Second) // for the last corpse to go
		boar := nearest(ann, named("Boar"))
		approach(t, w, ann, boar.Position)
		for swings := 0; alive(ann, boar); swings++ {
			if swings == 5 {
				t.Fatal("five swings of a sword did not kill a boar")
			}
			_ = ann.Act(gametest.Action{Name: "attack", Aim: boar.Position().Sub(ann.Player().Position())})
			w.Advance(700 * time.Millisecond)
		}
		pile := nearest(ann, rpc.LootComponent.Has)
		ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	}

	talk(t, w, ann, "Maren", 0)
	raise(t, w, ann, "Maren", "finish", "herbalist")
	next, _ := offerOf(t, ann)
	ann.Call(rpc.Quests, "accept", next)
	w.Step()
	if calls := ann.Calls(rpc.Quests); fmt.Sprint(calls[len(calls)-1].Args) != "[[] [] [] [village]]" {
		t.Errorf("Ann is not led to the village: %v", calls)
	}
	if p := ann.Player(); p.Holding("herbalists_charm") != 1 || p.Holding("boar_hide") != 0 || p.Stats().Level != 2 {
		t.Errorf("after the quest Ann has %+v, and the ledger is %v", p.Stats(), w.Ledger())
	}
	talk(t, w, ann, "Tobin", 1)
	ann.Call(rpc.Talk, "buy", "leather_vest", 1)
	if story := talk(t, w, ann, "Old Wen", 1); len(story) < 100 || ann.Player().Holding("leather_vest") != 1 {
		t.Errorf("want a vest from the quest's gold, and a story; told %q and %q", ann.Told(), story)
	}

	approach(t, w, ann, func() game.Vec3 { return game.Vec3{X: 256, Z: 232} })
	w.Advance(time.Minute)
	if p := ann.Player(); p.Zone().ID() != "ember" || p.Stats().Health != 115 {
		t.Errorf("Ann should be safe at the Wastes' spawn point, and is in %s with %+v", p.Zone().ID(), p.Stats())
	}
}

// Load bots walk in the start zone, and rely on this.
func TestNothingHurtsOrMovesAWalkerInTheStartZone(t *testing.T) {
	w := newSample(t)
	ann := w.Join(gametest.Character{Name: "Ann"})
	approach(t, w, ann, nearest(ann, named("Boar")).Position)
	w.Advance(5 * time.Second)

	// The longest stay in the portal: across to its far edge, and back.
	_ = ann.Player().Teleport(game.Vec3{X: 256, Z: 240.6})
	for _, way := range []float64{-1, 1} {
		ann.Walk(game.Vec3{Z: way})
		w.Advance(2 * time.Second)
	}
	if p := ann.Player(); p.Zone().ID() != "island" || p.Stats().Health != 100 {
		t.Errorf("Ann is in %s with %+v", p.Zone().ID(), p.Stats())
	}
}
