package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// budget is about what the transport leaves of a datagram.
const budget = 1130

// A sim is a world of walkers, some of them watched by clients over a seeded,
// faulty network.
type sim struct {
	t       testing.TB
	size    float64
	random  *rand.Rand
	world   *World
	actors  map[uint32]*actor
	order   []*actor
	clients []*client
	lastID  uint32

	loss   float64
	jitter int // the most ticks that a datagram is held
	thin   bool
}

// An actor is the truth about an entity.
type actor struct {
	entity     *Entity
	body       movement.Body
	vx, vz     float64
	components map[uint8][]byte
}

type client struct {
	*actor
	viewer *Viewer
	view   *View
	silent bool
	last   []byte // the newest snapshot sent, if any was this tick
	// arrived is every snapshot that got through, in the order that it did.
	arrived [][]byte

	down    map[uint32][][]byte
	up      map[uint32][]movement.Ack
	receipt movement.Receipt
}

func newSim(t testing.TB, seed uint64, size float64) *sim {
	return &sim{t: t, size: size, random: rand.New(rand.NewPCG(seed, 0)), world: NewWorld(geom.Box{Max: geom.Vec{X: size, Z: size}}), actors: map[uint32]*actor{}}
}

func (s *sim) add(x, z float64) *actor {
	s.lastID++
	a := &actor{body: movement.Body{X: x, Y: s.random.Float64() * 250, Z: z}, components: map[uint8][]byte{}}
	a.entity = s.world.Add(s.lastID, a.body)
	s.set(a, KindName, fmt.Appendf(nil, "Walker%d", s.lastID))
	s.set(a, KindLook, le.AppendUint32(nil, s.lastID))
	s.actors[s.lastID], s.order = a, append(s.order, a)
	return a
}

func (s *sim) scatter(count int) {
	for range count {
		s.turn(s.add(s.random.Float64()*s.size, s.random.Float64()*s.size), movement.WalkSpeed)
	}
}

func (s *sim) turn(a *actor, speed float64) {
	a.body.Yaw = s.random.Float64() * 2 * math.Pi
	a.vx, a.vz = -math.Sin(a.body.Yaw)*speed/movement.TickRate, -math.Cos(a.body.Yaw)*speed/movement.TickRate
}

func (s *sim) set(a *actor, kind uint8, data []byte) {
	if err := a.entity.Set(kind, data); err != nil {
		s.t.Fatal(err)
	}
	a.components[kind] = data
}

func (s *sim) remove(a *actor) {
	a.entity.Remove()
	delete(s.actors, a.entity.ID())
}

func (s *sim) watch(a *actor) *client {
	const epoch = 5
	c := &client{
		actor: a, viewer: s.world.NewViewer(a.entity, epoch), view: NewView(epoch),
		down: map[uint32][][]byte{}, up: map[uint32][]movement.Ack{},
	}
	s.clients = append(s.clients, c)
	return c
}

// move is the zone's part of a tick.
func (s *sim) move() {
	for _, a := range s.order {
		if x := a.body.X + a.vx; x < 0 || x > s.size {
			a.vx = -a.vx
		}
		if z := a.body.Z + a.vz; z < 0 || z > s.size {
			a.vz = -a.vz
		}
		a.body.X += a.vx
		a.body.Z += a.vz
		a.entity.Move(a.body)
	}
	s.world.Commit(time.UnixMilli(int64(s.world.tick) * 50))
}

func (s *sim) run(ticks int) {
	for range ticks {
		s.move()
		for _, c := range s.clients {
			s.exchange(c)
		}
	}
}

func (s *sim) exchange(c *client) {
	now := s.world.tick
	c.last = c.viewer.Append(nil, c.body, c.receipt, budget, s.thin)
	if len(c.last) > budget {
		s.t.Fatalf("a snapshot of %d bytes", len(c.last))
	}
	if at := now + uint32(s.random.IntN(s.jitter+1)); c.last != nil && s.random.Float64() >= s.loss {
		c.down[at] = append(c.down[at], c.last)
	}
	c.arrived = append(c.arrived, c.down[now]...)
	for _, data := range c.down[now] {
		if err := c.view.Apply(data); err != nil && !errors.Is(err, ErrStale) {
			s.t.Fatal(err)
		}
	}
	if at := now + uint32(s.random.IntN(s.jitter+1)); !c.silent && s.random.Float64() >= s.loss {
		c.up[at] = append(c.up[at], c.view.Ack())
	}
	c.receipt.Heard = false
	for _, ack := range c.up[now] {
		c.receipt = movement.Receipt{Ack: ack, Heard: true}
	}
	delete(c.down, now)
	delete(c.up, now)
}

