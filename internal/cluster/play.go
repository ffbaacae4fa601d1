package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// ErrNoServer means that no node serves the character's world.
var ErrNoServer = errors.New("no game server is running for this world")

// ErrReplaced means that another client has joined as the character.
var ErrReplaced = errors.New("the character has joined from somewhere else")

// A Pass is the play reply: a token, and where to use it.
type Pass struct {
	Token string `json:"token"`
	Endpoint
	ExpiresAt time.Time `json:"expires_at"`
}

// A PlayRequest asks for a play token for one of an account's characters.
type PlayRequest struct {
	AccountID, CharacterID int64
	// SessionID is the login that asks, if any. Ending it ends the play.
	SessionID int64
	// Previous is set by a client that asks by itself: the token or ticket of its
	// own that has expired or been spent.
	Previous string
	// Content is the hash of the content that the client is likely to have.
	Content  string
	Lifetime time.Duration
}

// Play issues a play token. It fails with [ErrNoCharacter] or [ErrNoServer]. Bans
// are the caller's to check, and the node checks them again.
//
// With Previous, it never takes the character from another client: if one has joined
// since, it fails with [ErrReplaced]. It fails with [playtoken.ErrInvalid] if Previous
// was not issued for this character.
func Play(ctx context.Context, db store.DBTX, signer *playtoken.Signer, req PlayRequest) (Pass, error) {
	grant := playtoken.Grant{AccountID: req.AccountID, CharacterID: req.CharacterID, SessionID: req.SessionID}
	character, err := lookUp(ctx, store.New(db), playtoken.Token{Grant: grant})
	if err != nil {
		return Pass{}, err
	}
	grant.Epoch, grant.Staff, grant.Instance = character.epoch, character.isStaff(), character.Instance
	if req.Previous == "" {
		grant.PlayID, grant.LastJoin = rand.Text(), character.joined
	} else if err := renew(&grant, signer, req.Previous, character); err != nil {
		return Pass{}, err
	}
	endpoint, err := route(ctx, store.New(db), character, req.Content)
	if err != nil {
		return Pass{}, err
	}
	signed, token, err := signer.Sign(grant, req.Lifetime)
	return Pass{Token: signed, Endpoint: endpoint, ExpiresAt: token.ExpiresAt}, err
}

// renew makes grant continue the play that previous belongs to.
func renew(grant *playtoken.Grant, signer *playtoken.Signer, previous string, character Character) error {
	old, err := signer.ReadGrant(previous)
	if err != nil || old.CharacterID != character.ID {
		return playtoken.ErrInvalid
	}
	grant.PlayID = old.PlayID
	switch {
	case old.Fence == character.joined && old.Fence != 0, old.PlayID == character.playID && old.PlayID != "":
		// The latest join was this client's, even if it never heard the answer.
		// It gets a ticket, so a later join or an earlier kick still counts.
		grant.Fence = character.joined
	case old.Fence == 0 && old.LastJoin == character.joined:
		grant.LastJoin = old.LastJoin // it has yet to get in, as in a long queue
	default:
		return ErrReplaced
	}
	return nil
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
	endpoint, err := route(ctx, store.New(db), character, "")
	return Pass{Token: ticket, Endpoint: endpoint, ExpiresAt: token.ExpiresAt}, err
}

// route guesses which node will take the character. It takes no lock, since
// the node decides for good, and redirects the client if the guess was wrong.
func route(ctx context.Context, q *store.Queries, character Character, content string) (Endpoint, error) {
	peers, err := listPeers(ctx, q, character.World)
	if err != nil {
		return Endpoint{}, err
	}
	if len(peers) == 0 {
		return Endpoint{}, ErrNoServer
	}
	peers = PreferContent(peers, content)
	if character.isStaff() { // every node takes them, and they go where the players are
		for i := range peers {
			peers[i].Room, peers[i].queued = 1, 0
		}
	}
	// In a full world everyone goes to the oldest node, to form one queue.
	oldest := slices.MinFunc(peers, func(a, b Peer) int { return cmp.Compare(a.ID, b.ID) })
	zone := cmp.Or(character.Zone, oldest.startZone)
	copies, err := q.ListCopiesOfZone(ctx, store.ListCopiesOfZoneParams{
		World: character.World, Zone: zone, Instance: character.Instance,
	})
	if err != nil {
		return Endpoint{}, fmt.Errorf("list the copies of zone %q: %w", zone, err)
	}
	// A character's own node has a place for it however full it is, and so has the node
	// where others are in its private instance. Anyone else gets in line, if there is one.
	for _, match := range []func(Peer) bool{
		func(p Peer) bool { return p.ID == character.Owner },
		func(p Peer) bool {
			return character.Instance != "" && len(copies) > 0 && copies[0].Players > 0 && p.ID == copies[0].NodeID
		},
		func(p Peer) bool { return p.queued > 0 },
	} {
		if at := slices.IndexFunc(peers, match); at >= 0 {
			return peers[at].Endpoint, nil
		}
	}

	peers = slices.DeleteFunc(peers, func(p Peer) bool { return p.Room == 0 })
	if len(peers) == 0 {
		return oldest.Endpoint, nil
	}
	if c, ok := firstCopy(copies, peers, func(c store.ListCopiesOfZoneRow) bool { return c.Players < c.Capacity || character.isStaff() }); ok {
		return c.Node.Endpoint, nil
	}
	return peers[0].Endpoint, nil
}
