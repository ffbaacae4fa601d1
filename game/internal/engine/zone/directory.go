package zone

import (
	"context"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

func (s *server) World() string { return s.process().World }

// directory calls ask with the process's directory.
func directory[T any](s *server, ask func(game.Directory) (T, error)) (none T, _ error) {
	if d := s.process().Directory; d != nil {
		return ask(d)
	}
	return none, postgres.ErrNoDatabase
}

func (s *server) Locate(ctx context.Context, db game.Querier, world, name string) (game.Whereabouts, error) {
	return directory(s, func(d game.Directory) (game.Whereabouts, error) { return d.Locate(ctx, db, world, name) })
}

func (s *server) Presence(ctx context.Context, db game.Querier, ids ...int64) ([]game.Whereabouts, error) {
	return directory(s, func(d game.Directory) ([]game.Whereabouts, error) { return d.Presence(ctx, db, ids...) })
}

func (s *server) Muted(ctx context.Context, db game.Querier, accountID int64) (game.Mute, bool, error) {
	if d := s.process().Directory; d != nil {
		return d.Muted(ctx, db, accountID)
	}
	return game.Mute{}, false, postgres.ErrNoDatabase
}

func (s *server) LimitedGuest(ctx context.Context, db game.Querier, accountID int64) (bool, error) {
	return directory(s, func(d game.Directory) (bool, error) { return d.LimitedGuest(ctx, db, accountID) })
}

func (s *server) Ignores(ctx context.Context, db game.Querier, accountID, otherID int64) (bool, error) {
	return directory(s, func(d game.Directory) (bool, error) { return d.Ignores(ctx, db, accountID, otherID) })
}

func (s *server) AppearsOffline(ctx context.Context, db game.Querier, characterID int64) (bool, error) {
	return directory(s, func(d game.Directory) (bool, error) { return d.AppearsOffline(ctx, db, characterID) })
}

func (s *server) SetAppearsOffline(ctx context.Context, db game.Querier, characterID int64, offline bool) error {
	if d := s.process().Directory; d != nil {
		return d.SetAppearsOffline(ctx, db, characterID, offline)
	}
	return postgres.ErrNoDatabase
}

// maxWatches is how many calls of Watch one player has running.
const maxWatches = 32

// A watch is one call of [Player.Watch].
type watch struct {
	// cancel ends the host's side of it.
	cancel func()
}

// watches is the zone's list of them, by player.
type watches map[*Player][]*watch

// Watch implements game.Player.
func (p *Player) Watch(characterIDs []int64, changed func([]game.Whereabouts)) (stop func()) {
	z, w, o := p.zone, new(watch), p.zone.caller("result of Watch")
	all := game.Local[watches](z)
	if len(characterIDs) > game.MaxWatched || len((*all)[p]) >= maxWatches {
		panic(fmt.Sprintf("a player can have %d watches, each of %d characters", maxWatches, game.MaxWatched))
	}
	if p.leaving {
		return func() {}
	}
	if *all == nil {
		*all = watches{}
	}
	cancel := z.host.Watch(slices.Clone(characterIDs), func(changes []game.Whereabouts) {
		z.Deliver(func() {
			if slices.Contains((*all)[p], w) {
				z.do(o, func() { changed(changes) })
			}
		})
	})
	unlink := context.AfterFunc(z.ctx, cancel) // an abandoned zone removes no player
	w.cancel = func() {
		if unlink() {
			cancel()
		}
	}
	(*all)[p] = append((*all)[p], w)
	return func() {
		if at := slices.Index((*all)[p], w); at >= 0 {
			(*all)[p] = slices.Delete((*all)[p], at, at+1)
			w.cancel()
		}
	}
}

// endWatches is the engine's own hook on game.Left.
func endWatches(z, event any) error {
	all, p := *game.Local[watches](z.(*Zone)), event.(*game.Left).Player.(*Player)
	for _, w := range all[p] {
		w.cancel()
	}
	delete(all, p)
	return nil
}
