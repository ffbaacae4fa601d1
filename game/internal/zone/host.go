package zone

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/movement"
)

// A Host is what one zone needs from the server around it. The zone calls it on
// its own goroutine, so no method may wait, or call back into the zone. The
// functions that it is given may be called from any goroutine, at once or later.
type Host interface {
	// Transfer commits t, and calls done exactly once with every party's new
	// holdings, by character id. An error means that nothing was committed; a
	// [game.Denial], such as game.ErrNotEnough, is shown to the player.
	Transfer(t Transfer, done func(holdings map[int64]map[string]int64, err error))
	// Travel takes p, who has no transfer under way, to another zone. It ends
	// either in [Zone.Leave] or in one call of failed.
	Travel(p *Player, to game.Destination, failed func(error))
	// Locate finds a character by name, and calls done exactly once.
	Locate(name string, done func(game.Whereabouts, error))
	// Publish logs line, and if line.Everywhere is set has every zone of the
	// world emit a pointer to its own copy.
	Publish(line game.ChatLine)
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
	// Entered tells the client that it is in p's zone, before any plugin hears of
	// it, and returns the epoch of its snapshots there.
	Entered(p *Player) (epoch uint8)
	// Inputs returns the same inbox every time.
	Inputs() *movement.Inbox
}

// A Transfer is a game.Transfer that is ready for the ledger.
type Transfer struct {
	Reason  string
	Parties []Party
	Moves   []Move
}

// A Party is a player in a [Transfer].
type Party struct {
	CharacterID int64
	Client      Client
	// State, unless nil, replaces the character's plugin state in the same
	// transaction, as version StateVersion.
	State        []byte
	StateVersion int64
}

// A Move is between character ids. Zero is the world, which creates and
// destroys.
type Move struct {
	From, To int64
	Item     string
	Count    int64
}
