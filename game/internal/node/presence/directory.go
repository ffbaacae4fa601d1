// Package presence says who is online and where: a [Directory] answers once, and a
// [Tracker] follows characters for those who watch them.
package presence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Changes names the characters whose whereabouts may have changed.
const Changes gameinfo.Topic[int64] = "presence"

// A Directory is the game.Directory of a process.
type Directory struct {
	DB  store.DBTX
	Bus bus.Bus
	// StartZone is where a character is that has not been saved yet.
	StartZone string
}

var _ game.Directory = Directory{}

func (d Directory) or(db store.DBTX) store.DBTX { return cmp.Or(db, d.DB) }

// Locate implements game.Directory.
func (d Directory) Locate(ctx context.Context, db game.Querier, world, name string) (game.Whereabouts, error) {
	c, err := character.ByName(ctx, d.or(db), name)
	if errors.Is(err, character.ErrNoSuchName) || err == nil && world != "" && c.World != world {
		err = game.ErrNoCharacter
	}
	if err != nil {
		return game.Whereabouts{}, err
	}
	found, err := d.Presence(ctx, db, c.ID)
	if err != nil {
		return game.Whereabouts{}, err
	}
	if found[0].Deleted {
		return game.Whereabouts{}, game.ErrNoCharacter
	}
	return found[0], nil
}

// Presence implements game.Directory.
func (d Directory) Presence(ctx context.Context, db game.Querier, ids ...int64) ([]game.Whereabouts, error) {
	rows, err := store.New(d.or(db)).ListPresence(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("find where characters are: %w", err)
	}
	byID := make(map[int64]game.Whereabouts, len(rows))
	for _, row := range rows {
		found := game.Whereabouts{CharacterID: row.ID, AccountID: row.AccountID, Name: row.Name, World: row.World, Online: row.Online}
		if row.Online {
			found.Zone = cmp.Or(row.Zone, d.StartZone)
		}
		byID[row.ID] = found
	}
	all := make([]game.Whereabouts, len(ids))
	for i, id := range ids {
		all[i] = cmp.Or(byID[id], game.Whereabouts{CharacterID: id, Deleted: true})
	}
	return all, nil
}

// Muted implements game.Directory.
func (d Directory) Muted(ctx context.Context, db game.Querier, accountID int64) (game.Mute, bool, error) {
	standing, err := moderation.StandingOf(ctx, d.or(db), accountID, netip.Addr{})
	if err != nil || standing.Mute == nil {
		return game.Mute{}, false, err
	}
	return game.Mute{Reason: standing.Mute.Reason, Until: standing.Mute.Until}, true, nil
}

// LimitedGuest implements game.Directory.
func (d Directory) LimitedGuest(ctx context.Context, db game.Querier, accountID int64) (bool, error) {
	limited, err := store.New(d.or(db)).IsLimitedGuest(ctx, accountID)
	if err != nil {
		return false, fmt.Errorf("read whether account %d is a guest's: %w", accountID, err)
	}
	return limited, nil
}

// Ignores implements game.Directory.
func (d Directory) Ignores(ctx context.Context, db game.Querier, accountID, otherID int64) (bool, error) {
	ignores, err := store.New(d.or(db)).AccountIgnores(ctx, accountID, otherID)
	if err != nil {
		return false, fmt.Errorf("read the ignore list of account %d: %w", accountID, err)
	}
	return ignores, nil
}

// AppearsOffline implements game.Directory.
func (d Directory) AppearsOffline(ctx context.Context, db game.Querier, characterID int64) (bool, error) {
	offline, err := store.New(d.or(db)).AppearsOffline(ctx, characterID)
	if err != nil {
		return false, fmt.Errorf("read whether character %d appears offline: %w", characterID, err)
	}
	return offline, nil
}

// SetAppearsOffline implements game.Directory.
func (d Directory) SetAppearsOffline(ctx context.Context, db game.Querier, characterID int64, offline bool) error {
	if err := store.New(d.or(db)).SetAppearsOffline(ctx, characterID, offline); err != nil {
		return fmt.Errorf("set whether character %d appears offline: %w", characterID, err)
	}
	postgres.AfterCommit(ctx, d.or(db), func() { Changes.Publish(d.Bus, characterID) })
	return nil
}
