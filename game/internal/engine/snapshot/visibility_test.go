package snapshot

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"
)

func (c *client) wasSent(text string) bool {
	return slices.ContainsFunc(c.sent, func(data []byte) bool { return bytes.Contains(data, []byte(text)) })
}

// Two worlds differ only in a hidden walker and what it carries, and their clients
// must be sent the very same bytes.
func TestNoByteAboutAHiddenEntityIsSent(t *testing.T) {
	var sent [2][][]byte
	for world := range sent {
		s := newSim(t, 1, 100)
		s.scatter(30)
		c := s.watch(s.order[0])
		s.run(5)
		ghost, torch := s.add(c.body.X, c.body.Z), s.add(c.body.X, c.body.Z)
		ghost.entity.SetHidden(true)
		torch.entity.SetParent(ghost.entity)
		if err := ghost.entity.SetSight(500); err != nil {
			t.Fatal(err)
		}
		if world == 1 {
			s.remove(torch)
			s.remove(ghost)
		}
		for tick := range 100 {
			ghost.body.X, torch.body.X = c.body.X+float64(tick%9), c.body.X+float64(tick%5)
			s.set(ghost, 2, []byte{byte(tick)})
			s.run(1)
		}
		sent[world] = c.sent
	}
	if !slices.EqualFunc(sent[0], sent[1], bytes.Equal) {
		t.Error("a hidden entity changed what was sent")
	}
}

func TestHidingAndShowingTakeOneTick(t *testing.T) {
	s := newSim(t, 1, 200)
	first, second := s.watch(s.add(100, 100)), s.watch(s.add(100, 101))
	far, carried := s.add(150, 100), s.add(150, 100)
	carried.entity.SetParent(far.entity)
	for i, step := range []struct {
		change        func()
		first, second bool
	}{
		{func() {}, true, true},
		{func() { far.entity.SetHiddenFrom(first.entity.Key, true) }, false, true},
		{func() { far.entity.SetHidden(true) }, false, false},
		{func() { far.entity.SetHiddenFrom(first.entity.Key, false) }, true, false},
		{func() { far.entity.SetHidden(true) }, false, false},
		{func() { far.entity.SetHidden(false) }, true, true},
	} {
		step.change()
		s.run(1)
		for c, want := range map[*client]bool{first: step.first, second: step.second} {
			for _, a := range []*actor{far, carried} {
				if got := c.seen()[a.entity.ID()] != nil; got != want {
					t.Errorf("step %d: %d sees %d: %v", i, c.entity.ID(), a.entity.ID(), got)
				}
			}
		}
	}
	first.entity.SetHidden(true)
	s.run(1)
	if first.view.Self() == nil || second.seen()[first.entity.ID()] != nil {
		t.Error("a hidden player must see themselves, and nobody else may")
	}
}

func TestASilentClientIsNotSentWhatWasHiddenMeanwhile(t *testing.T) {
	s := newSim(t, 1, 64)
	c, other := s.watch(s.add(1, 1)), s.add(2, 2)
	s.run(5)
	c.silent = true
	s.run(2 * quietTicks)
	other.entity.SetHidden(true)
	s.set(other, 2, []byte("secret"))
	s.run(5)
	c.silent = false
	s.run(5)
	if c.wasSent("secret") || c.view.Len() != 0 {
		t.Errorf("it sees %d others", c.view.Len())
	}
}

func TestOwnersComponentsCostOthersNothing(t *testing.T) {
	s := newSim(t, 1, 64)
	own, other := s.watch(s.add(1, 1)), s.watch(s.add(2, 2))
	s.run(10)
	for tick := range 10 {
		want := fmt.Appendf(nil, "mana %d", tick)
		s.set(own.actor, kindOwned, want)
		s.run(1)
		if got := own.view.Self().Component(kindOwned); !bytes.Equal(got, want) || len(other.last) != headerSize {
			t.Fatalf("the owner has %q, and the other was sent %d bytes", got, len(other.last))
		}
	}
	late := s.watch(s.add(3, 3))
	s.run(5)
	if late.wasSent("mana") || late.view.Len() != 2 {
		t.Error("a newcomer was sent it")
	}
}

