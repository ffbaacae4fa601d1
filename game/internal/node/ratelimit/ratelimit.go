// Package ratelimit holds accounts to their rate limits on all nodes together.
//
// Each node decides at once from its own counts, and tells the others on the bus.
// An account that acts on several nodes in the same instant gets a burst on each,
// and then waits for all of them to be paid back.
package ratelimit

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// A use says that an account has spent one use of a limit on a node.
type use struct {
	NodeID   int64
	Key      bucket.Key
	Interval time.Duration
}

const uses gameinfo.Topic[use] = "rate_limits"

// A Limiter is one node's count of what each account has spent.
type Limiter struct {
	Bus    bus.Bus
	NodeID int64

	buckets bucket.Accounts
}

// Spend takes one use of limit, if the account has one left. It never waits.
func (l *Limiter) Spend(accountID int64, limit game.RateLimit) bool {
	key := bucket.Key{AccountID: accountID, Name: limit.Name}
	if !l.buckets.Take(time.Now(), key, limit.Interval, limit.Burst) {
		return false
	}
	uses.Publish(l.Bus, use{l.NodeID, key, limit.Interval})
	return true
}

// Subscribe counts what accounts spend on other nodes, until cancel is called.
func (l *Limiter) Subscribe() (cancel func()) {
	return uses.Subscribe(l.Bus, func(u use) {
		if u.NodeID != l.NodeID {
			l.buckets.Charge(time.Now(), u.Key, u.Interval)
		}
	})
}
