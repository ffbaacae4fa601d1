package game

import (
	"iter"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// A Player is a character's stay in one zone, from [Joined] to [Left]. In the
// next zone the same character is another Player.
type Player interface {
	Entity

	CharacterID() int64
	AccountID() int64
	Role() Role
	// Connection returns the client's connection.
	Connection() Connection
	// SetLinger has the character stay in the zone for d after its connection ends, up to
	// [MaxLinger], so that quitting is no way out of a fight. Setting 0 lets it go at once,
	// as do a kick, a hand-over and the server's stopping.
	SetLinger(d time.Duration)
	// Linger returns what SetLinger last set.
	Linger() time.Duration

	// Stats returns the player's health, level and experience.
	Stats() Stats
	// SetStats changes them, and emits [StatsChanged] if they differ. Values
	// below the least that makes sense are raised to it.
	SetStats(Stats)
	// Choice returns the option that the character has of a [Choice], or "" for none.
	Choice(id string) string
	// SetChoice changes that, and emits [ChoiceChanged] if it differs. It fails unless
	// the choice has such an option.
	SetChoice(id, option string) error
	// Holding returns how many of an item, or how much [Gold], the player has.
	// Only a [Transfer] changes that.
	Holding(item string) int64
	// Holdings yields all that the player has, sorted by item. Neither it nor Holding
	// counts unique items.
	Holdings() iter.Seq2[string, int64]
	// Uniques yields the player's unique items, oldest first.
	Uniques() iter.Seq[Unique]
	// Unique returns the one with this id, if the player has it.
	Unique(id int64) (Unique, bool)
	// Muted returns the mute on the player's account, if one is in force.
	Muted() (Mute, bool)
	// LimitedGuest reports whether the account is a guest's, unless admins have lifted
	// the limits of guests: see [ErrGuest]. It follows a claim at once.
	LimitedGuest() bool
	// Spend takes one use of a limit, and reports whether there was one left. The
	// limit is the account's: its characters share it, on every node.
	Spend(limit RateLimit) bool

	// Ignores reports whether the player's account ignores another. Pass on no
	// line, invitation or letter from such an account, and do not tell the sender.
	Ignores(accountID int64) bool
	// Ignored returns the account's ignore list.
	Ignored() []Ignored
	// SetIgnored adds a character to that list, or removes it, and calls done later.
	SetIgnored(characterID int64, ignored bool, done func(error))
	// Watch calls changed soon with the whereabouts of all the characters, on any node
	// or offline, and from then on with those that change. It ends when the player
	// leaves the zone, or stop is called. It panics beyond [MaxWatched].
	Watch(characterIDs []int64, changed func([]Whereabouts)) (stop func())

	// SetSpeed sets one speed modifier that has no end, from 0 to 2, for all callers
	// alike. [Mover.ModifySpeed] gives each its own.
	SetSpeed(factor float64)
	// Saw returns where the player's client had drawn e as it sent the [InputAction]
	// that is being handled. Whatever the client says, that is no longer ago than limit,
	// or than [MaxRewind]. Outside a handler or its hooks, it returns where e is.
	Saw(e Entity, limit time.Duration) Vec3
	// Travel sends the player to another zone, which may be on another node, if
	// the [Before] hooks for [Travel] allow it. They leave a little later. If
	// that fails they stay, and are told.
	Travel(to Destination) error

	// RecordHeard notes that the player heard a line on a private channel, so that a report
	// between them and its speaker can show it. The chat plugin does that for its channels.
	RecordHeard(line *ChatLine)

	// Tell shows text to the player, on the system chat channel.
	Tell(text string)
	// TellError shows a [Denial] to the player. Any other error is logged, and
	// they get an apology. It does nothing with nil.
	TellError(err error)
	// Call makes an RPC on the player's client, if that has the group. It
	// panics if the method or the arguments do not fit the group, or take over
	// 65,535 bytes. The code that "waystone contract gen" writes is a typed layer
	// over this.
	Call(group *Group, method string, args ...any)
	// Behind reports whether the client is slow to take its calls. Then hold back
	// what other players cause. If it falls further behind, its chat is dropped, and
	// then the calls that another player's RPC makes on it.
	Behind() bool
	// Has reports whether the player's client has the group.
	Has(group *Group) bool

	// Run runs a chat command, such as "give sword 1", with the player's role.
	Run(line string) error
	// Commands returns the commands that the player may run, sorted by name.
	Commands() []Command
}

// Stats are three numbers that are saved with every character. What they mean is up to
// the plugins, and pages show only those that the game has: see [Stat].
type Stats struct {
	Health     int
	Level      int
	Experience int64
}

// MaxLinger is the most that [Player.SetLinger] sets.
const MaxLinger = time.Minute

// A Mute bars an account from chat.
type Mute struct {
	Reason string
	// Until is zero for a mute that has no end.
	Until time.Time
}

// A Connection is a client's link to this node. It is tracked apart from the
// [Player]: it lasts through changes of zone, and closes before its player has
// left and been saved. Any goroutine may use it.
type Connection interface {
	Addr() netip.AddrPort
	// RTT returns the smoothed round-trip time.
	RTT() time.Duration
	// Open reports whether the client's calls and input are still admitted.
	Open() bool
	// Disconnect shows reason to the client and closes the connection. From the
	// moment it returns, nothing more that the client sent is handled.
	Disconnect(reason string)
	// Done is closed once the connection is gone and its player has left. Never
	// wait for it on a zone's goroutine: use [Go].
	Done() <-chan struct{}

	backend.Sealed
}
