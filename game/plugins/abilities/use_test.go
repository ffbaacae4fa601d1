package abilities_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestCostsAndCooldownsLastThroughAJourneyALoginAndARestart(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", cooldown = "8s", cost = { mana = 20 }`))
	w.expect(w.use("s", at(0, 0), nil), nil)
	for i, move := range []func(){
		func() { w.ann.Player().TellError(w.ann.Player().Travel(game.Destination{Zone: "pit"})); w.Settle() },
		w.ann.Rejoin,
		func() { w.Restart(); w.ann.Rejoin() },
	} {
		w.Advance(2 * time.Second)
		move()
		w.expect(w.use("s", at(0, 0), nil), abilities.ErrNotReady)
		calls := w.ann.Calls(rpc.Abilities)
		if got, want := fmt.Sprint(calls[len(calls)-1].Args), fmt.Sprintf("[[s] [%d]]", 5999-2000*i); got != want && got != fmt.Sprintf("[[s] [%d]]", 6000-2000*i) {
			t.Errorf("the client was told %s, want %s", got, want)
		}
	}
	w.Advance(2 * time.Second)
	w.expect(w.use("s", at(0, 0), nil), nil)
	w.Advance(8 * time.Second)
	w.expect(w.use("s", at(0, 0), nil), game.Denial("Not enough Mana."))
	if w.expectUsed("s", "s"); w.mana() != 10 {
		t.Errorf("Ann has %v mana", w.mana())
	}
}

func TestCase25AbilitiesCannotBeHurried(t *testing.T) {
	for keys, want := range map[string]int{
		`aim = "self", cooldown = "1s"`:                            11, // one at once, and one early by the grace
		`aim = "self", cooldown = "200ms", cast = "800ms"`:         10,
		`aim = "cone", range = 1, cooldown = "200ms", cast = "1s"`: 8,
	} {
		w := newWorld(t, spell("s", keys))
		for range 10 * time.Second / game.Tick {
			_ = w.ann.Act(gametest.Action{Name: abilities.ReleaseAction, Data: []byte("s")})
			_ = w.use("s", at(0, 0), nil)
			w.Step()
		}
		if len(w.used) != want {
			t.Errorf("%s: %d uses in 10 s, want %d", keys, len(w.used), want)
		}
	}
}

