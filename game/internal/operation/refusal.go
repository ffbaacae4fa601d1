package operation

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// A Refusal is a [game.Denial] with a status for the web, and perhaps a field at fault. It
// keeps both on its way back from a node.
type Refusal struct {
	game.Denial
	Kind  refusal.Kind
	Field string
}

func (r Refusal) Unwrap() error { return r.Denial }
