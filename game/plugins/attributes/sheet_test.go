package attributes_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestModifiersAddAndThenScale(t *testing.T) {
	w := newWorld(t, rules, "")
	p := w.Join(gametest.Character{Name: "Ann"}).Player()
	sheet, strength := w.Of(p), w.a("strength")
	want(t, "the default class", sheet.Class()+" "+w.values(p, "strength", "damage", "mana"), "warrior strength=14 damage=8 mana=0/0")

	sheet.Modify("might", attributes.Modifier{Attribute: strength, Percent: 10})
	want(t, "events", w.takeEvents(), "[strength 14>15.4/0 damage 8>8.7/0]")
	sheet.ModifyTimes("feast", 3, attributes.Modifier{Attribute: strength, Add: 2})
	want(t, "two names", w.values(p, "strength", "damage"), "strength=22 damage=12")
	sheet.ModifyTimes("might", 2, attributes.Modifier{Attribute: strength, Percent: -50})
	want(t, "one replaced", w.values(p, "strength"), "strength=5")
	sheet.Modify("might", attributes.Modifier{Attribute: strength, Add: 1000})
	want(t, "past the bound", w.values(p, "strength"), "strength=100")
	sheet.Modify("might", attributes.Modifier{Attribute: strength, Add: math.NaN()})
	want(t, "not a number", w.values(p, "strength"), "strength=0")
	sheet.Unmodify("might")
	sheet.Unmodify("feast")
	want(t, "none", w.values(p, "strength", "damage"), "strength=14 damage=8")
}

func TestASheetDoesNotDependOnItsHistory(t *testing.T) {
	w := newWorld(t, rules, "")
	ids, random := []string{"strength", "damage", "health", "mana"}, rand.New(rand.NewPCG(1, 2))
	changed, left := w.Of(w.spawnWolf(t)), map[string]attributes.Modifier{}
	for range 300 {
		name := fmt.Sprint(random.IntN(6))
		left[name] = attributes.Modifier{Attribute: w.a(ids[random.IntN(len(ids))]), Add: float64(random.IntN(9) - 4), Percent: float64(50 * random.IntN(3))}
		if changed.Modify(name, left[name]); random.IntN(3) == 0 {
			delete(left, name)
			changed.Unmodify(name)
		}
		fresh := w.Of(w.spawnWolf(t))
		for name, m := range left {
			fresh.Modify(name, m)
		}
		for _, id := range ids {
			want(t, id, changed.Max(w.a(id)), fresh.Max(w.a(id)))
		}
	}
}

func (w *world) spawnWolf(t testing.TB) game.Entity {
	e, err := w.Zone("").Spawn(game.Spawn{Position: w.Zone("").SpawnPoint()})
	if err != nil {
		t.Fatal(err)
	}
	w.Give(e, w.wolf)
	return e
}

func TestAMonsterHasExactlyWhatItIsGiven(t *testing.T) {
	w := newWorld(t, rules, "")
	wolf, other := w.spawnWolf(t), w.spawnWolf(t)
	want(t, "new", w.values(wolf, "health", "damage", "strength"), "health=40/40 damage=5 strength=12")
	w.Of(wolf).Modify("weak", attributes.Modifier{Attribute: w.a("strength"), Add: -4})
	want(t, "the damage that it took", w.Of(wolf).Add(w.a("health"), -99), -40)
	want(t, "weakened and dead", w.values(wolf, "health", "damage"), "health=0/40 damage=3")
	want(t, "the other", w.values(other, "health", "damage"), "health=40/40 damage=5")
	w.Of(wolf).Refill()
	want(t, "refilled", w.values(wolf, "health", "rage"), "health=40/40 rage=0/50")
}

func TestResourcesRegenerateAfterARestButNotInDeath(t *testing.T) {
	w := newWorld(t, rules, "")
	p := w.mage(nil).Player()
	sheet := w.Of(p)
	want(t, "too dear", sheet.Spend(w.a("mana"), 81), false)
	want(t, "affordable", sheet.Spend(w.a("mana"), 50), true)
	sheet.Set(w.a("rage"), 25)
	w.Advance(1900 * time.Millisecond)
	want(t, "during the rest", w.values(p, "mana", "rage"), "mana=30/80 rage=7.5/50")
	w.Advance(2 * time.Second)
	want(t, "two seconds on", w.values(p, "mana", "rage"), "mana=38/80 rage=0/50")
	sheet.Set(w.a("health"), 0)
	w.Advance(5 * time.Second)
	want(t, "dead", w.values(p, "mana"), "mana=38/80")
	p.SetStats(game.Stats{Health: 1, Level: 1})
	w.Advance(20 * time.Second)
	want(t, "revived", w.values(p, "mana"), "mana=80/80")
}

