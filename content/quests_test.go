package content_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// offerOf returns the last offer that c was shown: the quest, and the number of its first choice.
func offerOf(t *testing.T, c *gametest.Client) (id string, choice int64) {
	t.Helper()
	for _, call := range c.Calls(rpc.Quests) {
		if call.Method == "offer" {
			id, choice = call.Args[0].(string), 0
			for _, number := range call.Args[7].([]int64) {
				choice = cmp.Or(choice, number)
			}
		}
	}
	if id == "" {
		t.Fatalf("%s was shown no quest, and told %q", c.Player().Name(), c.Told())
	}
	return id, choice
}

// raise greets an NPC, and picks its first choice, which must be the quest. Then it accepts it, or
// finishes it with the first choice of reward.
func raise(t *testing.T, w *gametest.World, c *gametest.Client, name, method, quest string) {
	t.Helper()
	c.Calls(rpc.Quests)
	c.Call(rpc.Talk, "greet", int(nearest(c, named(name)).ID()))
	c.Call(rpc.Talk, "choose", 0)
	switch id, choice := offerOf(t, c); {
	case id != quest:
		t.Fatalf("%s speaks of %s, want %s", name, id, quest)
	case method == "accept":
		c.Call(rpc.Quests, method, id)
	default:
		c.Call(rpc.Quests, method, id, choice)
	}
	w.Settle()
}

func TestTheGuideAddsAQuest(t *testing.T) {
	files := withGuide(t, "quests.md")
	if lines := strings.Count(string(files["boars.toml"].Data), "\n"); lines >= 20 {
		t.Errorf("the quest takes %d lines", lines)
	}
	var fights *combat.Service
	w := gametest.New(t, gametest.Config{Plugins: append(plugins(), party.Plugin(), probe(combat.ID, &fights)), Content: files, Database: true})
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{X: 260, Z: 249}})
	raise(t, w, ann, "Tobin", "accept", "boar_cull")
	for range 10 {
		boar := nearest(ann, func(e game.Entity) bool { return e.Name() == "Boar" && fights.Alive(e) })
		fights.Damage(combat.Hit{Attacker: ann.Player(), Target: boar, Damage: 99})
	}
	raise(t, w, ann, "Tobin", "finish", "boar_cull")
	if p := ann.Player(); p.Holding(game.Gold) != 25 || p.Holding("iron_sword") != 1 || p.Stats().Experience != 10*20+150 {
		t.Errorf("Ann has %+v, and the ledger is %v", p.Stats(), w.Ledger())
	}

	// The script's quest follows, is shared by those near, and finishes by itself.
	ann.Say("local", "/toast")
	if w.Settle(); ann.Player().Holding(game.Gold) != 30 {
		t.Errorf("after a toast Ann is told %q", ann.Told())
	}
}

func TestASavedStageOfMarensQuestCarriesOver(t *testing.T) {
	files := withGuide(t, "sample-world.md")
	files["scripts/stage.lua"] = &fstest.MapFile{Data: []byte(`command{name = "stage", run = function(p, stage) p:set("herbalist", stage) end}`)}
	w := gametest.New(t, gametest.Config{Plugins: plugins(), Content: files})
	load := func(name, stage string) *gametest.Client {
		c := w.Join(gametest.Character{Name: name, Position: &game.Vec3{X: 253, Z: 249}, Holdings: map[string]int64{"boar_hide": 6}})
		_ = c.Player().Run("stage " + stage)
		c.Rejoin()
		c.Rejoin()
		return c
	}
	ann, bob := load("Ann", "started"), load("Bob", "done")
	raise(t, w, ann, "Maren", "finish", "herbalist")
	for c, want := range map[*gametest.Client]string{ann: "map[boar_hide:3 gold:30 herbalists_charm:1]", bob: "map[boar_hide:6]"} {
		c.Rejoin()
		raise(t, w, c, "Maren", "accept", "millbrook")
		c.Call(rpc.Quests, "accept", "herbalist")
		c.Call(rpc.Quests, "finish", "herbalist", 0)
		if w.Settle(); fmt.Sprint(maps.Collect(c.Player().Holdings())) != want {
			t.Errorf("%s should hold %s, and the ledger is %v", c.Player().Name(), want, w.Ledger())
		}
	}
}

func TestTheManualsScriptRepliesAfterATransfer(t *testing.T) {
	w := gametest.New(t, gametest.Config{Plugins: plugins(), Content: withGuide(t, "sample-world.md")})
	ann := w.Join(gametest.Character{Name: "Ann", Holdings: map[string]int64{game.Gold: 1}})
	for _, want := range []string{"Bless you.", game.ErrNotEnough.Error()} {
		if said := talk(t, w, ann, "Old Wen", 1); said != want {
			t.Errorf("Old Wen says %q, want %q", said, want)
		}
	}
}

func TestCase28MarensSwordWaitsForRoomAndComesOnce(t *testing.T) {
	w := newSample(t)
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{X: 253, Z: 249}, Holdings: map[string]int64{"iron_sword": 24}})
	raise(t, w, ann, "Maren", "accept", "herbalist")
	if len(w.Ledger()) > 0 {
		t.Fatalf("with a full bag the ledger is %v", w.Ledger())
	}
	ann.Call(rpc.Bag, "discard", "iron_sword", 5)
	talk(t, w, ann, "Maren", 0)
	ann.Call(rpc.Quests, "abandon", "herbalist")
	raise(t, w, ann, "Maren", "accept", "herbalist")
	if ann.Player().Holding("wooden_sword") != 1 {
		t.Errorf("the ledger is %v", w.Ledger())
	}
}

func TestAQuestsAreaIsChecked(t *testing.T) {
	files := withGuide(t, "sample-world.md")
	files["typo.toml"] = &fstest.MapFile{Data: []byte(`quests.x = { name = "X", goals = [{ reach = "village", area = "graveyrad", text = "Go" }] }`)}
	err := gametest.Check(gametest.Config{Plugins: plugins(), Content: files})
	if want := `typo.toml:1: quests.x.goals.0.area names the area "graveyrad", which is not in levels/village.level; expected`; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got %v", err)
	}
}
