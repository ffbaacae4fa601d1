package effects_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const content = `
zones.field = { name = "Field", start = true, spawn = [16, 16], terrain.size = 64 }
zones.cave = { name = "Cave", spawn = [16, 16], terrain.size = 64 }
combat = { damage = 4, spread = 0, recovery = 0 }
monsters.wolf = { name = "Wolf", health = 20, damage = 4, sight = 10, experience = 7, immune = ["root"] }

[effects]
poison = { name = "Poison", duration = "3s", damage = 2, stacks = 3 }
venom = { name = "Venom", duration = "9s", damage = 1, from = { damage = 1 } }
slow = { name = "Slow", duration = "2s", speed = 0.5, again = "extend" }
root = { name = "Root", duration = "2s", speed = 0, again = "keep" }
stun = { name = "Stun", duration = "3s", stun = true }
shield = { name = "Shield", duration = "1m", absorb = 25 }
vigour = { name = "Vigour", add = { health = 50 } }
`

type world struct {
	*gametest.World
	*effects.Service
	t      *testing.T
	combat *combat.Service
	ann    *gametest.Client
}

func config(text, script string, more ...game.Plugin) gametest.Config {
	return gametest.Config{
		Plugins: append(more, inventory.Plugin(), combat.Plugin(), effects.Plugin(), lua.Plugin()),
		Content: fstest.MapFS{"world.toml": {Data: []byte(text)}, "scripts/test.lua": {Data: []byte(script)}},
	}
}

func newWorld(t *testing.T, script string) *world {
	w := &world{t: t}
	w.World = gametest.New(t, config(content, script, game.Plugin{ID: "probe", Requires: []string{combat.ID, effects.ID}, Setup: func(s game.Setup) (err error) {
		w.combat, _ = game.Use[*combat.Service](s)
		w.Service, err = game.Use[*effects.Service](s)
		return err
	}}))
	w.ann = w.Join(gametest.Character{Name: "Ann"})
	return w
}

func (w *world) give(ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		if err := w.Apply(effects.Apply{Target: w.ann.Player(), Effect: id}); err != nil {
			w.t.Fatal(err)
		}
	}
}

// expect checks Ann's health, speed and effects.
func (w *world) expect(want string) {
	w.t.Helper()
	p := w.ann.Player()
	if got := fmt.Sprint(p.Stats().Health, p.Speed(), w.On(p)); got != want {
		w.t.Errorf("Ann has %s, want %s", got, want)
	}
}

func (w *world) wolf() game.Entity {
	e, _ := w.combat.Spawn(w.Zone(""), "wolf", w.ann.Player().Position().Add(game.Vec3{X: 5}))
	return e
}

func TestCase38EffectsStackByNameAndEachEndsByItself(t *testing.T) {
	w := newWorld(t, "")
	w.give("poison", "slow")
	w.Advance(time.Second)
	w.give("poison", "poison", "poison", "slow", "root")
	w.expect("98 0 [{poison 3 3s} {slow 1 3s} {root 1 2s}]")
	w.Advance(time.Second)
	if seen, _ := gametest.Read(w.ann, w.ann.Player(), rpc.AffectedComponent); fmt.Sprint(seen) != "{[poison slow root] [3 1 1]}" {
		t.Errorf("the client sees %v", seen)
	}
	w.give("root")
	w.Advance(time.Second)
	w.expect("86 0.5 [{poison 3 1s} {slow 1 1s}]")
	w.Advance(5 * time.Second)
	w.expect("80 1 []")
	if _, seen := gametest.Read(w.ann, w.ann.Player(), rpc.AffectedComponent); seen || w.Metric("waystone_effects_running") != 0 {
		t.Error("an effect is still shown or counted")
	}
}

func TestCase38DeathEndsEffectsAndTheCorpseLiesStill(t *testing.T) {
	w := newWorld(t, "")
	w.give("slow", "vigour", "stun")
	w.combat.Damage(combat.Hit{Target: w.ann.Player(), Damage: 500})
	w.Advance(4 * time.Second)
	w.expect("0 0 []")
	w.Advance(2 * time.Second)
	w.expect("100 1 []")
	if err := w.combat.CanAct(w.ann.Player()); err != nil {
		t.Error(err)
	}
}

