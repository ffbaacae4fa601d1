package server

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/node/drain"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// hang stops the room's ticks until wake is called, or the test ends.
func (r *realm) hang(at *room.Room) (wake func()) {
	woken := make(chan struct{})
	wake = sync.OnceFunc(func() { close(woken) })
	r.t.Cleanup(wake)
	at.Zone.Post(func() { <-woken })
	return wake
}

func TestCrashCutsADrainShortAndForgetsAHungZone(t *testing.T) {
	r := newRealm(t)
	a := r.start()
	r.join(r.enrol(1)[0])
	r.start()
	n := a.current.Load()
	hung := n.rooms.All()[0]
	r.hang(hung)

	stopped := make(chan error, 1)
	go func() { stopped <- a.stop() }()
	apptest.Eventually(t, "the drain begins", n.drainer.Draining)
	n.tasks.Go(func() { panic("a broken invariant") })
	apptest.Eventually(t, "the server stops", func() bool { return len(stopped) > 0 })
	if err := <-stopped; err == nil || !strings.Contains(err.Error(), "a broken invariant") {
		t.Errorf("Serve returned %v", err)
	}
	// Otherwise the next run's plugins would wait for it in every EachZone.
	apptest.Eventually(t, "the zone is abandoned", func() bool { return !hung.Zone.Deliver(func() {}) })
}

func TestDrainGivesUpWhenTheOtherNodesStopToo(t *testing.T) {
	r := newRealm(t)
	a := r.start()
	c := r.join(r.enrol(1)[0])
	b := r.start()
	n := a.current.Load()
	wake := r.hang(n.rooms.All()[0])

	drained := make(chan error, 1)
	go func() {
		_, err := n.drainer.Drain()
		drained <- err
	}()
	apptest.Eventually(t, "the drain begins", n.drainer.Draining)
	r.check(b.stop())
	wake()
	if err := <-drained; !errors.Is(err, drain.ErrAlone) {
		t.Errorf("the drain ended with %v", err)
	}
	r.ask(c, "look", "")
}

func TestDrainDoesNotCountAPlayerWhoLeftAsMoved(t *testing.T) {
	r := newRealm(t)
	a := r.start()
	n, id := a.current.Load(), r.enrol(1)[0]
	r.joinWith(r.pass(id, nil), bots.Options{Via: func(addr string) (string, error) {
		if addr == a.Addr().String() {
			return addr, nil
		}
		n.sessions.Of(id.CharacterID)[0].Close(reason.Kicked(""))
		return "", errors.New("a firewall is in the way")
	}})
	r.start()
	r.expect(command.Drain{NodeID: n.member.ID}, command.Done, "Moved 0 players to other nodes.")
}
