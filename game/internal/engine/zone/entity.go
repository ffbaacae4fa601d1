package zone

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// trailLength is how many past positions an entity keeps. A distant one is drawn
// from a pose that is a few ticks older than the moment.
const trailLength = int64(game.MaxRewind/game.Tick) + longestGap + 1

// An entity is the game.Entity that plugins see, and part of a [Player].
type entity struct {
	backend.Seal
	// self is what plugins know it as: the entity, or the Player around it.
	self game.Entity
	// listed has the entry of each of components in its column.
	listed  []*backend.Component
	encoded []encodedValue
	name    string
	pitch   float64
	flight  *flight // nil unless it is a projectile
	track   recording.Track

	hitbox game.Hitbox
	// bodyIsHitbox is set for a player who has been given no other.
	bodyIsHitbox bool

	// falling is set while the entity is in Zone.falling.
	falling bool
	route   *route // nil until it navigates
	// motion is nil until a plugin changes how the entity moves. stepping is set while
	// it is in Zone.stepping.
	motion   *movement.State
	stepping bool
	fitted   fitted

	// trail holds the position at the end of each tick before movedAt, by tick
	// modulo its length. It is written only when the entity moves.
	trail [trailLength][3]float32

	// components begins in room, so that finding one reads little memory besides.
	room       [6]any
	components []any

	// What a tick uses of a player runs on from here, to be prefetched.
	movedAt    int64
	lastStood  game.Vec3
	attachment *attachment // nil until it has been attached, or attached to
	zone       *Zone
	seen       *snapshot.Entity
	id         game.EntityID
	present    bool
	leaving    bool
	// moved is set by each move, for a player's trigger areas to be checked.
	moved bool
	body  movement.Body
}

var (
	_ game.Entity    = (*entity)(nil)
	_ backend.Entity = (*entity)(nil)
)

// Spawn implements game.Zone.
func (z *Zone) Spawn(spawn game.Spawn) (game.Entity, error) {
	e, err := z.spawn(spawn)
	if err != nil {
		return nil, err
	}
	_ = e.seen.Set(kindKey, keyOf(spawn)) // a new entity has room
	z.Emit(&game.Spawned{Entity: e})
	return e, nil
}

func (z *Zone) spawn(spawn game.Spawn) (*entity, error) {
	body, err := z.placeSpawn(spawn)
	name := game.CleanText(spawn.Name)
	switch {
	case err != nil:
		return nil, err
	case !finite(spawn.Yaw) || !finite(spawn.Pitch):
		return nil, errors.New("an entity's yaw and pitch must be finite numbers")
	case len(name) > maxNameLength:
		return nil, fmt.Errorf("an entity's name has at most %d bytes", maxNameLength)
	case len(z.entities)-len(z.players) >= maxEntities:
		return nil, fmt.Errorf("the zone has %d entities, which is the limit", maxEntities)
	}
	body.Yaw = spawn.Yaw
	e := new(entity)
	z.add(e, e, name, body)
	e.setPitch(spawn.Pitch)
	return e, nil
}

func (z *Zone) add(e *entity, self game.Entity, name string, body movement.Body) {
	for z.lastID++; z.lastID == 0 || z.entities[z.lastID] != nil; { // after wrapping round
		z.lastID++
	}
	e.zone, e.id, e.self, e.present = z, z.lastID, self, true
	e.components = e.room[:0]
	e.seen = z.world.Add(uint32(e.id), body)
	e.seen.Owner = self
	e.jumpTo(body)
	e.rename(name)
	_, e.bodyIsHitbox = self.(*Player)
	z.entities[e.id] = e
	e.startRecording()
}

func (e *entity) rename(name string) {
	e.name = name
	if name == "" {
		return
	}
	if err := e.seen.Set(snapshot.KindName, []byte(name)); err != nil {
		e.zone.log.Error("send a name to clients", "name", name, "error", err)
	}
}

// remove emits event while the entity is still whole, and then takes it out.
func (e *entity) remove() {
	e.detachAll()
	e.zone.recorder.Remove(&e.track)
	e.present = false
	for _, c := range e.listed {
		e.zone.removeComponent(c)
	}
	e.seen.Remove()
	delete(e.zone.entities, e.id)
}

// Remove implements game.Entity.
func (e *entity) Remove() {
	if !e.leaving {
		e.leaving = true
		e.zone.Emit(&game.Removed{Entity: e})
		e.remove()
	}
}

// ID implements game.Entity.
func (e *entity) ID() game.EntityID { return e.id }

// Zone implements game.Entity.
func (e *entity) Zone() game.Zone { return e.zone }

// Present implements game.Entity.
func (e *entity) Present() bool { return e.present }

// Name implements game.Entity.
func (e *entity) Name() string { return e.name }

// Position implements game.Entity.
func (e *entity) Position() game.Vec3 { return game.Vec3(e.body.Position()) }

// Yaw implements game.Entity.
func (e *entity) Yaw() float64 { return e.body.Yaw }

// PositionAgo implements game.Entity.
func (e *entity) PositionAgo(ago time.Duration) game.Vec3 {
	tick := e.zone.tick - int64((min(max(ago, 0), game.MaxRewind)+game.Tick/2)/game.Tick)
	return game.Vec3(e.positionAt(tick))
}

func (e *entity) moveTo(body movement.Body) {
	old := [3]float32{float32(e.body.X), float32(e.body.Y), float32(e.body.Z)}
	for tick := max(e.movedAt, e.zone.tick-trailLength); tick < e.zone.tick; tick++ {
		e.trail[tick%trailLength] = old
	}
	e.setBody(body, e.zone.tick)
}

func (e *entity) setBody(body movement.Body, tick int64) {
	e.body, e.movedAt, e.moved = body, tick, true
	if !body.Airborne {
		e.lastStood = game.Vec3(body.Position())
	}
	e.seen.Move(body)
}

// jumpTo is moveTo for a body that has, as far as rewinding goes, always been
// there: nobody is hit at the place that they were teleported from.
func (e *entity) jumpTo(body movement.Body) {
	e.setBody(body, math.MinInt64)
	e.stopMotion()
	if e.route != nil {
		*e.route = route{goal: e.route.goal, queued: e.route.queued}
	}
}

// movesFreely reports whether e may walk and fall.
func (e *entity) movesFreely() bool { return e.present && e.flight == nil && e.parent() == nil }

// Teleport implements game.Entity.
func (e *entity) Teleport(to game.Vec3) error {
	body, err := place(e.zone.def, e.ground(), to)
	if err == nil && e.present && e.flight == nil {
		body.Yaw = e.body.Yaw
		e.detachWhile(func() { e.jumpTo(body) })
	}
	return err
}

// Face implements game.Entity.
func (e *entity) Face(toward game.Vec3) {
	way := toward.Sub(e.Position())
	if yaw := way.Yaw(); e.present && finite(yaw) && (way.X != 0 || way.Z != 0) {
		e.body.Yaw = yaw
		e.seen.Move(e.body)
	}
}
