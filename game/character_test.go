package game_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestAChoiceIsCheckedSavedAndChanged(t *testing.T) {
	faction := game.Choice{ID: "faction", Name: "Faction", Default: "dawn", Options: []game.Option{{ID: "dawn"}, {ID: "dusk"}, {ID: "noon"}}}
	var changes []string
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{{ID: "war", Setup: func(s game.Setup) error {
		s.Choice(faction)
		game.On(s, func(_ game.Zone, e *game.ChoiceChanged) { changes = append(changes, e.Old+">"+e.New) })
		return nil
	}}}})
	ann, bob := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob", Choices: map[string]string{"faction": "dusk"}})
	if p := bob.Player(); p.SetChoice("faction", "night") == nil || p.SetChoice("race", "dusk") == nil || p.SetChoice("faction", "noon") != nil {
		t.Error("only an option of the choice should be taken")
	}
	if !slices.Equal(changes, []string{"dusk>noon"}) {
		t.Errorf("the changes were %v", changes)
	}

	all := faction.Options
	for _, release := range []struct {
		options []game.Option
		want    string
	}{{all[:2], "dawn dusk"}, {all, "dawn noon"}} {
		faction.Default, faction.Options = "dusk", release.options
		w.Restart()
		ann.Rejoin()
		bob.Rejoin()
		if got := ann.Player().Choice("faction") + " " + bob.Player().Choice("faction"); got != release.want {
			t.Errorf("with another default and %d options they have %s, want %s", len(release.options), got, release.want)
		}
	}
}

func TestMistakesInChoicesAndStatsStopStartUp(t *testing.T) {
	for mistake, declare := range map[string]func(game.Setup){
		"needs options": func(s game.Setup) { s.Choice(game.Choice{ID: "a", Default: "x", Options: []game.Option{{ID: "y"}}}) },
		"twice":         func(s game.Setup) { s.Choice(game.Choice{ID: "a", Options: []game.Option{{ID: "y"}, {ID: "y"}}}) },
		"needs a Read":  func(s game.Setup) { s.Stat(game.Stat{ID: "a"}) },
		"is taken":      func(s game.Setup) { s.Stat(game.Stat{ID: "level"}); s.Stat(game.Stat{ID: "level"}) },
	} {
		err := gametest.Check(gametest.Config{Plugins: []game.Plugin{{ID: "late", Setup: func(s game.Setup) error {
			s.OnLoaded(func(game.Loaded) error {
				declare(s)
				return nil
			})
			return nil
		}}}})
		if err == nil || !strings.Contains(err.Error(), mistake) {
			t.Errorf("got %v, want %q", err, mistake)
		}
	}
}

func TestAnIncludedPluginComesAlongUnlessItIsListed(t *testing.T) {
	var order []string
	base := func(name string) game.Plugin {
		return game.Plugin{ID: "base", Setup: func(s game.Setup) error {
			game.Provide(s, name)
			return nil
		}}
	}
	use := func(s game.Setup) error {
		name, err := game.Use[string](s)
		order = append(order, name)
		return err
	}
	top := game.Plugin{ID: "top", Includes: []game.Plugin{base("stock")}, Setup: use}
	above := game.Plugin{ID: "above", Requires: []string{"top"}, Setup: use}
	for _, plugins := range [][]game.Plugin{{above, top}, {top, base("own")}} {
		if err := gametest.Check(gametest.Config{Plugins: plugins}); err != nil {
			t.Error(err)
		}
	}
	if want := []string{"stock", "stock", "own"}; !slices.Equal(order, want) {
		t.Errorf("they used %v, want %v", order, want)
	}
}

func TestAPluginAddsKeysToAnotherKind(t *testing.T) {
	var zones map[string]struct {
		Climate string `content:"climate,oneof=dry|wet,default=dry"`
	}
	check := func(keys string) error {
		return gametest.Check(gametest.Config{
			Content: fstest.MapFS{"zones.toml": {Data: []byte("[zones.field]\nname = 'Field'\nspawn = [256, 256]\n" + keys)}},
			Plugins: []game.Plugin{{ID: "weather", Setup: func(s game.Setup) error {
				s.Content().Extend("zones", &zones)
				return nil
			}}},
		})
	}
	if err := check("climate = 'wet'"); err != nil || zones["field"].Climate != "wet" {
		t.Errorf("read %v: %v", zones, err)
	}
	for keys, want := range map[string]string{"climate = 'hot'": `zones.toml:4: zones.field.climate is "hot"`, "climat = 'wet'": "portals, climate"} {
		if err := check(keys); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s gives %v, want only %q", keys, err, want)
		}
	}
}
