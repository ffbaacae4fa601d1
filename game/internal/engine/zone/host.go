package zone

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// A Host is what one zone needs from the server around it. The zone calls it on
// its own goroutine, so no method may wait, or call back into the zone. The
// functions that it is given may be called from any goroutine, at once or later.
type Host interface {
	// Transfer commits t, and calls done exactly once. An error means that nothing was
	// committed; a [game.Denial], such as game.ErrNotEnough, is shown to the player.
	Transfer(t ledger.Transfer, done func(ledger.Receipt, error))
	// Operate is Transfer for a plugin's operation: see operation.Attempt.
	Operate(call operation.Call, done func(operation.Outcome, error))
	// Travel takes p, who has no transfer under way, to another zone. It ends
	// either in [Zone.Leave] or in one call of failed.
	Travel(p *Player, to game.Destination, failed func(error))
	// Locate finds a character by name, and calls done exactly once.
	Locate(name string, done func(game.Whereabouts, error))
	// Watch calls changed as game.Player.Watch describes, until stop is called, which
	// any goroutine may do.
	Watch(characterIDs []int64, changed func([]game.Whereabouts)) (stop func())
	// Publish logs line, and if line.Everywhere is set has every zone of the
	// world emit a pointer to its own copy.
	Publish(line game.ChatLine)
	// Spend takes one use of an account's limit, if it has one left.
	Spend(accountID int64, limit game.RateLimit) bool
	// SetIgnored stores a change to the ignore list of p's account, has
	// [Player.SetProfile] called with it, and then calls done exactly once.
	SetIgnored(p *Player, characterID int64, ignored bool, done func(error))
	// Report stores a report with its clips, and calls done exactly once.
	Report(report Report, done func(error))
	// Save asks for an early save.
	Save()
	// Now returns the time of day.
	Now() time.Time
}

// A Client is the server's side of a player. It must embed backend.Seal.
// Disconnect must not call back into the zone: it posts the [Zone.Leave].
type Client interface {
	game.Connection
	// Call makes an RPC, whose arguments have been checked against the group. It
	// does nothing if the client lacks the group.
	Call(group *game.Group, method int, args []any)
	Has(group *game.Group) bool
	// Tell sends text on the system chat channel.
	Tell(text string)
	// Backlog returns how many bytes of calls the client has not taken yet.
	Backlog() int
	// CountSkipped counts a call that was dropped because of that backlog.
	CountSkipped()
	// Audit records that the player has run a staff command.
	Audit(line string)
	// Entered tells the client that it is in p's zone, before any plugin hears of
	// it, and returns the epoch of its snapshots there.
	Entered(p *Player) (epoch uint8)
	// Fence returns the fencing number under which the character is written.
	Fence() int64
	// Doors tells the client which doors of the zone's level are open, a bit for
	// each. It follows Entered in a level, and then each change.
	Doors(open []byte)
	// Refused tells the client that an action was not taken.
	Refused(action uint32, message string)
	// Inputs returns the same inbox every time.
	Inputs() *movement.Inbox
}
