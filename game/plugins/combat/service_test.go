package combat_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

const arenaContent = `
zones.field = { name = "Field", start = true, spawn = [16, 16], terrain.size = 256 }
zones.pit = { name = "Pit", spawn = [16, 16], terrain.size = 64, pvp = true }
levels = { experience = [0, 1000], health = [1000, 1000] }
combat = { damage = 4, spread = 0 }
monsters.ogre = { name = "Ogre", health = 1000, damage = 1, experience = 10, phases = [{ below = 0.5 }, { below = 0.2 }] }
monsters.knight = { name = "Knight", health = 100, attributes = { armor = 50 } }
monsters.wolf = { name = "Wolf", health = 40, help = 10 }
monsters.boar = { name = "Boar", health = 40 }
`

// An arena is a world whose tests use the service.
type arena struct {
	*gametest.World
	*combat.Service
	t      *testing.T
	events []string
}

func newArena(t *testing.T, more, script string) *arena {
	a := &arena{t: t}
	probe := game.Plugin{ID: "probe", Requires: []string{combat.ID}, Setup: func(s game.Setup) (err error) {
		game.On(s, func(_ game.Zone, e *combat.PhaseChanged) { a.events = append(a.events, fmt.Sprint("phase ", e.Phase)) })
		game.On(s, func(game.Zone, *combat.GaveUp) { a.events = append(a.events, "gave up") })
		game.On(s, func(_ game.Zone, e *combat.Death) { a.events = append(a.events, "death of "+e.Entity.Name()) })
		game.On(s, func(_ game.Zone, e *combat.Killed) { a.events = append(a.events, "credit to "+e.Credited[0].Name()) })
		a.Service, err = game.Use[*combat.Service](s)
		return err
	}}
	a.World = gametest.New(t, gametest.Config{
		Plugins: []game.Plugin{inventory.Plugin(), combat.Plugin(), probe, lua.Plugin()},
		Content: fstest.MapFS{"world.toml": {Data: []byte(arenaContent + more)}, "scripts/test.lua": {Data: []byte(script)}},
	})
	return a
}

func east(metres float64) game.Vec3 { return den.Add(game.Vec3{X: metres}) }

func (a *arena) spawn(id string, at game.Vec3) game.Entity {
	a.t.Helper()
	e, err := a.Spawn(a.Zone(""), id, at)
	if err != nil {
		a.t.Fatal(err)
	}
	return e
}

func (a *arena) join(name string, at game.Vec3) *gametest.Client {
	return a.Join(gametest.Character{Name: name, Position: &at, Stats: game.Stats{Health: 1000, Level: 1}})
}

func (a *arena) hit(c *gametest.Client, target game.Entity, damage int) {
	a.t.Helper()
	if _, err := a.Damage(combat.Hit{Attacker: c.Player(), Target: target, Damage: damage}); err != nil {
		a.t.Fatal(err)
	}
	a.Step()
}

func (a *arena) expect(want ...string) {
	a.t.Helper()
	if !slices.Equal(a.events, want) {
		a.t.Errorf("the events are %q, want %q", a.events, want)
	}
	a.events = nil
}

func (a *arena) living() (found []game.Entity) {
	return slices.DeleteFunc(a.Within(a.Zone(""), combat.Area{Centre: den, Radius: 99}), func(e game.Entity) bool { return a.MonsterID(e) == "" })
}

