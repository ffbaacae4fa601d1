package server

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/transfer"
	"github.com/waystone-mmo/waystone/internal/character"
)

// A host is a zone's view of its node. The zone bounds how much it asks at once,
// and so the goroutines that are started for it.
type host struct {
	*transfer.Committer
	node   *node
	zoneID string
}

// Now implements zone.Host.
func (host) Now() time.Time { return time.Now() }

// Save implements zone.Host.
func (h host) Save() { h.node.saver.Soon() }

// Publish implements zone.Host.
func (h host) Publish(line game.ChatLine) { h.node.chat.Publish(h.zoneID, line) }

// Travel implements zone.Host.
func (host) Travel(p *zone.Player, to game.Destination, failed func(error)) {
	p.Client().(*session.Session).Travel(to, failed)
}

// Spend implements zone.Host.
func (h host) Spend(accountID int64, limit game.RateLimit) bool {
	return h.node.limits.Spend(accountID, limit)
}

// SetIgnored implements zone.Host.
func (h host) SetIgnored(p *zone.Player, characterID int64, ignored bool, done func(error)) {
	n, s := h.node, p.Client().(*session.Session)
	n.tasks.Detach(func() {
		err := n.tasks.Try(func(ctx context.Context) error {
			if err := character.SetIgnored(ctx, n.cfg.Pool, s.Token.AccountID, s.Token.CharacterID, characterID, ignored); err != nil {
				return err
			}
			return s.Check(ctx, false) // which passes the new list to the zone
		})
		if err != nil {
			n.tasks.Warn("change an ignore list", "error", err)
			err = game.ErrUnavailable
		}
		done(err)
	})
}

// Locate implements zone.Host.
func (h host) Locate(name string, done func(game.Whereabouts, error)) {
	n := h.node
	n.tasks.Detach(func() {
		var c character.Named
		err := n.tasks.Try(func(ctx context.Context) (err error) {
			c, err = character.ByName(ctx, n.cfg.Pool, name)
			return err
		})
		var found game.Whereabouts
		switch {
		case errors.Is(err, character.ErrNoSuchName), err == nil && (c.Deleted || c.World != n.cfg.World):
			err = game.ErrNoCharacter
		case err != nil:
			n.tasks.Log.Debug("locate a character", "error", err)
			err = game.ErrUnavailable
		default:
			found = game.Whereabouts{CharacterID: c.ID, AccountID: c.AccountID, Name: c.Name, Online: c.Online, Zone: c.Zone}
		}
		done(found, err)
	})
}