func TestARuleIsAskedBeforeNewBytesAreSent(t *testing.T) {
	// The larger crowd's rules are asked only in turn.
	for _, players := range []int{2, 80} {
		s := newSim(t, 1, 10)
		for range players {
			s.set(s.watch(s.add(5, 5)).actor, kindRuled, []byte("old"))
		}
		a, friend := s.clients[0], s.clients[1]
		s.run(10)
		for round := range 2 * RuleInterval {
			s.friends[a.entity.ID()] = friend.entity.ID()
			s.run(RuleInterval + round%RuleInterval)
			if got := friend.seen()[a.entity.ID()].Component(kindRuled); got == nil {
				t.Fatalf("%d players: the friend lacks the component", players)
			}
			delete(s.friends, a.entity.ID())
			secret := fmt.Sprint("secret", round)
			s.set(a.actor, kindRuled, []byte(secret))
			s.run(1)
			if friend.wasSent(secret) || friend.seen()[a.entity.ID()].Has(kindRuled) || len(a.last) != headerSize {
				t.Fatalf("%d players: it was not withdrawn, or one who never had it was told", players)
			}
		}
	}
}

func TestALongSightReachesPastTheWorlds(t *testing.T) {
	s := newSim(t, 1, 2000)
	s.world = s.newWorld(10)
	c, boss, minion := s.watch(s.add(100, 100)), s.add(1000, 100), s.add(120, 100)
	if err := boss.entity.SetSight(800); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		x    float64
		seen bool
	}{{1000, false}, {890, true}, {400, true}, {120, true}, {890, true}, {920, false}, {500, true}} {
		boss.body.X, boss.vz = step.x, 0.25
		s.set(boss, 2, fmt.Append(nil, step.x))
		s.run(3 * FarInterval)
		e := c.seen()[boss.entity.ID()]
		if c.seen()[minion.entity.ID()] != nil || (e != nil) != step.seen {
			t.Fatalf("at %v it sees %v", step.x, c.seen())
		}
		lag := FarInterval * bit(c.distance(boss) > NearRange)
		if e != nil && (offBy(e, boss.body) > 0.02+0.25*float64(lag) || string(e.Component(2)) != fmt.Sprint(step.x)) {
			t.Fatalf("at %v it is seen as %+v", step.x, e)
		}
	}
	_ = boss.entity.SetSight(0)
	if s.run(FarInterval); c.view.Len() != 0 {
		t.Error("it is still seen with no sight of its own")
	}

	for i := range MaxLongSighted + 1 {
		if err := s.add(0, 0).entity.SetSight(100); (err != nil) != (i == MaxLongSighted) {
			t.Fatalf("entity %d: %v", i, err)
		}
	}
}

func TestAComputedEntityCostsOneMessage(t *testing.T) {
	s := newSim(t, 1, 512)
	c := s.watch(s.add(200, 100))
	s.run(10)
	arrow := s.add(100, 100)
	arrow.entity.SetComputed(true)
	arrow.vx = 4
	messages := 0
	for range 50 {
		s.run(1)
		messages += bit(len(c.last) > headerSize)
		if c.distance(arrow) <= SightRange && c.view.Len() != 1 {
			t.Fatalf("it is not seen from %v m", c.distance(arrow))
		}
	}
	if messages != 2 || c.view.Len() != 0 {
		t.Errorf("entering and leaving took %d messages", messages)
	}

	arrow.body.X = 190
	s.run(3)
	arrow.vx = 0
	arrow.entity.SetComputed(false)
	s.run(1)
	if e := c.seen()[arrow.entity.ID()]; math.Abs(float64(e.X)-202) > 0.01 {
		t.Errorf("when its poses are sent again, it is at %v", e.X)
	}
}
