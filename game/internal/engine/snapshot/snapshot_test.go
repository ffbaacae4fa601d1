package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

func TestViewEqualsTheWorldUnderLossAndReordering(t *testing.T) {
	for seed, network := range []struct {
		loss   float64
		jitter int
	}{{0, 0}, {0.1, 1}, {0.3, 4}, {0.6, 2}, {0.05, 12}} {
		t.Run(fmt.Sprintf("%+v", network), func(t *testing.T) {
			s := newSim(t, uint64(seed), 300)
			s.loss, s.jitter, s.checksPoses = network.loss, network.jitter, true
			s.scatter(300)
			for _, a := range s.order[:4] {
				s.watch(a)
			}
			for round := range 3 {
				for range 100 {
					for range 10 {
						s.disturb()
					}
					s.run(1)
				}
				// The network stays as bad while the views catch up.
				s.freeze()
				s.run(150)
				for _, c := range s.clients {
					if err := s.differences(c); err != nil {
						t.Fatalf("round %d: %v", round, err)
					}
				}
				for _, c := range s.clients {
					s.turn(c.actor, sprintSpeed)
				}
				s.clients[0].body.X = s.size - s.clients[0].body.X // a teleport
			}
		})
	}
}

func TestIslandPromises(t *testing.T) {
	for _, thin := range []bool{false, true} {
		s := newSim(t, 1, 256)
		s.thin = thin
		s.scatter(625) // as dense as 2,500 on the island
		c := s.watch(s.order[0])
		s.run(20)
		oldest := uint32(0)
		for tick := range 120 {
			for _, a := range s.order[tick%40*15:][:15] {
				s.turn(a, sprintSpeed)
			}
			s.run(1)
			seen := c.seen()
			for _, a := range s.order[1:] {
				e, distance := seen[a.entity.ID()], c.distance(a)
				switch {
				case distance > SightRange:
				case e == nil:
					t.Fatalf("an entity %.1f m away is not seen", distance)
				case distance < NearRange-0.001 && offBy(e, a.body) > 0.02:
					t.Fatalf("an entity %.1f m away is %v m out", distance, offBy(e, a.body))
				default:
					oldest = max(oldest, c.view.Tick()-e.Tick)
				}
			}
		}
		if want := uint32(FarInterval * (1 + bit(thin))); oldest+1 != want {
			t.Errorf("thin %v: refreshed every %d ticks, want %d", thin, oldest+1, want)
		}
	}
}

// Teleports and changes move slots between a viewer's lists, which must neither
// cost an entity its turn nor give it two poses.
func TestTurnsHoldWhileSlotsChangeLists(t *testing.T) {
	for seed := range uint64(4) {
		s := newSim(t, seed, 200)
		s.thin = seed%2 == 1
		s.scatter(200)
		c, jumper := s.watch(s.order[0]), s.add(0, 0)
		s.run(20)
		for tick := range 300 {
			if tick/20%2 == 0 && s.random.IntN(3) > 0 {
				jumper.body.X, jumper.body.Z = c.body.X, c.body.Z+float64(tick%7*3)
			}
			s.set(s.order[1+s.random.IntN(199)], 2, []byte{byte(tick)})
			before := c.view.Poses
			s.run(1)

			posed := uint64(0)
			for e := range c.view.Others() {
				posed += uint64(bit(e.Tick == c.view.Tick()))
			}
			if c.view.Poses-before != posed {
				t.Fatalf("seed %d, tick %d: %d poses for %d entities", seed, tick, c.view.Poses-before, posed)
			}
			for id, e := range c.seen() {
				if waited := c.view.Tick() - e.Tick; id != jumper.entity.ID() && waited >= FarInterval<<bit(s.thin) {
					t.Fatalf("seed %d, tick %d: entity %d has waited %d ticks", seed, tick, id, waited)
				}
			}
		}
	}
}

