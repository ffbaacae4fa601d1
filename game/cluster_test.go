package game_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// withDatabase starts a world with a database and one plugin.
func withDatabase(t *testing.T, setup func(game.Setup)) (w *gametest.World, server game.Server) {
	t.Parallel()
	w = gametest.New(t, gametest.Config{Database: true, Plugins: []game.Plugin{{ID: "test", Setup: func(s game.Setup) error {
		server = s.Server()
		setup(s)
		return nil
	}}}})
	return w, server
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wasTold(t *testing.T, c *gametest.Client, want ...string) {
	t.Helper()
	if got := c.Told(); !slices.Equal(got, want) {
		t.Errorf("%s was told %q, want %q", c.Player().Name(), got, want)
	}
}

func TestMessagesReachACharacterOnceWhereverItIs(t *testing.T) {
	var kept, fleeting game.Message[string]
	w, _ := withDatabase(t, func(s game.Setup) {
		kept = game.NewMessage(s, "kept", time.Hour, game.Player.Tell)
		fleeting = game.NewMessage(s, "fleeting", game.WhileOnline, game.Player.Tell)
	})
	ctx := t.Context()
	ann, bob := w.Join(gametest.Character{Name: "Ann", ID: 1}), w.Join(gametest.Character{Name: "Bob", ID: 2, Zone: "cave"})

	var many []string
	for i := range 300 { // more than one delivery holds
		many = append(many, fmt.Sprint(i))
		kept.SendFrom(w.Zone(""), many[i], nil, 2, 2, 99)
	}
	w.Settle()
	wasTold(t, bob, many...)

	for _, outcome := range []error{errors.New("rolled back"), nil} {
		_ = pgx.BeginFunc(ctx, w.SQL(), func(tx pgx.Tx) error {
			succeed(t, fleeting.Send(ctx, tx, fmt.Sprint(outcome), 1))
			return outcome
		})
	}
	w.Step()
	wasTold(t, ann, "<nil>")

	ann.Leave()
	bob.Leave()
	succeed(t, fleeting.Send(ctx, nil, "missed", 1), kept.Send(ctx, nil, "waited", 1, 2))
	w.Restart()
	ann.Rejoin()
	w.Skip(time.Hour - time.Second)
	ann.Rejoin()
	w.Skip(2 * time.Second)
	bob.Rejoin()
	w.Settle()
	wasTold(t, ann, "waited")
	wasTold(t, bob)

	if err := kept.Send(ctx, nil, strings.Repeat("x", game.MaxPayloadSize), 1); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a message that is too large: %v", err)
	}
}

func TestJobsRunAtTheirTimeUntilTheySucceed(t *testing.T) {
	var job game.Job[string]
	var runs, daily []game.JobRun
	w, _ := withDatabase(t, func(s game.Setup) {
		job = game.NewJob(s, "expire", func(_ context.Context, run game.JobRun, value string) error {
			if runs = append(runs, run); run.Attempt == 1 || value != "letter" {
				return errors.New("not yet")
			}
			return nil
		})
		game.Repeat(s, "daily", 24*time.Hour, func(_ context.Context, run game.JobRun) error {
			daily = append(daily, run)
			return nil
		})
	})
	due := w.Zone("").Time().Add(time.Hour)
	succeed(t, job.Schedule(t.Context(), nil, due, "letter"))
	_ = pgx.BeginFunc(t.Context(), w.SQL(), func(tx pgx.Tx) error {
		succeed(t, job.Schedule(t.Context(), tx, due, "never"))
		return errors.New("rolled back")
	})
	if w.Skip(59 * time.Minute); len(runs) != 0 {
		t.Fatal("it ran early")
	}
	w.Restart()
	w.Skip(time.Minute)
	w.Advance(3 * time.Second)
	w.Skip(time.Hour)
	if len(runs) != 2 || runs[0].Key != runs[1].Key || runs[1].Attempt != 2 || runs[0].Time.Sub(due).Abs() > time.Millisecond {
		t.Errorf("the runs are %+v", runs)
	}

	daily = nil
	w.Skip(10 * 24 * time.Hour)
	w.Settle()
	w.Skip(24 * time.Hour)
	if len(daily) != 2 || daily[0].Key == daily[1].Key || daily[1].Attempt != 1 {
		t.Errorf("ten days at once and then one more gave %+v", daily)
	}
}

