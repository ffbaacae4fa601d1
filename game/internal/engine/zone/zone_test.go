package zone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

func stopping(id string, log *[]string, stop func() error) game.Plugin {
	return declare(id, func(s game.Setup) {
		s.OnStop(func(context.Context) error {
			*log = append(*log, id)
			return stop()
		})
	})
}

func TestStoppingIsFinalAndReportsEveryFailure(t *testing.T) {
	var stopped []string
	rt := load(t,
		stopping("a", &stopped, func() error { return errors.New("disk full") }),
		stopping("b", &stopped, func() error { return nil }),
		stopping("c", &stopped, func() error { panic("oops") }))
	if err := rt.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	const want = "stop plugin c: a plugin panicked in stop: oops\nstop plugin a: disk full"
	for range 2 {
		if err := rt.Stop(t.Context()); fmt.Sprint(err) != want || !slices.Equal(stopped, []string{"c", "b", "a"}) {
			t.Errorf("stopped %v with the error %q", stopped, err)
		}
	}
	if rt.Start(t.Context()) == nil {
		t.Error("the plugins started again")
	}
}

func TestAFailedStartStopsWhatHadStarted(t *testing.T) {
	var stopped []string
	fine := func() error { return nil }
	rt := load(t, stopping("a", &stopped, fine),
		declare("b", func(s game.Setup) { s.OnStart(func(context.Context) error { return errors.New("no licence") }) }),
		stopping("c", &stopped, fine))
	if err := rt.Start(t.Context()); fmt.Sprint(err) != "start plugin b: no licence" || !slices.Equal(stopped, []string{"a"}) {
		t.Errorf("stopped %v with the error %q", stopped, err)
	}
}

func TestEachPluginIsChargedItsOwnTimeAndPanics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type ping struct{}
		rt := load(t,
			declare("outer", func(s game.Setup) {
				s.System("work", func(z game.Zone) {
					time.Sleep(time.Millisecond)
					z.Emit(&ping{})
					z.After(0, func() { time.Sleep(10 * time.Millisecond) })
				})
			}),
			declare("inner", func(s game.Setup) {
				game.On(s, func(game.Zone, *ping) {
					time.Sleep(3 * time.Millisecond)
					panic("oops")
				})
			}))
		z := open(t, rt, nil)
		total := z.Step().Total() + z.Step().Total()
		want := []PluginStats{
			{ID: "outer", Spent: 12 * time.Millisecond},
			{ID: "inner", Spent: 6 * time.Millisecond, Panics: 2, LastPanic: "hook on zone.ping: oops"},
		}
		if got := rt.Plugins(); !slices.Equal(got, want) || total != 18*time.Millisecond {
			t.Errorf("in %v, got %+v, want %+v", total, got, want)
		}
	})
}

func TestAFullInboxRefusesPostsButNotResults(t *testing.T) {
	z := open(t, load(t), nil)
	ran := 0
	count := func() { ran++ }
	for range maxInbox {
		z.Post(count)
	}
	if z.Post(count) || !z.Deliver(func() { z.Post(count) }) {
		t.Error("a full inbox took a post, or refused a result")
	}
	if z.Step(); ran != maxInbox {
		t.Errorf("one tick ran %d messages, want %d", ran, maxInbox)
	}
	if z.Close(); ran != maxInbox+1 || z.Deliver(count) {
		t.Errorf("after closing, %d messages had run, or the zone took another", ran)
	}
}

// slowLedger holds each transfer until the test answers it.
type slowLedger struct {
	clock
	transfer ledger.Transfer
	done     func(ledger.Receipt, error)
}

func (l *slowLedger) Transfer(t ledger.Transfer, done func(ledger.Receipt, error)) {
	l.transfer, l.done = t, done
}

func TestNoSaveCanUndoTheStateOfATransfer(t *testing.T) {
	var quest, steps game.State[game.Player, int]
	slow := new(slowLedger)
	z := open(t, load(t, declare("q", func(s game.Setup) {
		quest, steps = game.PlayerState[int](s, "quest"), game.PlayerState[int](s, "steps")
	})), slow)
	p := join(t, z, 1, Saved{StateVersion: 10})

	steps.Set(p, 1)
	z.Transfer(game.Transfer{Reason: "reward", Changes: []game.Change{quest.Change(p, func(n *int) { *n++ })}}, nil)
	steps.Set(p, 2)
	during, party := p.Saved(), slow.transfer.Parties[0]

	var last Saved
	z.Leave(p, func(c Character) { last = c.Saved })
	slow.done(ledger.Receipt{}, nil)
	z.Step()

	got := fmt.Sprintf("%d %s, %d %s, %d %s", during.StateVersion, during.State, party.StateVersion, party.State, last.StateVersion, last.State)
	if want := `11 {"q.steps":1}, 12 {"q.quest":1,"q.steps":1}, 13 {"q.quest":1,"q.steps":2}`; got != want {
		t.Errorf("the versions are\n%s, want\n%s", got, want)
	}
}
