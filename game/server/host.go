package server

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// A host is a zone's view of its node. The zone bounds how much it asks at once,
// and so the goroutines that are started here.
type host struct{ room *room }

var _ zone.Host = host{}

// Now implements zone.Host.
func (host) Now() time.Time { return time.Now() }

// Save implements zone.Host.
func (h host) Save() { h.room.node.saver.soon() }

// Travel implements zone.Host.
func (host) Travel(p *zone.Player, to game.Destination, failed func(error)) {
	p.Client().(*session).order(trip{to: &to, done: func(err error) {
		if err != nil {
			failed(err)
		}
	}})
}

// Locate implements zone.Host.
func (h host) Locate(name string, done func(game.Whereabouts, error)) {
	n := h.room.node
	n.offTick(func() {
		var found game.Whereabouts
		err := n.try(func(ctx context.Context) error {
			row, err := store.New(n.cfg.Pool).LocateCharacter(ctx, text.Key(name), n.cfg.World)
			found = game.Whereabouts{CharacterID: row.ID, AccountID: row.AccountID, Name: row.Name, Online: row.Online, Zone: row.Zone}
			return err
		})
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			err = game.ErrNoCharacter
		case err != nil:
			n.log.Debug("locate a character", "error", err)
			err = game.ErrUnavailable
		}
		done(found, err)
	})
}

// offTick runs a zone's slow work. It is not one of the node's tasks, because a
// room may still ask while stop is waiting for those; it ends with n.ctx anyway.
func (n *node) offTick(work func()) {
	go func() {
		defer recoverTo(n.crash)
		work()
	}()
}
