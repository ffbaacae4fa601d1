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

const walkSpeed = 5

// The sim's kinds of component that are not for everyone.
const kindOwned, kindRuled = 4, 5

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
	friends map[uint32]uint32 // who is shown kindRuled of each

	loss   float64
	jitter int // the most ticks that a datagram is held
	delay  int // the ticks that every snapshot takes
	thin   bool
	// checksPoses has every pose that a client decodes compared with the truth.
	checksPoses bool
}

// An actor is the truth about an entity.
type actor struct {
	entity     *Entity
	body       movement.Body
	pitch      float64
	vx, vy, vz float64
	// past is its pose in each tick, while the sim checksPoses.
	past       map[uint32]pose
	components map[uint8][]byte
}

type client struct {
	*actor
	viewer *Viewer
	view   *View
	silent bool
	last   []byte // the newest snapshot sent, if any was this tick
	// sent is every snapshot, and arrived those that got through, in the order that they did.
	sent, arrived [][]byte
	state         []byte

	down    map[uint32][][]byte
	up      map[uint32][]movement.Ack
	receipt movement.Receipt
}

func newSim(t testing.TB, seed uint64, size float64) *sim {
	s := &sim{t: t, size: size, random: rand.New(rand.NewPCG(seed, 0)), actors: map[uint32]*actor{}, friends: map[uint32]uint32{}}
	s.world = s.newWorld(SightRange)
	return s
}

func (s *sim) newWorld(sight float64) *World {
	w := NewWorld(geom.Box{Max: geom.Vec{X: s.size, Z: s.size}}, sight)
	w.ShowToOwner(kindOwned)
	w.ShowByRule(kindRuled, func(e, viewer *Entity) bool { return s.friends[e.ID()] == viewer.ID() })
	return w
}

func (s *sim) add(x, z float64) *actor {
	s.lastID++
	a := &actor{body: movement.Body{X: x, Y: s.random.Float64() * 250, Z: z}, components: map[uint8][]byte{}}
	a.entity = s.world.Add(s.lastID, a.body)
	a.entity.Key = int64(s.lastID)
	s.set(a, KindName, fmt.Appendf(nil, "Walker%d", s.lastID))
	s.set(a, KindLook, le.AppendUint32(nil, s.lastID))
	s.actors[s.lastID], s.order = a, append(s.order, a)
	return a
}

func (s *sim) scatter(count int) {
	for range count {
		s.turn(s.add(s.random.Float64()*s.size, s.random.Float64()*s.size), walkSpeed)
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
		a.body.Y += a.vy
		a.entity.Move(a.body)
		if s.checksPoses {
			if a.past == nil {
				a.past = map[uint32]pose{}
			}
			a.past[s.world.tick+1] = poseOf(&a.body, packAngle(a.pitch))
		}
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
	c.last = c.viewer.Append(nil, c.receipt, c.state, budget, s.thin)
	c.sent = append(c.sent, c.last)
	if len(c.last) > budget {
		s.t.Fatalf("a snapshot of %d bytes", len(c.last))
	}
	if at := now + uint32(s.delay+s.random.IntN(s.jitter+1)); c.last != nil && s.random.Float64() >= s.loss {
		c.down[at] = append(c.down[at], c.last)
	}
	c.arrived = append(c.arrived, c.down[now]...)
	for _, data := range c.down[now] {
		if err := c.view.Apply(data); err != nil && !errors.Is(err, ErrStale) {
			s.t.Fatal(err)
		}
		s.checkPoses(c)
	}
	if at := now + uint32(s.random.IntN(s.jitter+1)); !c.silent && s.random.Float64() >= s.loss {
		c.up[at] = append(c.up[at], c.view.Ack())
	}
	c.receipt.Heard = false
	for _, ack := range c.up[now] {
		c.receipt.Ack, c.receipt.Heard = ack, true
	}
	delete(c.down, now)
	delete(c.up, now)
}

func (s *sim) checkPoses(c *client) {
	if !s.checksPoses {
		return
	}
	for _, p := range c.view.slots {
		if a := s.actors[p.id]; p.present && a != nil && p.pose != a.past[p.tick] {
			s.t.Fatalf("in tick %d entity %d was at %+v, but was seen at %+v", p.tick, p.id, a.past[p.tick], p.pose)
		}
	}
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
		case a == nil || a.entity.HiddenFrom(c.entity) || c.distance(a) > SightRange+approach+leaveMargin+0.01:
			return fmt.Errorf("entity %d has gone, but is still seen", id)
		case offBy(e, a.body) > 0.02 || e.Airborne != a.body.Airborne || math.Abs(math.Remainder(e.Yaw()-a.body.Yaw, 2*math.Pi)) > 0.01,
			math.Abs(e.Pitch()-a.pitch) > 0.01:
			return fmt.Errorf("entity %d is %+v, but is seen as %+v", id, a.body, e)
		}
	}
	seen[c.entity.ID()] = c.view.Self()
	for id, a := range s.actors {
		e := seen[id]
		if e == nil {
			if c.distance(a) <= SightRange && !a.entity.HiddenFrom(c.entity) {
				return fmt.Errorf("entity %d is %.1f m away, but is not seen", id, c.distance(a))
			}
			continue
		}
		for kind := range uint8(8) {
			want := a.components[kind]
			if kind == kindOwned && a != c.actor || kind == kindRuled && s.friends[id] != c.entity.ID() {
				want = nil
			}
			if got := e.Component(kind); !bytes.Equal(got, want) || e.Has(kind) != (want != nil) {
				return fmt.Errorf("entity %d has %q of kind %d, but is seen with %q", id, want, kind, got)
			}
		}
	}
	return nil
}

// disturb does one of everything that can happen to an entity.
func (s *sim) disturb() {
	a := s.order[len(s.clients)+s.random.IntN(len(s.order)-len(s.clients))]
	kind, viewer := uint8(2+s.random.IntN(4)), s.clients[s.random.IntN(len(s.clients))]
	switch s.random.IntN(14) {
	case 0:
		s.remove(a)
	case 1:
		s.scatter(1)
	case 2:
		a.body.X, a.body.Z = s.random.Float64()*s.size, s.random.Float64()*s.size
	case 3:
		s.turn(a, float64(s.random.IntN(3))*sprintSpeed/2)
	case 4:
		a.body.Airborne = !a.body.Airborne
	case 5:
		a.entity.Unset(kind)
		delete(a.components, kind)
	case 6:
		a.pitch = 6 * (s.random.Float64() - 0.5)
		a.entity.SetPitch(a.pitch)
	case 7:
		a.vy = float64(s.random.IntN(3)-1) * s.random.Float64()
	case 8:
		a.entity.SetHiddenFrom(viewer.entity.Key, !a.entity.HiddenFrom(viewer.entity))
	case 9:
		s.friends[a.entity.ID()] = viewer.entity.ID() * uint32(s.random.IntN(2))
		s.set(a, kindRuled, []byte{kind})
	case 10:
		s.set(viewer.actor, kind, []byte{byte(s.random.Int())})
	default:
		s.set(a, kind, bytes.Repeat([]byte{byte(s.random.Int())}, s.random.IntN(40)))
	}
}

func (s *sim) freeze() {
	for _, a := range s.order {
		a.vx, a.vy, a.vz = 0, 0, 0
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
		for i, c := range s.clients {
			s.clients[(i+4)%players].viewer.Prefetch()
			s.clients[(i+2)%players].viewer.PrefetchSlots()
			sent += len(c.viewer.Append(buffer, all, nil, budget, false))
		}
		return sent
	}
	for range 60 {
		tick()
	}
	return tick
}
