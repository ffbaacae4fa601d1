package server

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/transfer"
	"github.com/waystone-mmo/waystone/game/internal/operation"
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

// Operate implements zone.Host.
func (h host) Operate(call operation.Call, done func(operation.Outcome, error)) {
	h.node.operations.Operate(call, done)
}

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
		var found game.Whereabouts
		err := n.tasks.Try(func(ctx context.Context) (err error) {
			found, err = n.cfg.Game.directory(n.cfg.Bus).Locate(ctx, nil, n.cfg.World, name)
			return err
		})
		if err != nil && !errors.Is(err, game.ErrNoCharacter) {
			n.tasks.Log.Debug("locate a character", "error", err)
			err = game.ErrUnavailable
		}
		done(found, err)
	})
}

// Watch implements zone.Host.
func (h host) Watch(characterIDs []int64, changed func([]game.Whereabouts)) (stop func()) {
	return h.node.presence.Watch(characterIDs, changed)
}

// Report implements zone.Host.
func (h host) Report(report zone.Report, done func(error)) {
	n, at := h.node, time.Now()
	n.tasks.Detach(func() { done(n.filer.File(n.tasks.Context, at, report)) })
}