func TestOwnStateComesOnlyWhenGiven(t *testing.T) {
	s := newSim(t, 1, 512)
	c := s.watch(s.add(100.0/3, math.Pi))
	c.body.Airborne, c.state = true, []byte("exact")
	s.run(1)
	if string(c.view.State) != "exact" || c.view.Self().ID != c.entity.ID() || offBy(c.view.Self(), c.body) > 0.014 {
		t.Errorf("sent %+v, got %+v", c.body, c.view)
	}
	if age := c.view.Age(time.UnixMilli(130)); age != 130*time.Millisecond {
		t.Errorf("the snapshot is %v old", age)
	}
	c.state, c.vx = nil, 0.25
	if s.run(5); len(c.view.State) != 0 || math.Abs(c.view.Own.X-c.body.X) > 0.01 || !c.view.Own.Airborne {
		t.Errorf("sent %+v, got %+v", c.body, c.view)
	}
}

func TestTickAndInputKeepTheirHighBits(t *testing.T) {
	s := newSim(t, 1, 64)
	s.world.tick, s.loss, s.jitter = 5<<16-100, 0.3, 2
	c := s.watch(s.add(1, 1))
	applied, number := map[uint32]uint32{0: 0}, uint32(math.MaxUint32-50)
	for tick := range 400 {
		if number++; tick%100 == 99 {
			number += 1 << 20
		}
		c.receipt.Applied, applied[s.world.tick+1] = number, number
		if s.run(1); c.view.Applied != applied[c.view.Tick()] {
			t.Fatalf("tick %d had input %d, not %d", c.view.Tick(), applied[c.view.Tick()], c.view.Applied)
		}
	}
	if s.world.tick-c.view.Tick() > 10 {
		t.Errorf("the client is at tick %d of %d", c.view.Tick(), s.world.tick)
	}
}

func TestWalkersTakeShortPoses(t *testing.T) {
	for delay, most := range map[int]int{0: 4, 3: 4, 6: 6} {
		s := newSim(t, 1, 512)
		s.delay, s.checksPoses = delay, true
		c, other := s.watch(s.add(100, 100)), s.add(90, 100)
		s.run(100) // standing still must not lose it the right to them
		other.vx = 0.25
		for range 60 {
			if s.run(1); len(c.last) > headerSize+most {
				t.Fatalf("with a delay of %d ticks, a pose took %d bytes", delay, len(c.last)-headerSize)
			}
		}
	}
}

func TestNobodyStarvesWhenPosesAreLong(t *testing.T) {
	s := newSim(t, 1, 20)
	s.scatter(400)
	s.delay = 2 * trailLength
	c := s.watch(s.order[0])
	s.run(120)
	for range 40 {
		s.run(1)
		for e := range c.view.Others() {
			if waited := c.view.Tick() - e.Tick; waited >= movement.TickRate {
				t.Fatalf("entity %d has waited %d ticks", e.ID, waited)
			}
		}
	}
}

func TestOnlyChangesAreSent(t *testing.T) {
	s := newSim(t, 1, 512)
	c, other := s.watch(s.add(100, 100)), s.add(110, 100)
	names := 0
	for tick := range 50 {
		s.set(other, KindName, []byte("Walker2"))
		s.set(other, 2, []byte{byte(min(tick, 40))})
		s.run(1)
		names += bytes.Count(c.last, []byte("Walker2"))
	}
	if names != 1 || len(c.last) != headerSize {
		t.Errorf("the name was sent %d times, and a snapshot of a still world has %d bytes", names, len(c.last))
	}
}

