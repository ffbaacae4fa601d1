package content_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// withGuide returns the sample world, with the files that a page of the manual adds to it.
func withGuide(t *testing.T, page string) fstest.MapFS {
	files := fstest.MapFS{}
	fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[path] = &fstest.MapFile{Data: []byte(read(t, path))}
		}
		return nil
	})
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(?:#|--) content/(\\S+)\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/"+page), -1) {
		files[block[1]] = &fstest.MapFile{Data: []byte(block[2])}
	}
	return files
}

// probe gives a test a plugin's service.
func probe[T any](plugin string, service *T) game.Plugin {
	return game.Plugin{ID: "probe_" + plugin, Requires: []string{plugin}, Setup: func(s game.Setup) (err error) {
		*service, err = game.Use[T](s)
		return err
	}}
}

func useAbility(c *gametest.Client, id string, target game.Entity) error {
	return c.Act(gametest.Action{Name: abilities.UseAction, Data: []byte(id), Target: target, Aim: target.Position().Sub(c.Player().Position())})
}

func TestTheCombatGuideAddsAnAbilityAndABoss(t *testing.T) {
	files := withGuide(t, "combat.md")
	if lines := strings.Count(string(files["frostbolt.toml"].Data), "\n"); lines >= 20 {
		t.Errorf("the ability takes %d lines", lines)
	}
	var fights *combat.Service
	w := gametest.New(t, gametest.Config{Plugins: append(plugins(), probe(combat.ID, &fights)), Content: files})
	ann := w.Join(gametest.Character{Name: "Ann", Choices: map[string]string{"class": "mage"}, Stats: game.Stats{Health: 50, Level: 2, Experience: 100}})
	ogre := nearest(ann, named("Ogre"))
	_ = ann.Player().Teleport(ogre.Position().Add(game.Vec3{X: 3}))
	if err := useAbility(ann, "frostbolt", ogre); err != nil {
		t.Fatal(err)
	}
	if w.Advance(1500 * time.Millisecond); fights.Health(ogre) == 1 || ogre.Speed() != 0.5 || ann.Player().Stats().Health != 55 {
		t.Fatalf("the ogre has %v of its health and a speed of %v, and Ann %+v", fights.Health(ogre), ogre.Speed(), ann.Player().Stats())
	}

	fights.Damage(combat.Hit{Attacker: ann.Player(), Target: ogre, Damage: 440})
	hunters := 0
	for range 3 * time.Second / game.Tick {
		fights.Heal(combat.Heal{Target: ann.Player(), Amount: 100})
		w.Step()
	}
	for _, e := range fights.Within(w.Zone(""), combat.Area{Centre: ogre.Position(), Radius: 20}) {
		if fights.Target(e) == ann.Player() {
			hunters++
		}
	}
	if seen, _ := gametest.Read(ann, ogre, rpc.AffectedComponent); hunters != 3 || !strings.Contains(strings.Join(seen.Effects, " "), "fury") {
		t.Errorf("in the second phase %d monsters are after Ann, and the ogre has %v", hunters, seen.Effects)
	}
}

func TestEachClassBeatsAWolfWithAllItsAbilities(t *testing.T) {
	for _, class := range []string{"warrior", "ranger", "mage"} {
		w := newSample(t)
		ann := w.Join(gametest.Character{Name: "Ann", Zone: "ember", Choices: map[string]string{"class": class}})
		ann.Player().SetStats(game.Stats{Health: 1, Level: 1, Experience: 260}) // level 3, which heals
		calls := ann.Calls(rpc.Abilities)
		known := calls[len(calls)-1].Args[0].([]string)
		wolf := nearest(ann, named("Ash wolf"))
		for _, other := range ann.Player().Zone().Near(wolf.Position(), 40, nil) {
			if other != wolf {
				other.Remove()
			}
		}
		_ = ann.Player().Teleport(wolf.Position().Add(game.Vec3{X: 3}))
		w.Advance(200 * time.Millisecond)
		for tick := 0; alive(ann, wolf) && alive(ann, ann.Player()) && tick < 600; tick++ {
			_ = useAbility(ann, known[tick%len(known)], wolf)
			w.Step()
		}
		if len(known) != 4 || alive(ann, wolf) {
			t.Errorf("a %s knows %v, and has not won: %+v", class, known, ann.Player().Stats())
		}
	}
}