func TestWatchFollowsCharactersUntilThePlayerLeaves(t *testing.T) {
	for _, database := range []bool{false, true} {
		w := gametest.New(t, gametest.Config{Database: database})
		ann, bob := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob"})
		var seen []string
		note := func(changed []game.Whereabouts) {
			for _, c := range changed {
				seen = append(seen, fmt.Sprintf("%s/%t/%s/%t", c.Name, c.Online, c.Zone, c.Deleted))
			}
		}
		ann.Player().Watch([]int64{2, 99}, note)
		ann.Player().Watch([]int64{2}, note)()
		for _, act := range []func(){
			func() {}, func() { _ = bob.Player().Travel(game.Destination{Zone: "cave"}) }, bob.Leave, ann.Rejoin, bob.Rejoin,
		} {
			act()
			w.Settle()
		}
		if want := []string{"Bob/true/meadow/false", "/false//true", "Bob/true/cave/false", "Bob/false//false"}; !slices.Equal(seen, want) {
			t.Errorf("with a database %t: %q", database, seen)
		}
	}
}

func TestOneWhoAppearsOfflineLooksExactlyOffline(t *testing.T) {
	w, server := withDatabase(t, func(game.Setup) {})
	ctx := t.Context()
	ann, bob := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob"})
	bob.Leave()
	offline, err := server.Locate(ctx, nil, "main", "bOB")
	calls := 0
	ann.Player().Watch([]int64{2}, func([]game.Whereabouts) { calls++ })
	w.Settle()

	succeed(t, err, server.SetAppearsOffline(ctx, nil, 2, true))
	bob.Rejoin()
	w.Settle()
	if hidden, err := server.Locate(ctx, nil, "", "Bob"); hidden != offline || err != nil || calls != 1 {
		t.Errorf("hidden he is %+v, and offline %+v, with %d calls (%v)", hidden, offline, calls, err)
	}
	succeed(t, server.SetAppearsOffline(ctx, nil, 2, false))
	if w.Advance(2 * game.Tick); calls != 2 {
		t.Errorf("showing himself made %d calls in all", calls)
	}
	if _, err := server.Locate(ctx, nil, "other", "Bob"); !errors.Is(err, game.ErrNoCharacter) {
		t.Errorf("in another world: %v", err)
	}
}

func TestMutesAndIgnoresAreKnownOutsideAZone(t *testing.T) {
	w, server := withDatabase(t, func(game.Setup) {})
	ann := w.Join(gametest.Character{Name: "Ann"})
	w.Join(gametest.Character{Name: "Bob", Mute: &game.Mute{Reason: "spam"}})
	ann.Player().SetIgnored(2, true, func(err error) { succeed(t, err) })
	w.Settle()
	for account := int64(1); account <= 2; account++ {
		mute, muted, err := server.Muted(t.Context(), nil, account)
		ignores, err2 := server.Ignores(t.Context(), nil, account, 3-account)
		if succeed(t, err, err2); muted != (account == 2) || ignores != (account == 1) || muted && mute.Reason != "spam" {
			t.Errorf("account %d: muted %t for %q, ignores %t", account, muted, mute.Reason, ignores)
		}
	}
}

func TestAnOptionalPluginComesFirstIfItIsListed(t *testing.T) {
	var got []string
	user := game.Plugin{ID: "user", Optional: []string{"provider"}, Setup: func(s game.Setup) error {
		service, _ := game.Use[string](s)
		got = append(got, service)
		return nil
	}}
	provider := game.Plugin{ID: "provider", Setup: func(s game.Setup) error {
		game.Provide(s, "service")
		return nil
	}}
	succeed(t, gametest.Check(gametest.Config{Plugins: []game.Plugin{user}}), gametest.Check(gametest.Config{Plugins: []game.Plugin{user, provider}}))
	if !slices.Equal(got, []string{"", "service"}) {
		t.Errorf("got %q", got)
	}
}