func TestCase38AScriptsRootEndsThoughScriptsReload(t *testing.T) {
	w := newWorld(t, `
before("effects.apply", function(a) a.duration = a.duration / 2 end)
command{name = "trap", run = function(p) apply_effect{target = p, effect = "root", duration = 8} end}`)
	w.ann.Player().TellError(w.ann.Player().Run("trap"))
	if _, err := w.Console(game.RoleAdmin, "lua_reload"); err != nil {
		t.Fatal(err)
	}
	w.expect("100 0 [{root 1 4s}]")
	w.Advance(4 * time.Second)
	w.expect("100 1 []")
}

func TestEffectsLastThroughAJourneyALoginAndARestart(t *testing.T) {
	w := newWorld(t, "")
	w.give("vigour", "poison", "poison", "stun")
	w.combat.Heal(combat.Heal{Target: w.ann.Player(), Amount: 50})
	for i, move := range []func(){
		func() { w.ann.Player().TellError(w.ann.Player().Travel(game.Destination{Zone: "cave"})); w.Settle() },
		func() { w.ann.Leave(); w.Advance(time.Minute); w.ann.Rejoin() },
		func() { w.Restart(); w.ann.Rejoin() },
	} {
		w.Advance(700 * time.Millisecond)
		move()
		left := 3*time.Second - time.Duration(i+1)*700*time.Millisecond
		w.expect(fmt.Sprintf("%d 0 [{vigour 1 0s} {poison 2 %v} {stun 1 %[2]v}]", 150-4*i, left))
		if w.ann.Player().Zone().ID() != "cave" || !errors.Is(w.combat.CanAct(w.ann.Player()), combat.ErrStunned) {
			t.Errorf("after move %d, Ann is in %s, or is not stunned", i, w.ann.Player().Zone().ID())
		}
	}
	w.Advance(time.Second)
	w.Remove(w.ann.Player(), "vigour")
	w.expect("100 1 []")
}

func TestAShieldTakesDamageUntilItIsSpent(t *testing.T) {
	w := newWorld(t, "")
	w.give("shield")
	for _, want := range []string{"100 1 [{shield 1 1m0s}]", "85 1 []", "65 1 []"} {
		w.combat.Damage(combat.Hit{Target: w.ann.Player(), Damage: 20})
		w.ann.Rejoin() // which does not refill it
		w.expect(want)
	}
}

func TestTheStunnedDoNothing(t *testing.T) {
	w := newWorld(t, "")
	wolf := w.wolf()
	at := wolf.Position()
	w.give("stun")
	if w.Apply(effects.Apply{Target: wolf, Effect: "stun"}) != nil || !errors.Is(w.Apply(effects.Apply{Target: wolf, Effect: "root"}), effects.ErrImmune) {
		t.Error("a wolf should be immune to roots alone")
	}
	_ = w.ann.Player().Teleport(at.Add(game.Vec3{X: 1}))
	if w.Advance(2900 * time.Millisecond); w.ann.Act(gametest.Action{Name: combat.AttackAction}) == nil || w.combat.Health(w.ann.Player()) != 1 {
		t.Error("one of them has struck")
	}
	if w.Advance(time.Second); w.ann.Act(gametest.Action{Name: combat.AttackAction}) != nil || w.combat.Health(w.ann.Player()) == 1 {
		t.Error("one of them is still stunned")
	}
}

func TestTheSourceSetsTheStrengthAndHasTheKill(t *testing.T) {
	w := newWorld(t, "")
	wolf := w.wolf()
	_ = w.Apply(effects.Apply{Source: w.ann.Player(), Target: wolf, Effect: "venom"})
	if w.Advance(3 * time.Second); w.combat.Health(wolf) != 0.25 {
		t.Errorf("three ticks of 1 + 4 left %v of 20", w.combat.Health(wolf))
	}
	if w.Advance(time.Second); w.ann.Player().Stats().Experience != 7 || len(w.On(wolf)) != 0 {
		t.Errorf("Ann has %+v, and the corpse %v", w.ann.Player().Stats(), w.On(wolf))
	}
}

func TestContentMistakes(t *testing.T) {
	for keys, want := range map[string]string{
		`add = { helth = 1 }`:            `effects.odd.add.helth refers to "helth"`,
		`damage = 1, duration = "500ms"`: "effects.odd.every is longer than the duration",
		`scale = { damage = -0.2 }`:      "effects.odd.scale.damage must be at least 0",
		`from = { damage = 1 }`:          "effects.odd.from adds to damage, heal or absorb",
	} {
		err := gametest.Check(config(content+`odd = { name = "Odd", `+keys+" }", ""))
		if !strings.HasPrefix(fmt.Sprint(err), "world.toml:15: "+want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
