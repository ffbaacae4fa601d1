package game

import (
	"context"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Tick is the time from one step of a zone to the next: 50 ms.
const Tick = movement.Step

// A Zone is one running copy of a region of the world. Only its own goroutine,
// on which every handler runs, may use it or anything in it.
type Zone interface {
	// ID returns the zone's id in the content. Copies share it.
	ID() string
	// Instance returns the key of a private copy, or "" for a public one.
	Instance() string
	// Copy returns this copy's number, from 1. A public zone gets more copies as it fills up.
	Copy() int
	// Rand returns the zone's random numbers, which a test can seed.
	Rand() *rand.Rand

	Space

	// Now returns the zone's clock, which gains one [Tick] a step. Its readings
	// mean nothing in another zone, so do not save them.
	Now() time.Duration
	// Time returns the time of day, for what must outlast a stay in one zone. In
	// gametest it too advances with the steps.
	Time() time.Time
	// After runs fn once, at the first tick that is delay or more from now.
	After(delay time.Duration, fn func()) (stop func())
	// Every runs fn each interval, at most once a tick, until stop is called.
	Every(interval time.Duration, fn func()) (stop func())

	// Spawn adds an entity, placed as by [Entity.Teleport], and emits [Spawned].
	// It fails if the position is outside the zone or the zone is full.
	Spawn(Spawn) (Entity, error)
	// Launch adds an entity that flies until it hits something, and emits [Spawned].
	// Give it components to say what it looks like. Nothing but its flight moves it.
	Launch(Projectile) (Entity, error)
	// Entity returns the entity with this id, or nil.
	Entity(id EntityID) Entity
	// Near appends to buf, which may be nil, the entities within radius of at,
	// whatever their height. Players are among them.
	Near(at Vec3, radius float64, buf []Entity) []Entity
	// Player returns the player whose character has this id, or nil.
	Player(characterID int64) Player
	// Players returns the zone's players. The slice is the zone's own: do not
	// change it, or keep it after the handler returns.
	Players() []Player
	// PlayersNear is Near for players alone.
	PlayersNear(at Vec3, radius float64, buf []Player) []Player

	// Emit runs the [On] hooks for event, a pointer to a struct.
	Emit(event any)
	// Allow runs the [Before] hooks for action, a pointer to a struct, and
	// returns the first error. By custom the caller then takes the action, and
	// emits the same value.
	Allow(action any) error
	// Command adds a chat command to this zone alone, until remove is called.
	Command(Command) (remove func(), err error)

	// Transfer moves items and gold. Once that has been committed, or has failed
	// and changed nothing, it calls done, which may be nil. It never calls done
	// before it returns.
	Transfer(t Transfer, done func(error))
	// Locate finds a character of this world by name, on any node or offline,
	// and calls done later. An unknown name gives [ErrNoCharacter].
	Locate(name string, done func(Whereabouts, error))
	// Publish writes line to the chat log. If line.Everywhere is set, every
	// zone of the world, this one too, then emits it as an event.
	Publish(line ChatLine)
	// Report files a report for the moderators, with a replay of the last five minutes around
	// its players. It calls done, which may be nil, once both are stored. It is rate-limited,
	// and every error is a [Denial].
	Report(report Report, done func(error))
	// Save asks for the zone and its players to be saved soon, without waiting
	// for the periodic save.
	Save()

	backend.Sealed
}

// Local returns the zone's own value of type T, which starts as the zero T and
// is not saved.
func Local[T any](z Zone) *T {
	return z.(backend.Zone).Local(reflect.TypeFor[T]()).(*T)
}

// Go runs work on another goroutine, and then done, with its result, on the
// zone's. work must not touch the zone, and should return when ctx ends, which
// it does when the zone closes; done is then not called. If too much work is
// running already, done gets [ErrBusy].
func Go[T any](z Zone, work func(ctx context.Context) (T, error), done func(T, error)) {
	var result T
	z.(backend.Zone).Go(
		func(ctx context.Context) (err error) {
			result, err = work(ctx)
			return err
		},
		func(err error) { done(result, err) },
	)
}

// Fetch is [Go] for something that a player has asked to see. It calls show unless the player
// has left, and gives an error to [Player.TellError].
func Fetch[T any](p Player, read func(ctx context.Context) (T, error), show func(T)) {
	Go(p.Zone(), read, func(result T, err error) {
		if p.TellError(err); err == nil && p.Present() {
			show(result)
		}
	})
}

// Errors that a player can be shown.
const (
	// ErrBusy means that a bounded queue is full. Trying later may work.
	ErrBusy Denial = "The server is busy. Try again in a moment."
	// ErrGone means that a player has left the zone, or is leaving it.
	ErrGone Denial = "That player is no longer here."
	// ErrNoCharacter means that no character has the name.
	ErrNoCharacter Denial = "Nobody has that name."
	// ErrNotEnough means that a [Move] takes more than a player holds.
	ErrNotEnough Denial = "There is not enough of that."
	// ErrUnavailable means that the database cannot be reached.
	ErrUnavailable Denial = "That cannot be done right now. Try again in a moment."
)
