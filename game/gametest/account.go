package gametest

import (
	"context"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/character"
)

func (h host) Spend(accountID int64, limit game.RateLimit) bool {
	return h.limits.Take(h.now, bucket.Key{AccountID: accountID, Name: limit.Name}, limit.Interval, limit.Burst)
}

func (h host) SetIgnored(p *zone.Player, characterID int64, ignored bool, done func(error)) {
	if h.pool != nil {
		if err := character.SetIgnored(context.Background(), h.pool, p.AccountID(), p.CharacterID(), characterID, ignored); err != nil {
			done(err)
			return
		}
	}
	list := slices.DeleteFunc(p.Ignored(), func(entry game.Ignored) bool { return entry.CharacterID == characterID })
	for _, c := range h.clients {
		if ignored && c.stored.ID == characterID {
			list = append(list, game.Ignored{CharacterID: characterID, AccountID: c.stored.AccountID, Name: c.stored.Name})
		}
	}
	for _, c := range h.clients {
		if c.stored.AccountID != p.AccountID() {
			continue
		}
		if c.stored.Ignored = list; c.Online() {
			c.player.SetProfile(c.stored.Profile)
		}
	}
	done(nil)
}

// ignoredBy returns an account's ignore list, which all its characters hold.
func (w *World) ignoredBy(accountID int64) []game.Ignored {
	for _, c := range w.clients {
		if c.stored.AccountID == accountID {
			return c.stored.Ignored
		}
	}
	return nil
}
