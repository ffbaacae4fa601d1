package game

import (
	"iter"
	"reflect"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// An EntityID names an entity within one zone, to plugins and to clients.
type EntityID uint32

// An Entity is something in a zone that players can see. If it is a player, it
// is also a [Player]. Entities can be compared and used as map keys. One that is
// kept after it has left the zone can still be read, and ignores changes.
type Entity interface {
	ID() EntityID
	Zone() Zone
	// Present reports whether the entity is still in the zone.
	Present() bool
	// Name returns what its name plate says.
	Name() string

	Position() Vec3
	// PositionAgo returns where the entity was, up to [MaxRewind] ago. To judge
	// an action by what a lagging player saw, use [Player.Saw].
	PositionAgo(ago time.Duration) Vec3
	// Yaw returns which way it faces: see [Vec3.Yaw].
	Yaw() float64
	// Face turns it toward a position. A player's next input turns them back.
	Face(toward Vec3)
	// Walk moves it one tick's way toward a position, at speed metres a second,
	// facing where it goes. It goes straight, sliding along what is in the
	// way, and reports whether it moved. Players move only by their own input.
	Walk(toward Vec3, speed float64) bool
	// Navigate is Walk along a path, round corners and up stairs. Call it at
	// every tick, with a goal that may move. The zone finds the paths, in turn
	// and within its budget for each tick.
	Navigate(goal Vec3, speed float64) Progress
	// Teleport puts it on the floor under a position, or at the nearest free place
	// if that is inside something solid. On an island the height does not matter.
	// It fails if the position is not finite or is outside the zone.
	Teleport(to Vec3) error
	// Remove takes it out of the zone, after emitting [Removed]. It does nothing
	// to a player.
	Remove()

	// Hitbox returns what projectiles hit of it. Only a player has one to begin with,
	// which is the body of their movement profile.
	Hitbox() Hitbox
	SetHitbox(Hitbox) error

	Mover
	Placing
	Attaching
	Visibility
	Recording

	backend.Sealed
}

// MaxRewind is how far back [Entity.PositionAgo] and [Player.Saw] can look.
const MaxRewind = 750 * time.Millisecond

// NearRange is the distance along the ground, in metres, within which clients hear of an entity
// at every tick. They draw those beyond it further in the past.
const NearRange = 24

// A Spawn describes a new entity.
type Spawn struct {
	// Name is sent to clients. Say what else to draw with a [Component].
	Name       string
	Position   Vec3
	Yaw, Pitch float64
	// Exact places it as [Placing.SetPosition] does, and not on the floor.
	Exact bool
	// Key says which entity this is in every opening of the zone, on any node, so that
	// clients keep its scene through a hand-over. By default it is the name and the
	// position, so give one if those are left to chance.
	Key string
}

// Set gives e a component, in place of any other of the same type, and returns
// a pointer through which to change it. Any type can be a component, except those
// of the contract: see [Component]. Components are not saved, and do not follow a
// player to another zone: see [PlayerState].
func Set[T any](e Entity, component T) *T {
	stored := Get[T](e)
	if stored == nil {
		stored = new(T)
		e.(backend.Entity).AddComponent(reflect.TypeFor[T](), stored)
	}
	*stored = component
	return stored
}

// Get returns e's component of type T, or nil.
func Get[T any](e Entity) *T {
	for _, attached := range e.(backend.Entity).Components() {
		if component, ok := attached.(*T); ok {
			return component
		}
	}
	return nil
}

// Unset removes e's component of type T, if it has one.
func Unset[T any](e Entity) {
	e.(backend.Entity).RemoveComponent(reflect.TypeFor[T]())
}

// All yields each entity of z that has a component of type T, with that
// component. The loop may add and remove entities and components; what it adds
// is not yielded.
func All[T any](z Zone) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		for _, attached := range z.(backend.Zone).Components(reflect.TypeFor[T]()) {
			if attached.Entity != nil && !yield(attached.Entity.(Entity), attached.Value.(*T)) {
				return
			}
		}
	}
}

// Replicate is for an encoding of your own, where a [Component] will not do. It
// sends components of type T to every client that sees their entity, as the bytes
// that encode appends to dst: at most [MaxComponentSize]. It is called for every
// such component at every tick, so keep it trivial; only changes are sent.
//
// kind identifies the component to clients, which skip kinds they do not know.
// Kinds below [FirstCustomKind] belong to Waystone.
func Replicate[T any](s Setup, kind uint8, encode func(dst []byte, component *T) []byte) {
	s.(backend.Setup).Replicate(reflect.TypeFor[T](), kind, func(dst []byte, component any) []byte {
		return encode(dst, component.(*T))
	})
}

// Bounds on [Replicate].
const (
	FirstCustomKind  = 32
	MaxComponentSize = 128
)
