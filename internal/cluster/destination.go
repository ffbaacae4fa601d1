package cluster

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// MarkMoved records that tx has moved a character that it locked with [LockOffline].
// The character may be between two nodes, with a ticket that names another place.
func MarkMoved(ctx context.Context, tx pgx.Tx, id int64) error {
	if err := store.New(tx).MarkCharacterMoved(ctx, id); err != nil {
		return fmt.Errorf("mark character %d as moved: %w", id, err)
	}
	return nil
}

// Destination returns where a token takes its character. It is nil for the saved
// place: if the token names no other, or the character was moved after it was issued.
func (n *Node) Destination(ctx context.Context, token playtoken.Token) (to *playtoken.Destination, err error) {
	if token.To == nil {
		return to, nil
	}
	moved, err := n.queries.GetCharacterMoved(ctx, token.CharacterID)
	if err != nil {
		return nil, fmt.Errorf("find the destination of character %d: %w", token.CharacterID, err)
	}
	if moved < token.Fence {
		to = token.To
	}
	return to, nil
}