func (c *client) distance(a *actor) float64 {
	return math.Hypot(a.body.X-c.body.X, a.body.Z-c.body.Z)
}

func (c *client) seen() map[uint32]*Seen {
	all := map[uint32]*Seen{}
	for e := range c.view.Others() {
		all[e.ID] = &e
	}
	return all
}

func offBy(e *Seen, b movement.Body) float64 {
	return math.Hypot(math.Hypot(float64(e.X)-b.X, float64(e.Z)-b.Z), float64(e.Y)-b.Y)
}

// differences returns the first way in which the client's view is not the truth.
func (s *sim) differences(c *client) error {
	seen := c.seen()
	if len(seen) != c.view.Len() {
		return fmt.Errorf("Len is %d, with %d distinct entities", c.view.Len(), len(seen))
	}
	for id, e := range seen {
		a := s.actors[id]
		switch {
		case a == nil || c.distance(a) > enterRange+leaveMargin+0.01:
			return fmt.Errorf("entity %d has gone, but is still seen", id)
		case offBy(e, a.body) > 0.02 || e.Airborne != a.body.Airborne || math.Abs(math.Remainder(e.Yaw()-a.body.Yaw, 2*math.Pi)) > 0.01:
			return fmt.Errorf("entity %d is %+v, but is seen as %+v", id, a.body, e)
		}
	}
	seen[c.entity.ID()] = c.view.Self()
	for id, a := range s.actors {
		e := seen[id]
		if e == nil {
			if c.distance(a) <= SightRange {
				return fmt.Errorf("entity %d is %.1f m away, but is not seen", id, c.distance(a))
			}
			continue
		}
		for kind := range uint8(8) {
			if want, got := a.components[kind], e.Component(kind); !bytes.Equal(got, want) || e.Has(kind) != (want != nil) {
				return fmt.Errorf("entity %d has %q of kind %d, but is seen with %q", id, want, kind, got)
			}
		}
	}
	return nil
}

// disturb does one of everything that can happen to an entity.
func (s *sim) disturb() {
	a := s.order[len(s.clients)+s.random.IntN(len(s.order)-len(s.clients))]
	kind := uint8(2 + s.random.IntN(4))
	switch s.random.IntN(8) {
	case 0:
		s.remove(a)
	case 1:
		s.scatter(1)
	case 2:
		a.body.X, a.body.Z = s.random.Float64()*s.size, s.random.Float64()*s.size
	case 3:
		s.turn(a, float64(s.random.IntN(3))*movement.SprintSpeed/2)
	case 4:
		a.body.Airborne = !a.body.Airborne
	case 5:
		a.entity.Unset(kind)
		delete(a.components, kind)
	default:
		s.set(a, kind, bytes.Repeat([]byte{byte(s.random.Int())}, s.random.IntN(40)))
	}
}

func (s *sim) freeze() {
	for _, a := range s.order {
		a.vx, a.vz = 0, 0
	}
}

// losslessTick fills the world with players who acknowledge everything, and warms
// it up. It returns the server's part of a tick, which gives the bytes encoded.
func (s *sim) losslessTick(players int) func() int {
	s.scatter(players)
	for _, a := range s.order {
		s.watch(a)
	}
	buffer := make([]byte, 0, budget)
	tick := func() (sent int) {
		s.move()
		all := movement.Receipt{Ack: movement.Ack{Epoch: 5, Tick: s.world.tick - 1, Earlier: math.MaxUint32}, Heard: true}
		for _, c := range s.clients {
			sent += len(c.viewer.Append(buffer, c.body, all, budget, false))
		}
		return sent
	}
	for range 60 {
		tick()
	}
	return tick
}
