package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// ErrNoServer means that no node serves the character's world.
var ErrNoServer = errors.New("no game server is running for this world")

// A Pass is the play reply: a token, and where to use it.
type Pass struct {
	Token string `json:"token"`
	Endpoint
	ExpiresAt time.Time `json:"expires_at"`
}

// Play issues a play token for one of an account's characters. It fails with
// [ErrNoCharacter] or [ErrNoServer]. Bans are the caller's to check, and the
// node checks them again.
func Play(ctx context.Context, db store.DBTX, signer *playtoken.Signer, accountID, characterID int64, lifetime time.Duration) (Pass, error) {
	grant := playtoken.Grant{AccountID: accountID, CharacterID: characterID}
	character, err := lookUp(ctx, store.New(db), playtoken.Token{Grant: grant})
	if err != nil {
		return Pass{}, err
	}
	grant.Epoch = character.epoch
	var pass Pass
	if pass.Endpoint, err = route(ctx, store.New(db), character); err != nil {
		return Pass{}, err
	}
	signed, token, err := signer.Sign(grant, lifetime)
	pass.Token, pass.ExpiresAt = signed, token.ExpiresAt
	return pass, err
}

// Resume says where a ticket can be used now, for a client whose node is gone.
// It does not spend the ticket. Besides Play's errors, it fails with
// [ErrTokenSpent], [ErrLoggedOut] and those of [playtoken.Signer.Verify].
func Resume(ctx context.Context, db store.DBTX, signer *playtoken.Signer, ticket string) (Pass, error) {
	token, err := signer.Verify(ticket)
	if err != nil {
		return Pass{}, err
	}
	character, err := inspect(ctx, store.New(db), token)
	if err != nil {
		return Pass{}, err
	}
	endpoint, err := route(ctx, store.New(db), character)
	return Pass{Token: ticket, Endpoint: endpoint, ExpiresAt: token.ExpiresAt}, err
}

// route guesses which node will take the character. It takes no lock, since
// the node decides for good, and redirects the client if the guess was wrong.
func route(ctx context.Context, q *store.Queries, character Character) (Endpoint, error) {
	peers, err := listPeers(ctx, q, character.World)
	if err != nil {
		return Endpoint{}, err
	}
	if len(peers) == 0 {
		return Endpoint{}, ErrNoServer
	}
	// A character's own node has a place for it however full it is. Anyone
	// else gets in line, if there is one.
	for _, match := range []func(Peer) bool{
		func(p Peer) bool { return p.ID == character.Owner },
		func(p Peer) bool { return p.queued > 0 },
	} {
		if at := slices.IndexFunc(peers, match); at >= 0 {
			return peers[at].Endpoint, nil
		}
	}

	// In a full world everyone goes to the oldest node, to form one queue.
	oldest := slices.MinFunc(peers, func(a, b Peer) int { return cmp.Compare(a.ID, b.ID) })
	peers = slices.DeleteFunc(peers, func(p Peer) bool { return p.Room == 0 })
	if len(peers) == 0 {
		return oldest.Endpoint, nil
	}
	zone := cmp.Or(character.Zone, oldest.startZone)
	copies, err := q.ListCopiesOfZone(ctx, store.ListCopiesOfZoneParams{
		World: character.World, Zone: zone, Instance: character.Instance,
	})
	if err != nil {
		return Endpoint{}, fmt.Errorf("list the copies of zone %q: %w", zone, err)
	}
	if c, ok := firstCopy(copies, peers, func(c store.ListCopiesOfZoneRow) bool { return c.Players < c.Capacity }); ok {
		return c.Node.Endpoint, nil
	}
	return peers[0].Endpoint, nil
}
