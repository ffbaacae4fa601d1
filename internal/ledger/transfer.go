package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// World stands for the side of a [Move] that is no character: the source of
// loot and rewards, and where things go when they are used up or sold.
const World int64 = 0

// Limits of a transfer.
const (
	// MaxMoves is the most moves in one transfer.
	MaxMoves = 256
	// maxText bounds a key, a reason and an item's id, in bytes.
	maxText = 200
)

// The reasons for which a transfer is refused. A refused transfer has written
// nothing.
var (
	// ErrFenced means that a party's lease has passed to someone else, or that
	// the character is gone.
	ErrFenced = errors.New("the character's lease was lost")
	// ErrInsufficient means that a party does not hold what it would give.
	ErrInsufficient = errors.New("not enough")
	// ErrInvalid means that the transfer is malformed or passes a limit.
	ErrInvalid = errors.New("invalid transfer")
	// ErrTooMuch is the ErrInvalid of a holder that would get more than it can hold.
	ErrTooMuch = fmt.Errorf("%w: that is too much to hold", ErrInvalid)
)

// Refused reports whether err is a final answer. After any other error the
// transfer may or may not have committed: apply it again, with the same key.
func Refused(err error) bool {
	return errors.Is(err, ErrFenced) || errors.Is(err, ErrInsufficient) || errors.Is(err, ErrInvalid)
}

// A Transfer is a list of moves that happen together or not at all.
type Transfer struct {
	// Key is unique to this transfer, and the same in each retry of it.
	Key string
	// Reason is shown to admins: "trade", "loot wolf".
	Reason string
	// Parties lists every character that the moves name.
	Parties []Party
	// Moves are applied in order, and none may overdraw its giver.
	Moves []Move
}

// A Party is a character in a transfer.
type Party struct {
	CharacterID int64
	// Fence is the fencing number of the sender's lease on the character.
	Fence int64
	// State, unless nil, replaces the character's saved plugin state, so that a
	// quest is marked as done exactly when its reward is paid.
	State json.RawMessage
	// StateVersion orders State among the character's saves. State is written
	// only if this is higher than the stored version.
	StateVersion int64
}

func (t Transfer) validate() error {
	switch {
	case !Storable(t.Key) || !Storable(t.Reason):
		return fmt.Errorf("%w: its key and reason must each be 1 to %d bytes of text", ErrInvalid, maxText)
	case len(t.Moves) > MaxMoves:
		return fmt.Errorf("%w: it has %d moves, and the most is %d", ErrInvalid, len(t.Moves), MaxMoves)
	}
	for _, party := range t.Parties {
		if party.State != nil && (!json.Valid(party.State) || !utf8.Valid(party.State)) {
			return fmt.Errorf("%w: the state of character %d is not JSON", ErrInvalid, party.CharacterID)
		}
	}
	for _, move := range t.Moves {
		if !t.involves(move.From) || !t.involves(move.To) {
			return fmt.Errorf("%w: a move of %s names a character that is not a party", ErrInvalid, move.Item)
		}
	}
	return nil
}

func (t Transfer) involves(id int64) bool {
	return id == World || slices.ContainsFunc(t.Parties, func(p Party) bool { return p.CharacterID == id })
}

// Storable reports whether PostgreSQL will take s. If it did not, the error
// would look like an outage, and the transfer would be retried for ever.
func Storable(s string) bool {
	return s != "" && len(s) <= maxText && utf8.ValidString(s) && !strings.ContainsRune(s, 0)
}
