package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Why a node cannot have, or write, a character.
var (
	ErrNoCharacter = errors.New("there is no such character")
	ErrTokenSpent  = errors.New("the token has already been used")
	ErrLoggedOut   = errors.New("the login that the token came from has ended")
	ErrContended   = errors.New("the character changed hands")
	ErrFenced      = errors.New("this node is no longer the owner")
)

// A Character is what a node knows before it takes the lease.
type Character struct {
	ID, AccountID         int64
	Name, Account, Role   string
	Look                  int32
	LimitedGuest          bool
	World, Zone, Instance string
	// Owner is the node that holds the lease, or 0, and Fence its number.
	Owner, Fence int64
	// Kicked is set if the token is a ticket from before a kick.
	Kicked     bool
	KickReason string

	joined, epoch int64
	playID        string
}

func (c Character) isStaff() bool { return c.Role != "player" }

// A Lease is a node's right to write one character.
type Lease struct {
	CharacterID, Fence int64
}

// Inspect returns the character that token is for. It fails with
// [ErrNoCharacter], [ErrTokenSpent] or [ErrLoggedOut].
func (n *Node) Inspect(ctx context.Context, token playtoken.Token) (Character, error) {
	return inspect(ctx, n.queries, token)
}

func inspect(ctx context.Context, q *store.Queries, token playtoken.Token) (Character, error) {
	character, err := lookUp(ctx, q, token)
	if err == nil && character.epoch != token.Epoch {
		return Character{}, ErrLoggedOut
	}
	return character, err
}

func lookUp(ctx context.Context, q *store.Queries, token playtoken.Token) (Character, error) {
	row, err := q.InspectCharacter(ctx, store.InspectCharacterParams{
		ID: token.CharacterID, AccountID: token.AccountID, TokenID: token.ID, SessionID: token.SessionID,
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return Character{}, ErrNoCharacter
	case err != nil:
		return Character{}, fmt.Errorf("look up character %d: %w", token.CharacterID, err)
	case row.SessionEnded:
		return Character{}, ErrLoggedOut
	case row.TokenSpent, token.Fence != 0 && token.Fence != row.Joined:
		return Character{}, ErrTokenSpent
	}
	character := Character{
		ID: token.CharacterID, AccountID: token.AccountID,
		Name: row.Name, Account: row.Username, Role: row.Role, Look: row.Look, LimitedGuest: row.LimitedGuest,
		World: row.World, Zone: row.Zone, Instance: row.Instance,
		Fence: row.Fence, joined: row.Joined, epoch: row.Epoch, playID: row.PlayID,
		Kicked: token.Fence != 0 && token.Fence <= row.Kicked, KickReason: row.KickReason,
	}
	if row.NodeID != nil {
		character.Owner = *row.NodeID
	}
	return character, nil
}

// Claim spends token and takes the lease on a character that Inspect found
// free. It fails with [ErrContended] if another join came between, or the row is
// locked. After any other error the claim may yet commit, so the caller must
// [Node.Abandon] it.
func (n *Node) Claim(ctx context.Context, c Character, token playtoken.Token, from netip.Addr) (Lease, error) {
	claimed, err := n.queries.ClaimCharacter(ctx, store.ClaimCharacterParams{
		ID: c.ID, SeenFence: c.Fence, NodeID: n.ID, Address: from, PlayID: token.PlayID,
		TokenID: token.ID, TokenExpiresAt: token.ExpiresAt,
	})
	if err != nil {
		return Lease{}, fmt.Errorf("claim character %d: %w", c.ID, err)
	}
	if claimed == 0 {
		return Lease{}, ErrContended
	}
	return Lease{CharacterID: c.ID, Fence: c.Fence + 1}, nil
}

// Abandon undoes a Claim whose client never got in, whether or not the claim
// committed, and makes the token good again.
func (n *Node) Abandon(ctx context.Context, c Character, token playtoken.Token) error {
	err := TryTransact(ctx, n.pool, func(tx pgx.Tx) error {
		return store.New(tx).AbandonClaim(ctx, store.AbandonClaimParams{
			ID: c.ID, SeenFence: c.Fence, SeenJoined: c.joined, NodeID: n.ID, TokenID: token.ID,
		})
	})
	if err != nil {
		return fmt.Errorf("abandon the claim on character %d: %w", c.ID, err)
	}
	return nil
}

// Revoke spends a token that nobody is to use.
func (n *Node) Revoke(ctx context.Context, token playtoken.Token) error {
	if err := n.queries.SpendToken(ctx, token.ID, token.ExpiresAt); err != nil {
		return fmt.Errorf("revoke a ticket of character %d: %w", token.CharacterID, err)
	}
	return nil
}

// Release gives up a lease and leaves the character as it was last saved.
func (n *Node) Release(ctx context.Context, lease Lease) error {
	err := TryTransact(ctx, n.pool, func(tx pgx.Tx) error { return store.New(tx).ReleaseCharacter(ctx, lease.CharacterID, lease.Fence) })
	if err != nil {
		return fmt.Errorf("release character %d: %w", lease.CharacterID, err)
	}
	return nil
}
