package bots

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// batchSize is how many accounts one transaction makes or removes.
const batchSize = 50

// An Identity is a bot's account, which has no password, and its one character.
type Identity struct {
	Name                   string
	AccountID, CharacterID int64
}

// A Portal does for bots what the web portal does for players, straight on the
// database, so that thousands can join without hashing a password.
type Portal struct {
	pool   *pgxpool.Pool
	signer *playtoken.Signer
}

// NewPortal returns a portal to the installation that uses pool's database.
func NewPortal(ctx context.Context, pool *pgxpool.Pool) (*Portal, error) {
	signer, err := playtoken.New(ctx, pool)
	if err != nil {
		return nil, err
	}
	return &Portal{pool: pool, signer: signer}, nil
}

// Enrol makes count new identities in a world, or in a running one if that is
// empty. Each enters the start zone at place(i), or with no place at its spawn.
func (p *Portal) Enrol(ctx context.Context, world string, count int, place func(i int) (x, z float64)) ([]Identity, error) {
	if place == nil {
		return p.enrolIn(ctx, world, "", 0, count, nil)
	}
	positions := make([]geom.Vec, count)
	for i := range positions {
		positions[i].X, positions[i].Z = place(i)
	}
	return p.enrolIn(ctx, world, "", 0, count, positions)
}

// enrolIn is Enrol for any zone. With no positions, all enter at the start. A health of 0
// means the usual one.
func (p *Portal) enrolIn(ctx context.Context, world, zone string, health int32, count int, positions []geom.Vec) ([]Identity, error) {
	prefix := newPrefix()
	ids := make([]Identity, count)
	err := p.inBatches(ctx, count, func(tx pgx.Tx, i int) error {
		name := prefix + strconv.Itoa(i+1)
		a, err := account.Create(ctx, tx, account.New{Username: name, NoPassword: true})
		if err != nil {
			return err
		}
		c, err := character.Create(ctx, tx, character.New{AccountID: a.ID, Name: name, World: world, Look: rand.Int32(), Health: health})
		ids[i] = Identity{Name: name, AccountID: a.ID, CharacterID: c.ID}
		if err != nil || positions == nil {
			return err
		}
		at := positions[i]
		return store.New(tx).PlaceNewCharacter(ctx, store.PlaceNewCharacterParams{ID: c.ID, Zone: zone, X: at.X, Y: at.Y, Z: at.Z})
	})
	if err != nil {
		return nil, fmt.Errorf("make the bots' accounts: %w", err)
	}
	return ids, nil
}

// newPrefix keeps the names of one run apart from those of every other.
func newPrefix() string {
	const letters = "abcdefghkpqstuxyz" // none that looks like another, or like a digit
	prefix := []byte("Bot")
	for range 6 {
		prefix = append(prefix, letters[rand.IntN(len(letters))])
	}
	return string(prefix)
}

// Remove deletes the accounts of bots that have left.
func (p *Portal) Remove(ctx context.Context, ids []Identity) error {
	return p.inBatches(ctx, len(ids), func(tx pgx.Tx, i int) error { return account.Delete(ctx, tx, gameinfo.DataHooks{}, ids[i].AccountID) })
}

func (p *Portal) inBatches(ctx context.Context, count int, do func(tx pgx.Tx, i int) error) error {
	for first := 0; first < count; first += batchSize {
		err := pgx.BeginFunc(ctx, p.pool, func(tx pgx.Tx) error {
			for i := first; i < min(first+batchSize, count); i++ {
				if err := do(tx, i); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Play returns the play reply for a bot's character.
func (p *Portal) Play(ctx context.Context, id Identity) (cluster.Pass, error) {
	return cluster.Play(ctx, p.pool, p.signer, cluster.PlayRequest{AccountID: id.AccountID, CharacterID: id.CharacterID, Lifetime: playtoken.Lifetime})
}

// Resume is for [Options.Resume].
func (p *Portal) Resume(ctx context.Context, ticket string) (cluster.Pass, error) {
	return cluster.Resume(ctx, p.pool, p.signer, ticket)
}

// Join gets a play reply and joins with it.
func (p *Portal) Join(ctx context.Context, id Identity, options Options) (*Client, error) {
	pass, err := p.Play(ctx, id)
	if err != nil {
		return nil, err
	}
	return Join(ctx, pass, options)
}
