package zone

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

func TestStateThatNoPluginClaimsIsKept(t *testing.T) {
	var level game.State[game.Player, int]
	z := open(t, load(t, declare("q", func(s game.Setup) { level = game.PlayerState[int](s, "level") })), nil)
	p := join(t, z, 1, Saved{State: []byte(`{"q.level.unreadable":"high","gone.id":9007199254740993,"gone.id.version":3,"odd\u0001":1}`)})
	level.Set(p, level.Get(p)+1)
	if got, want := string(p.Saved().State), `{"gone.id":9007199254740993,"gone.id.version":3,"odd\u0001":1,"q.level":1,"q.level.unreadable":"high"}`; got != want {
		t.Errorf("saved %s, want %s", got, want)
	}

	_, err := z.Join(Character{ID: 2, Saved: Saved{State: []byte("[]")}}, new(walker))
	if err == nil || !strings.Contains(err.Error(), "not a JSON object") || z.Entities() != 1 {
		t.Errorf("joining with a list for state gave %v, and %d entities", err, z.Entities())
	}
}

func TestUnreadableStateIsLoggedWithItsCause(t *testing.T) {
	rt := load(t, declare("q", func(s game.Setup) { game.PlayerState[int](s, "level") }))
	var log strings.Builder
	rt.options.Log = slog.New(slog.NewTextHandler(&log, nil))
	join(t, open(t, rt, nil), 1, Saved{State: []byte(`{"q.level":"high"}`)})
	for _, want := range []string{"level=ERROR", "character=Walker", "q.level", "cannot unmarshal string", "game.Upgrade"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("want %q in the log:\n%s", want, &log)
		}
	}
}

func TestStateThatWouldNotBeSavedCannotBeSet(t *testing.T) {
	var (
		opened game.State[game.Zone, int]
		visits game.State[game.Player, int]
	)
	z, err := load(t, declare("q", func(s game.Setup) {
		opened, visits = game.ZoneState[int](s, "opened"), game.PlayerState[int](s, "visits")
		game.On(s, func(game.Zone, *game.ZoneSaving) { t.Error("an overflow copy says that it is being saved") })
	})).NewZone(Config{ID: "island", Host: clock{}, Overflow: func() bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	defer z.Close()
	for _, err := range []error{opened.Set(z, 1), opened.Update(z, func(n *int) { *n++ }), opened.Err(z)} {
		if !errors.Is(err, game.ErrNotSaved) || string(z.SavedState()) != "{}" {
			t.Errorf("in an overflow copy, got %v and the state %s", err, z.SavedState())
		}
	}
	p := join(t, z, 1, Saved{})
	z.Leave(p, func(Character) {})
	if err := visits.Set(p, 1); !errors.Is(err, game.ErrGone) {
		t.Errorf("for a player who has left, got %v", err)
	}
}