func TestWhatEndsACast(t *testing.T) {
	for name, test := range map[string]struct {
		disturb func(w *world, post game.Entity)
		want    string // the post's wounds, Ann's mana, whether it is cooling down, and what the client is told
	}{
		"nothing": {func(*world, game.Entity) {}, "5 30 true []"},
		"damage":  {func(w *world, _ game.Entity) { w.combat.Damage(combat.Hit{Target: w.ann.Player(), Damage: 5}) }, "5 30 true []"},
		"walking": {func(w *world, _ game.Entity) { w.ann.Walk(at(-1, 0)) }, "0 50 false [s You moved.]"},
		"a stun": {
			func(w *world, _ game.Entity) { w.effects.Apply(effects.Apply{Target: w.ann.Player(), Effect: "stun"}) },
			"0 50 true [s You were interrupted.]",
		},
		"a kick": {
			func(w *world, post game.Entity) {
				w.Use(abilities.Use{User: post, Ability: "kick", Target: w.ann.Player()})
			},
			"0 50 true [s You were interrupted.]",
		},
		"a wall": {func(_ *world, post game.Entity) { post.Teleport(at(11, 0)) }, "0 50 false [s Something is in the way.]"},
	} {
		w := newWorld(t, spell("s", `aim = "target", range = 15, damage = 5, cast = "1s", cooldown = "9s", cost = { mana = 20 }`)+
			spell("kick", `aim = "target", range = 15, interrupts = true`))
		post := w.spawn("post", at(5, 0))
		w.expect(w.use("s", at(0, 0), post), nil)
		w.Advance(500 * time.Millisecond)
		w.expect(w.use("kick", at(0, 0), post), abilities.ErrCasting)
		w.expect(w.ann.Act(gametest.Action{Name: combat.AttackAction}), game.ErrRefused)
		if seen, _ := gametest.Read(w.ann, w.ann.Player(), rpc.CastingComponent); !seen.Active || w.lost(post) > 0 {
			t.Fatalf("halfway, the client sees %+v", seen)
		}
		test.disturb(w, post)
		w.Advance(time.Second)
		var told []any
		for _, call := range w.ann.Calls(rpc.Abilities) {
			if call.Method == "stopped" {
				told = call.Args
			}
		}
		if got := fmt.Sprint(w.lost(post), w.mana(), w.Cooldown(w.ann.Player(), "s") > 0, told); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAbilitiesComeByClassLevelAndGrant(t *testing.T) {
	w := newWorld(t, `classes.thief = { name = "Thief" }
[abilities]
spark = { name = "Spark", aim = "self", classes = ["mage"] }
blaze = { name = "Blaze", aim = "self", classes = ["mage"], level = 2 }
steal = { name = "Steal", aim = "self", classes = ["thief"] }
gift = { name = "Gift", aim = "self", granted = true }
prize = { name = "Prize", aim = "self", granted = true }`,
		`command{name = "gift", run = function(p) grant_ability(p, "gift") end}`)
	for _, id := range []string{"blaze", "steal", "gift"} {
		w.expect(w.use(id, at(0, 0), nil), abilities.ErrUnknown)
	}
	p := w.ann.Player()
	w.attributes.Of(p).AddExperience(100)
	w.expect(p.Run("gift"), nil)
	p.Zone().Transfer(game.Transfer{Reason: "quest", Changes: []game.Change{w.Granting(p, "prize")}}, p.TellError)
	w.Advance(2 * time.Second)
	told := slices.DeleteFunc(w.ann.Told(), func(line string) bool { return !strings.Contains(line, "learned") })
	if got := strings.Join(told, " "); got != "You have learned Blaze. You have learned Gift. You have learned Prize." {
		t.Errorf("Ann was told %q", got)
	}
	w.ann.Rejoin()
	w.expect(w.use("prize", at(0, 0), nil), nil)
	w.expect(w.Revoke(w.ann.Player(), "gift"), nil)
	if got := fmt.Sprint(w.Known(w.ann.Player())); got != "[spark blaze prize]" {
		t.Errorf("Ann knows %s", got)
	}
}

func TestAMonsterUsesItsAbilitiesByPhase(t *testing.T) {
	w := newWorld(t, `
[monsters.lich]
name = "Lich"
health = 100
reach = 12
abilities = ["rain"]
phases = [{ below = 0.5, abilities = ["rage", "mend"] }]
[abilities]
rain = { name = "Rain", aim = "ground", range = 12, radius = 2, cast = "1s", cooldown = "3s", damage = 9 }
rage = { name = "Rage", aim = "self", cooldown = "1h", effects = ["mark"] }
mend = { name = "Mend", aim = "self", heal = 10 }`)
	lich, p := w.spawn("lich", at(-8, 0)), w.ann.Player()
	w.combat.Damage(combat.Hit{Attacker: p, Target: lich, Damage: 1})
	w.Advance(4500 * time.Millisecond)
	_ = p.Teleport(at(0, 4)) // out from under the second
	w.Advance(time.Second)
	if w.expectUsed("rain", "rain"); w.lost(p) != 9 || lich.Position().X != -8 {
		t.Errorf("Ann has lost %d, and the lich is at %v", w.lost(p), lich.Position())
	}

	w.combat.Damage(combat.Hit{Attacker: p, Target: lich, Damage: 54})
	w.Advance(8 * time.Second)
	w.expectUsed("rage", "mend", "mend")
	p.Hide()
	if w.Advance(time.Second); w.lost(lich) != 0 || w.Cooldown(lich, "rage") != 0 || len(w.effects.On(lich)) != 0 {
		t.Error("the lich is not as it was before the fight")
	}
}

func TestAHookSparesATargetEveryPartOfAnAbility(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", radius = 5, damage = 5, effects = ["mark"]`)+spell("banned", `aim = "self"`), `
before("abilities.use", function(use) if use.ability == "banned" then return "Not here." end end)
before("combat.hit", function(hit) return monster_id(hit.target) ~= "boar" end)
on("abilities.landed", function(e) e.user:tell(#e.targets .. " " .. e.targets[1]:name()) end)`)
	boar, post := w.spawn("boar", at(2, 0)), w.spawn("post", at(-2, 0))
	w.expect(w.use("banned", at(0, 0), nil), game.Denial("Not here."))
	w.expect(w.use("s", at(0, 0), nil), nil)
	if got := fmt.Sprint(w.effects.Stacks(boar, "mark"), w.effects.Stacks(post, "mark"), w.ann.Told()); got != "0 1 [Not here. 1 Post]" {
		t.Errorf("got %s", got)
	}
}

func TestContentMistakes(t *testing.T) {
	for keys, want := range map[string]string{
		`aim = "self"`: "more.toml:2: abilities.odd is an ability that nobody can learn",
		"aim = \"self\"\nclasses = [\"mage\"]\nlevel = 3":            "more.toml:6: abilities.odd.level is more than the highest level, 2",
		"aim = \"self\"\nclasses = [\"maeg\"]":                       `more.toml:5: abilities.odd.classes.0 refers to "maeg"`,
		"aim = \"self\"\ngranted = true\neffects = [\"stum\"]":       `more.toml:6: abilities.odd.effects.0 refers to "stum"`,
		"aim = \"self\"\ngranted = true\ncost = { manna = 1 }":       `more.toml:6: abilities.odd.cost.manna refers to "manna"`,
		"aim = \"ground\"\ngranted = true\nrange = 5":                "more.toml:2: abilities.odd.radius is needed",
		"aim = \"target\"\ngranted = true":                           "more.toml:2: abilities.odd.range is needed",
		"aim = \"self\"\ngranted = true\ndamage = 5":                 "more.toml:6: abilities.odd.damage cannot be dealt",
		"aim = \"self\"\ngranted = true\n" + monsterWith(`["oddd"]`): `more.toml:9: monsters.imp.abilities.0 refers to "oddd"`,
		"aim = \"self\"\n" + monsterWith(`["odd"]`):                  "<nil>",
	} {
		if err := gametest.Check(config("\n[abilities.odd]\nname = \"Odd\"\n"+keys, "")); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

func monsterWith(abilities string) string {
	return "[monsters.imp]\nname = \"Imp\"\nhealth = 1\nabilities = " + abilities
}

func TestAHookCannotSpendTheSameManaAgain(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", cost = { mana = 40 }`)+spell("echo", `aim = "self", cost = { mana = 40 }`), `
on("abilities.landed", function(e) use_ability{user = e.user, ability = "echo"} end)`)
	w.expect(w.use("s", at(0, 0), nil), nil)
	if w.expectUsed("s"); w.mana() != 10 {
		t.Errorf("Ann has %v mana", w.mana())
	}
}

func TestACostInHealthKillsOnlyAfterTheAbilityHasLanded(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", radius = 5, damage = 5, cost = { health = 100 }`))
	post := w.spawn("post", at(2, 0))
	if w.expect(w.use("s", at(0, 0), nil), nil); w.lost(post) != 5 || w.combat.Alive(w.ann.Player()) {
		t.Errorf("the post has lost %d, and Ann %d", w.lost(post), w.lost(w.ann.Player()))
	}
}

func TestTakingGearOffBeforeALoginDoesNotBringBackWhatWasSpent(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", cost = { heat = 30 }`)+`
attributes.heat = { name = "Heat", resource = true }
items.ember = { name = "Ember", slot = "charm", add = { heat = 30 } }`, `
command{name = "wear", run = function(p) put_on(p, "ember") end}
command{name = "warm", run = function(p) set_attribute(p, "heat", 30) end}
command{name = "doff", run = function(p) take_off(p, "charm") end}`)
	w.ann = w.Join(gametest.Character{Name: "Bob", Holdings: map[string]int64{"ember": 1}})
	w.expect(w.ann.Player().Run("wear"), nil)
	w.expect(w.ann.Player().Run("warm"), nil)
	w.Advance(2 * time.Second)
	w.expect(w.use("s", at(0, 0), nil), nil)
	w.expect(w.ann.Player().Run("doff"), nil)
	w.Advance(2 * time.Second)
	w.ann.Rejoin()
	w.expect(w.ann.Player().Run("wear"), nil)
	w.expect(w.use("s", at(0, 0), nil), game.Denial("Not enough Heat."))
}

func TestAScriptsFractionsOfDamageAndHealingAreRounded(t *testing.T) {
	w := newWorld(t, spell("s", `aim = "self", radius = 5, damage = 5`), `
before("combat.hit", function(hit) hit.damage = hit.damage * 1.5 end)
on("abilities.landed", function(e) restore_health{target = e.targets[1], amount = 1.2} end)`)
	post := w.spawn("post", at(2, 0))
	if w.expect(w.use("s", at(0, 0), nil), nil); w.lost(post) != 8-1 {
		t.Errorf("the post has lost %d", w.lost(post))
	}
}

func TestAMisspeltIDInAScriptIsAnError(t *testing.T) {
	w := newWorld(t, "", `command{name = "try", run = function(p)
  for _, f in ipairs{ability_cooldown, revoke_ability, effect_stacks, remove_effect} do p:tell(select(2, pcall(f, p, "typo"))) end
end}`)
	w.expect(w.ann.Player().Run("try"), nil)
	if told := strings.Join(w.ann.Told(), "\n"); strings.Count(told, "the content has no") != 4 {
		t.Errorf("the script got:\n%s", told)
	}
}

func TestACastEndsWhenItsAbilityIsTakenAway(t *testing.T) {
	w := newWorld(t, `abilities.gift = { name = "Gift", aim = "self", granted = true, cast = "1s" }`)
	w.expect(w.Grant(w.ann.Player(), "gift"), nil)
	w.expect(w.use("gift", at(0, 0), nil), nil)
	w.Advance(500 * time.Millisecond)
	w.expect(w.Revoke(w.ann.Player(), "gift"), nil)
	if w.Advance(time.Second); len(w.used) > 0 {
		t.Errorf("%v went off", w.used)
	}
}