func TestCase37AMonsterTurnsOnWhoeverFightsOn(t *testing.T) {
	for name, leave := range map[string]func(*gametest.Client){
		"logs out":  (*gametest.Client).Leave,
		"runs away": func(c *gametest.Client) { c.Walk(game.Vec3{X: 1}) },
		"dies":      func(c *gametest.Client) { setStats(c, func(s *game.Stats) { s.Health = 0 }) },
	} {
		a := newArena(t, "", "")
		ogre, ann, bob := a.spawn("ogre", den), a.join("Ann", east(2)), a.join("Bob", east(-2))
		a.hit(ann, ogre, 300)
		leave(ann)
		for range 16 {
			a.hit(bob, ogre, 1)
			a.Advance(time.Second)
		}
		if a.Target(ogre) != bob.Player() || a.Health(ogre) != 0.684 || bob.Player().Stats().Health == 1000 {
			t.Errorf("when Ann %s, the ogre has %v of its health, and Bob %d", name, a.Health(ogre), bob.Player().Stats().Health)
		}
		a.hit(bob, ogre, 1000)
		if last := a.events[len(a.events)-1]; last != "credit to Bob" {
			t.Errorf("when Ann %s, the last event is %s", name, last)
		}
	}
}

func TestThreatChoosesTheTarget(t *testing.T) {
	a := newArena(t, "", "")
	ogre, ann, bob, cat := a.spawn("ogre", den), a.join("Ann", east(2)), a.join("Bob", east(-2)), a.join("Cat", east(9))
	for _, step := range []struct {
		name string
		do   func()
		want *gametest.Client
	}{
		{"the first blow", func() { a.hit(ann, ogre, 100) }, ann},
		{"a little more", func() { a.hit(bob, ogre, 105) }, ann},
		{"a tenth more", func() { a.hit(bob, ogre, 10) }, bob},
		{"healing", func() {
			a.Damage(combat.Hit{Target: bob.Player(), Damage: 400})
			a.Heal(combat.Heal{Healer: cat.Player(), Target: bob.Player(), Amount: 300})
		}, cat},
		{"a taunt", func() { a.AddThreat(ogre, ann.Player(), 500) }, ann},
	} {
		step.do()
		if a.Step(); a.Target(ogre) != step.want.Player() {
			t.Errorf("after %s it attacks %v", step.name, a.Target(ogre))
		}
	}
}

func TestPhasesComeOnceInEachFight(t *testing.T) {
	a := newArena(t, "", "")
	ogre, ann := a.spawn("ogre", den), a.join("Ann", east(2))
	a.hit(ann, ogre, 600)
	a.Heal(combat.Heal{Target: ogre, Amount: 600})
	a.hit(ann, ogre, 600)
	a.expect("phase 2")
	ann.Player().Hide()
	a.Advance(time.Second)
	ann.Player().Show()
	a.hit(ann, ogre, 900)
	a.hit(ann, ogre, 900)
	a.expect("gave up", "phase 2", "phase 3", "death of Ogre", "credit to Ann")
}

func TestACallForHelpIsNotPassedOn(t *testing.T) {
	a := newArena(t, "", "")
	struck, near, beyond, boar := a.spawn("wolf", den), a.spawn("wolf", east(9)), a.spawn("wolf", east(18)), a.spawn("boar", east(3))
	a.hit(a.join("Ann", east(-2)), struck, 1)
	a.Advance(time.Second)
	if got := fmt.Sprint(a.InFight(near), a.InFight(beyond), a.InFight(boar)); got != "true false false" {
		t.Errorf("the near wolf, the far one and the boar are fighting: %s", got)
	}
}

func TestAPatrolGoesRoundAndRound(t *testing.T) {
	a := newArena(t, `spawns.guard = { zone = "field", monster = "boar", at = [128, 128], radius = 0, patrol = [[138, 128], [138, 138]] }`, "")
	a.join("Ann", east(-20))
	boar, stops := a.living()[0], []game.Vec3{east(10), den.Add(game.Vec3{X: 10, Z: 10}), den, east(10)}
	for range time.Minute / game.Tick {
		if a.Step(); len(stops) > 0 && boar.Position().Distance(stops[0]) < 0.2 {
			stops = stops[1:]
		}
	}
	if len(stops) > 0 {
		t.Errorf("it has not come to %v", stops)
	}
}

