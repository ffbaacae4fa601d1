package game

import (
	"fmt"
	"reflect"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// On runs hook whenever an event of type E has happened in a zone. Any struct
// type can be an event: see [Zone.Emit].
func On[E any](s Setup, hook func(z Zone, event *E)) {
	s.(backend.Setup).On(reflect.TypeFor[*E](), func(z, event any) { hook(z.(Zone), event.(*E)) })
}

// Before runs hook when an action of type A is about to be taken: see
// [Zone.Allow]. The hook cancels the action by returning an error, usually from
// [Deny], or by panicking. It may change the fields that the action's type says
// it may.
func Before[A any](s Setup, hook func(z Zone, action *A) error) {
	s.(backend.Setup).Before(reflect.TypeFor[*A](), func(z, action any) error { return hook(z.(Zone), action.(*A)) })
}

// A Denial is an error whose text is written for the player.
type Denial string //nolint:errname // it is an answer more than a fault

// Error returns the text.
func (d Denial) Error() string { return string(d) }

// Deny returns a [Denial], formatted as by [fmt.Sprintf].
func Deny(format string, args ...any) error { return Denial(fmt.Sprintf(format, args...)) }

// The events of a zone's life.
type (
	// ZoneOpened is a zone's first event. Its saved state is loaded.
	ZoneOpened struct{}

	// ZoneSaving comes before each save of the zone's state, as a last chance
	// to set it.
	ZoneSaving struct{}

	// ZoneClosing comes after every player has left, before the last save.
	ZoneClosing struct{}
)

// The events of entities and players.
type (
	// Joined says that a player has entered the zone: by logging in, or from
	// another zone or node. Exactly one [Left] follows. An offline character that
	// staff edit joins too, for a moment, in a copy of its zone that nobody sees.
	// Its Connection is then not Open.
	Joined struct{ Player Player }

	// Left says that a player is leaving the zone. Changes to the player are
	// still saved.
	Left struct{ Player Player }

	// Spawned says that [Zone.Spawn] has added an entity.
	Spawned struct{ Entity Entity }

	// Removed says that [Entity.Remove] was called. The entity still has its
	// components.
	Removed struct{ Entity Entity }

	// StatsChanged says that a plugin or an admin has changed a player's
	// health, level or experience.
	StatsChanged struct {
		Player Player
		Old    Stats
	}

	// HoldingsChanged says that a change to a player's items or gold has been
	// committed, by a [Transfer] or by an admin.
	HoldingsChanged struct{ Player Player }
)

// Travel is the action of a player going to another zone, through a portal or
// by [Player.Travel]. [Before] hooks may change To.
type Travel struct {
	Player Player
	To     Destination
	// ByStaff is true for a teleport from the admin panel.
	ByStaff bool
}

// A Destination is a place in any zone.
type Destination struct {
	Zone string
	// Instance is empty for the public zone. Players who give the same key
	// share a private copy, which is made on demand.
	Instance string
	// Copy, unless 0, is the [Zone.Copy] to enter, even at the zone's cap. The journey
	// fails if that copy is not open.
	Copy int
	// Position is where the player arrives, as for [Entity.Teleport].
	Position *Vec3
	// Marker names a marker in the zone's level, and is used if Position is nil.
	// With neither, the player arrives at the spawn point.
	Marker string
}