func TestArrivalsAndRemovalsShowAtOnce(t *testing.T) {
	s := newSim(t, 1, 512)
	c := s.watch(s.add(100, 100))
	for range 2 * searchInterval {
		a := s.add(105, 100)
		for _, change := range []func(){func() {}, func() { a.body.X = 361 }, func() { a.body.X = 105 }, func() { s.remove(a) }, func() {}} {
			change()
			s.run(1)
			if err := s.differences(c); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestTheBoundaryDoesNotFlicker(t *testing.T) {
	for centre := 60.0; centre < 75; centre += 0.5 {
		s := newSim(t, 1, 512)
		c, pacer := s.watch(s.add(100, 100)), s.add(100+centre, 100)
		changes, before := 0, 0
		for tick := range 100 {
			pacer.body.X = 100 + centre + 1.4*math.Sin(float64(tick)/6)
			s.run(1)
			changes += bit(c.view.Len() != before)
			before = c.view.Len()
		}
		if changes > 1 {
			t.Errorf("pacing around %v m away, it entered or left %d times", centre, changes)
		}
	}
}

func TestCrowdTakesTurnsWithTheNearestFirst(t *testing.T) {
	s := newSim(t, 1, 20)
	s.scatter(500)
	c := s.watch(s.order[0])
	c.body.X, c.body.Z, c.vx, c.vz = 2, 2, 0, 0
	s.run(2 * movement.TickRate)
	var age, count [2]float64
	for range 60 {
		before := c.view.Poses
		s.run(1)
		if poses := c.view.Poses - before; c.view.Len() != 499 || poses < 139 || len(c.last) > 700 {
			t.Fatalf("%d are seen, and %d poses took %d bytes", c.view.Len(), poses, len(c.last))
		}
		for e := range c.view.Others() {
			waited, near := c.view.Tick()-e.Tick, bit(c.distance(s.actors[e.ID]) < 6)
			if neighbour := c.distance(s.actors[e.ID]) <= 20; waited >= movement.TickRate || neighbour && waited >= movement.TickRate/2 {
				t.Fatalf("entity %d has waited %d ticks", e.ID, waited)
			}
			age[near] += float64(waited)
			count[near]++
		}
	}
	if near, far := age[1]/count[1], age[0]/count[0]; near > far*0.6 {
		t.Errorf("the near wait %.1f ticks, and the others %.1f", near, far)
	}
}

// Someone at arm's reach who has waited a tick ranks the same as a distant entity
// on its turn.
func TestTheNearWinATieForRoom(t *testing.T) {
	s := newSim(t, 1, 100)
	c := s.watch(s.add(50, 50))
	s.scatter(500)
	s.run(60)
	var late, count [2]int
	for range 200 {
		s.run(1)
		for e := range c.view.Others() {
			if distance, waited := c.distance(s.actors[e.ID]), c.view.Tick()-e.Tick; distance < 7 {
				count[1], late[1] = count[1]+1, late[1]+bit(waited > 0)
			} else if distance > watchRange {
				count[0], late[0] = count[0]+1, late[0]+bit(waited >= FarInterval)
			}
		}
	}
	if late[0] == 0 || late[1]*20 >= count[1] {
		t.Errorf("%d of %d poses at arm's reach were late, and %d of %d distant ones", late[1], count[1], late[0], count[0])
	}
}

func TestALostSnapshotOfTheTickOfJoiningIsRepaired(t *testing.T) {
	s := newSim(t, 1, 20)
	s.scatter(5)
	s.run(10)
	s.move()
	c := s.watch(s.order[0])
	s.loss = 1
	s.exchange(c)
	s.loss = 0
	s.run(10)
	if err := s.differences(c); err != nil {
		t.Error(err)
	}
}

func TestPastTheLimitTheNearestAreSeen(t *testing.T) {
	s := newSim(t, 1, 80)
	c := s.watch(s.add(40, 40))
	s.scatter(2 * MaxVisible)
	s.freeze()
	s.run(150)
	seen := c.seen()
	for _, a := range s.order[1:] {
		if c.distance(a) < 20 && seen[a.entity.ID()] == nil {
			t.Fatalf("an entity %.1f m away is not among the %d seen", c.distance(a), len(seen))
		}
	}

	for _, a := range s.order[100:] {
		s.remove(a)
	}
	s.run(100)
	if err := s.differences(c); err != nil {
		t.Errorf("after the crowd has gone: %v", err)
	}
}

func TestCase03SilentClientGetsNoFlood(t *testing.T) {
	s := newSim(t, 1, 128)
	s.scatter(100)
	c := s.watch(s.order[0])
	s.run(20)

	c.silent, s.loss = true, 1
	sent := 0
	for range 15 * movement.TickRate {
		s.disturb()
		s.run(1)
		sent += bit(c.last != nil)
	}
	if sent > quietTicks+15 {
		t.Errorf("%d snapshots in 15 s of silence", sent)
	}

	c.silent, s.loss = false, 0
	s.freeze()
	s.run(10)
	if err := s.differences(c); err != nil {
		t.Error(err)
	}
}

func TestFalseAcksCostBoundedMemory(t *testing.T) {
	s := newSim(t, 1, 50)
	s.scatter(200)
	c := s.watch(s.order[0])
	for tick := range 300 {
		for _, a := range s.order {
			s.set(a, 2, []byte{byte(tick)})
		}
		s.move()
		ack := movement.Ack{Epoch: 5, Tick: []uint32{0, 1, math.MaxUint32}[tick%3], Earlier: s.random.Uint32()}
		c.viewer.Append(nil, movement.Receipt{Ack: ack, Heard: true}, nil, budget, false)
		if len(c.viewer.inFlight) > maxInFlight+ackTimeout { // its own entity never waits
			t.Fatalf("%d notices in flight", len(c.viewer.inFlight))
		}
	}
}

func TestAnotherEpochIsIgnored(t *testing.T) {
	s := newSim(t, 1, 64)
	c := s.watch(s.add(1, 1))
	s.run(1)
	if err := NewView(6).Apply(c.last); !errors.Is(err, ErrStale) {
		t.Errorf("another epoch gave %v", err)
	}
	if err := c.view.Apply(c.last); !errors.Is(err, ErrStale) {
		t.Errorf("a duplicate gave %v", err)
	}
}

func TestComponentLimits(t *testing.T) {
	s := newSim(t, 1, 64)
	c, a := s.watch(s.add(1, 1)), s.add(2, 2)
	if err := a.entity.Set(2, make([]byte, MaxComponentSize+1)); err == nil {
		t.Error("took an oversized component")
	}
	s.set(a, 2, make([]byte, MaxComponentSize))
	s.set(a, 3, make([]byte, MaxComponentSize))
	s.set(a, 6, make([]byte, MaxEntitySize-a.entity.size()-2))
	if err := a.entity.Set(7, nil); err == nil {
		t.Error("took an oversized entity")
	}
	c.state = make([]byte, MaxState)
	s.run(2)
	if err := s.differences(c); err != nil {
		t.Error(err)
	}
}

func TestNear(t *testing.T) {
	s := newSim(t, 1, 100)
	s.scatter(300)
	s.run(30)
	c := client{actor: s.order[0]}
	found := map[*Entity]bool{}
	for e := range s.world.Near(c.body.X, c.body.Z, 30) {
		found[e] = true
	}
	for _, a := range s.order {
		if found[a.entity] != (c.distance(a) <= 30) {
			t.Errorf("%.2f m away, and found: %v", c.distance(a), found[a.entity])
		}
	}
}

func TestATickAllocatesNothingForEachPlayer(t *testing.T) {
	const players = 200
	tick := newSim(t, 1, 150).losslessTick(players)
	// Tables grow now and then, and under the race detector sync.Pool drops a
	// quarter of what it is given.
	if allocations := testing.AllocsPerRun(20, func() { tick() }); allocations >= players*0.75 {
		t.Errorf("%v allocations in a tick of %d players", allocations, players)
	}
}

func FuzzView(f *testing.F) {
	s := newSim(f, 1, 150)
	s.scatter(8)
	c := s.watch(s.order[0])
	s.run(1)
	first := c.last
	for range 10 {
		s.disturb()
		s.run(1)
		f.Add(first, c.last)
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		view := NewView(5)
		for _, data := range [][]byte{first, second} {
			before := view.Ack()
			if err := view.Apply(data); err != nil && view.Ack() != before {
				t.Errorf("acknowledged a snapshot that gave %v", err)
			}
		}
		count := 0
		for e := range view.Others() {
			count++
			if math.IsNaN(float64(e.X + e.Y + e.Z)) {
				t.Errorf("decoded %+v", e)
			}
		}
		if count != view.Len() || count >= MaxVisible {
			t.Errorf("%d entities, and Len is %d", count, view.Len())
		}
	})
}

// BenchmarkTick reports the cost of moving and encoding for one player in one tick.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct {
		players int
		size    float64
	}{{250, 512}, {2500, 512}, {500, 14}} {
		b.Run(fmt.Sprintf("%d on %v m", c.players, c.size), func(b *testing.B) {
			tick, sent := newSim(b, 1, c.size).losslessTick(c.players), 0
			b.ReportAllocs()
			for b.Loop() {
				sent += tick()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.players), "ns/player")
			b.ReportMetric(float64(sent)/float64(b.N*c.players), "B/snapshot")
		})
	}
}