func TestCase36ABossStaysDeadThroughARestart(t *testing.T) {
	a := newArena(t, `spawns.boss = { zone = "field", monster = "ogre", at = [128, 128], radius = 0, respawn = "24h" }
		spawns.pig = { zone = "field", monster = "boar", at = [120, 128], radius = 0, respawn = "90s" }`, "")
	for _, e := range a.living() {
		a.Damage(combat.Hit{Target: e, Damage: 1000})
	}
	a.expect("death of Ogre", "death of Boar") // and nobody has the credit
	for _, want := range []string{"", "", "Boar", "Boar"} {
		a.Restart() // the first while the corpses still lie there
		names := ""
		for _, e := range a.living() {
			names += e.Name()
		}
		if names != want {
			t.Errorf("%q are alive, want %q", names, want)
		}
		a.Advance(50 * time.Second)
	}
}

func TestCase39ThereIsNoQuickWayOutOfAFight(t *testing.T) {
	a := newArena(t, "", "")
	ogre, ann := a.spawn("ogre", den), a.join("Ann", east(2))
	a.hit(ann, ogre, 100)
	flee := func() error { return ann.Player().Travel(game.Destination{Zone: "pit"}) }
	if ann.Player().Linger() != 10*time.Second || flee() == nil {
		t.Fatalf("in a fight Ann lingers for %v, or could leave", ann.Player().Linger())
	}

	ann.Leave()
	a.Advance(2 * time.Second)
	ann.Rejoin()
	if a.Advance(5 * time.Second); a.Target(ogre) != ann.Player() || a.Health(ogre) != 0.9 || ann.Player().Linger() == 0 {
		t.Fatalf("a new login ended the fight: the ogre has %v of its health", a.Health(ogre))
	}

	a.hit(ann, ogre, 900)
	if err := flee(); ann.Player().Linger() != 0 || err != nil {
		t.Errorf("after winning Ann lingers for %v, and leaving gives %v", ann.Player().Linger(), err)
	}
}

func TestPlayersFightOnlyWhereTheZoneSaysSo(t *testing.T) {
	for zone, want := range map[string]int{"field": 100, "pit": 96} {
		a := newArena(t, "", "")
		ann, bob := a.Join(gametest.Character{Name: "Ann", Zone: zone}), a.Join(gametest.Character{Name: "Bob", Zone: zone})
		setStats(bob, func(s *game.Stats) { s.Health = 100 })
		swingAt(ann, bob.Player().Position())
		if health := bob.Player().Stats().Health; health != want || a.InFight(bob.Player()) != (zone == "pit") {
			t.Errorf("in the %s Bob has %d health", zone, health)
		}
		if _, err := a.Damage(combat.Hit{Attacker: ann.Player(), Target: bob.Player(), Damage: 1}); errors.Is(err, combat.ErrNotHostile) != (zone == "field") {
			t.Errorf("in the %s a plugin's damage gives %v", zone, err)
		}
		if a.Advance(11 * time.Second); bob.Player().Linger() != 0 {
			t.Error("the fight never ended")
		}
	}
}

func TestScriptsUseTheServiceAndChangeItsRules(t *testing.T) {
	a := newArena(t, "", `
before("combat.hostility", function(h)
  if monster_id(h.target) == "boar" then h.hostile = false end
end)
before("combat.hit", function(hit)
  if hit.cause == "holy" then hit.damage = hit.base + 1 end
end)
command{name = "try", run = function(p)
  local knight, boar = spawn_monster("knight", p:position()), spawn_monster("boar", p:position())
  return table.concat({
    deal_damage{attacker = p, target = knight, damage = 20},
    deal_damage{attacker = p, target = knight, damage = 20, pierces = true},
    deal_damage{attacker = p, target = knight, damage = 20, cause = "holy"},
    restore_health{target = knight, amount = 500},
    target_of(knight):name(),
    #fighters_near(p:position(), 9),
    select(2, deal_damage{attacker = p, target = boar, damage = 20}),
  }, " ")
end}`)
	ann := a.join("Ann", den)
	ann.Player().TellError(ann.Player().Run("try"))
	if got, want := strings.Join(ann.Told(), "|"), "10 20 21 51 Ann 3 You cannot attack that."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