func TestOwnPointsAndResourcesAreSaved(t *testing.T) {
	w := newWorld(t, rules, "")
	ann := w.mage(nil)
	sheet, strength := w.Of(ann.Player()), w.a("strength")
	sheet.Modify("might", attributes.Modifier{Attribute: strength, Percent: 100})
	sheet.Set(strength, 50)
	want(t, "set under a modifier", sheet.Get(strength), 50)
	want(t, "points down to the bound", sheet.Add(strength, -99), -25)
	sheet.Add(strength, 7)
	sheet.Set(w.a("mana"), 12)
	sheet.Add(w.a("health"), -0.5)
	w.Restart()
	ann.Rejoin()
	want(t, "after a restart", w.values(ann.Player(), "strength", "mana", "health"), "strength=7 mana=12/80 health=80/80")
}

func TestTheOwnerIsSentEverythingAndThenOnlyChanges(t *testing.T) {
	w := newWorld(t, rules, "")
	ann, bob := w.mage(nil), w.Join(gametest.Character{Name: "Bob"})
	sent := func() (text string) {
		w.Step()
		for _, call := range ann.Calls(rpc.Attributes) {
			text += fmt.Sprint(call.Method, call.Args)
		}
		return text
	}
	want(t, "on entering", sent(), "changed[map[damage:6 health:80 mana:80 rage:0 strength:10] map[health:80 mana:80 rage:50]]progress[1 0]")
	w.Of(bob.Player()).Add(w.a("health"), -1)
	want(t, "for another's change", sent(), "")
	for range 3 {
		w.Of(ann.Player()).Add(w.a("health"), -1)
	}
	w.Of(ann.Player()).AddExperience(5)
	want(t, "a tick's changes", sent(), "changed[map[health:77] map[health:80]]progress[1 5]")
	class, _ := gametest.Read(bob, ann.Player(), rpc.ClassComponent)
	want(t, "the class that Bob sees", class.ID, "mage")
}

func TestScriptsReadSetAndModify(t *testing.T) {
	w := newWorld(t, rules, `
before("attributes.experience_gained", function(e) e.amount = e.amount * 2 end)
on("attributes.level_changed", function(e) e.player:tell("from " .. e.old) end)
on("joined", function(e)
  local p = e.player
  p:set_choice("class", "mage")
  add_experience(p, 50)
  set_attribute(p, "mana", 5)
  add_attribute(p, "strength", 1)
  modify_attributes(p, "song", {add = {strength = 3}, scale = {strength = 2}, seconds = 1})
  modify_attributes(p, "song", {add = {strength = 3}, scale = {strength = 2}, seconds = 2})
  modify_attributes(p, "curse", {add = {health = -6}})
  local mana, most = attribute(p, "mana")
  local _, why = attribute(zone.spawn{position = p:position()}, "mana")
  p:tell(table.concat({p:choice("class"), mana, most, why, item_info("helm").data.tiers[2], tostring((pcall(attribute, p, "luck")))}, " "))
end)`)
	ann := w.Join(gametest.Character{Name: "Ann"})
	w.Advance(1500 * time.Millisecond)
	want(t, "told", fmt.Sprint(ann.Told()), "[You have reached level 2. from 1 mage 5 90 That has no attributes. 2 false]")
	want(t, "during the song", w.values(ann.Player(), "strength", "health"), "strength=30 health=91/91")
	w.Advance(time.Second)
	want(t, "after it", w.values(ann.Player(), "strength", "health"), "strength=12 health=91/91")
}

// BenchmarkTick compares ticks with 3,000 sheets that stay as they are, and in which 5,000
// modifiers all change, with those of the same entities without sheets.
func BenchmarkTick(b *testing.B) {
	for _, scene := range []string{"bare", "idle", "changing"} {
		b.Run(scene, func(b *testing.B) {
			w := newWorld(b, rules, "")
			var sheets []*attributes.Sheet
			for range 3000 {
				e := w.spawnWolf(b)
				if sheets = append(sheets, w.Of(e)); scene == "bare" {
					game.Unset[attributes.Sheet](e)
				}
			}
			names, might := [...]string{"might", "feast"}, []attributes.Modifier{{Attribute: w.a("strength"), Add: 1, Percent: 5}}
			b.ReportAllocs()
			for tick := 0; b.Loop(); tick++ {
				for i := 0; scene == "changing" && i < 5000; i++ {
					sheets[i%3000].ModifyTimes(names[i/3000], 1+tick%2, might...)
				}
				w.Step()
			}
		})
	}
}
