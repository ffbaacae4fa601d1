package game_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestMistakesStopStartUp(t *testing.T) {
	run := func(game.Player, string) error { return nil }
	handle := func(game.Player, []any) error { return nil }
	encode := func(dst []byte, _ *int) []byte { return dst }
	one := func(setup func(game.Setup)) []game.Plugin { return []game.Plugin{plugin("a", setup)} }
	twice := func(setup func(game.Setup)) []game.Plugin {
		return []game.Plugin{plugin("a", setup), plugin("b", setup)}
	}
	use := game.Plugin{ID: "b", Setup: func(s game.Setup) error {
		_, err := game.Use[int](s)
		return err
	}}

	for want, plugins := range map[string][]game.Plugin{
		`two plugins have the id "a"`:              {plugin("a", nil), plugin("a", nil)},
		`plugin "a" requires "b", which is not in`: {plugin("a", nil, "b")},
		"cycle: b -> c -> b":                       {plugin("a", nil, "b"), plugin("b", nil, "c"), plugin("c", nil, "b")},
		`the plugin id "My Game" must be`:          {plugin("My Game", nil)},
		"set up plugin a: no key":                  {{ID: "a", Setup: func(game.Setup) error { return errors.New("no key") }}},
		"panicked in setup: oops":                  one(func(game.Setup) { panic("oops") }),
		"the command /roll exists already":         twice(func(s game.Setup) { s.Command(game.Command{Name: "roll", Run: run}) }),
		`there is no role "mod"`:                   one(func(s game.Setup) { s.Command(game.Command{Name: "roll", Role: "mod", Run: run}) }),
		`there is no role "owner"`:                 one(func(s game.Setup) { s.Page(game.Page{Role: "owner"}) }),
		"plugin a handles Dice.roll already":       twice(func(s game.Setup) { s.Handle(dice, "roll", handle) }),
		"Dice.rolled is not a call that clients":   one(func(s game.Setup) { s.Handle(dice, "rolled", handle) }),
		"two different RPC groups are named G":     twice(func(s game.Setup) { s.Serve(&game.Group{Name: "G"}) }),
		"plugin a replicates int as kind 40":       twice(func(s game.Setup) { game.Replicate(s, 40, encode) }),
		"kind 1 is the engine's":                   one(func(s game.Setup) { game.Replicate(s, 1, encode) }),
		"plugin a provides the service int":        twice(func(s game.Setup) { game.Provide(s, 1) }),
		"comes from plugin a: add that to":         {plugin("a", func(s game.Setup) { game.Provide(s, 1) }), use},
		"no plugin that b requires provides":       {use},
		"the state a.x is registered twice": one(func(s game.Setup) {
			game.PlayerState[int](s, "x")
			game.ZoneState[int](s, "x")
		}),
		"waystone_a_n is registered twice": one(func(s game.Setup) {
			s.Counter("n", "")
			s.Gauge("n", "")
		}),
	} {
		failsWith(t, gametest.Check(gametest.Config{Plugins: plugins}), want)
	}
}

func TestPluginsStartInOrderAndStopInReverse(t *testing.T) {
	var log []string
	noting := func(id string, requires ...string) game.Plugin {
		return plugin(id, func(s game.Setup) {
			var running context.Context
			s.OnStart(func(ctx context.Context) error {
				running, log = ctx, append(log, "start "+id)
				return nil
			})
			game.On(s, func(game.Zone, *game.ZoneClosing) { log = append(log, fmt.Sprint("close ", id, " ", running.Err())) })
			s.OnStop(func(context.Context) error {
				log = append(log, fmt.Sprint("stop ", id, " ", running.Err()))
				return nil
			})
		}, requires...)
	}
	t.Run("run", func(t *testing.T) {
		gametest.New(t, gametest.Config{Plugins: []game.Plugin{noting("a", "b"), noting("b"), noting("c")}})
	})
	equal(t, log, []string{
		"start b", "start a", "start c", "close b <nil>", "close a <nil>", "close c <nil>",
		"stop c context canceled", "stop a context canceled", "stop b context canceled",
	})
}

func TestServicesReachThePluginsThatRequireThem(t *testing.T) {
	var got fmt.Stringer
	gametest.New(t, gametest.Config{Plugins: []game.Plugin{
		{ID: "user", Requires: []string{"clock"}, Setup: func(s game.Setup) (err error) {
			got, err = game.Use[fmt.Stringer](s)
			return err
		}},
		plugin("clock", func(s game.Setup) { game.Provide[fmt.Stringer](s, game.Tick) }),
	}})
	equal(t, got.String(), "50ms")
}

func TestSettingsMetricsAndPages(t *testing.T) {
	w := gametest.New(t, gametest.Config{Settings: map[string]string{"GREETING": "hello"}, Plugins: []game.Plugin{
		plugin("door", func(s game.Setup) {
			greeting, joins := s.Setting("GREETING"), s.Counter("joins_total", "Joins.")
			game.On(s, func(game.Zone, *game.Joined) { joins.Add(1) })
			s.Page(game.Page{Title: "Door", Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, greeting) })})
		}),
	}})
	w.Join(gametest.Character{Name: "Alice"}).Rejoin()
	equal(t, w.Metric("waystone_door_joins_total"), 2)

	page := httptest.NewRecorder()
	w.Page("Door").ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	equal(t, page.Body.String(), "hello")
}

func TestPluginsAddKindsOfContent(t *testing.T) {
	type herb struct {
		Weight int `content:"weight,min=1"`
	}
	var herbs map[string]herb
	check := func(text string) error {
		return gametest.Check(gametest.Config{
			Content: fstest.MapFS{"world.toml": {Data: []byte(text + "\n" + woods)}},
			Plugins: []game.Plugin{plugin("garden", func(s game.Setup) { s.Content().Decode("herbs", &herbs) })},
		})
	}
	equal(t, check("[herbs.sage]\nweight = 3"), nil)
	equal(t, herbs, map[string]herb{"sage": {3}})
	failsWith(t, check("[herbs.sage]\nweight = 0"), "world.toml:2")
}

func TestSetupCannotBeUsedLater(t *testing.T) {
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{plugin("late", func(s game.Setup) {
		game.On(s, func(game.Zone, *game.ZoneOpened) { s.System("late", func(game.Zone) {}) })
	})}})
	equal(t, w.Panics(), []string{"plugin late, hook on game.ZoneOpened: game.Setup was used after the plugin's Setup returned"})
}
