// Package admission decides who gets a place on a node: the player cap, the login
// queue, and whether the node is too loaded for newcomers.
package admission

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxQueue bounds the login queue. Beyond it, clients are told "full".
	maxQueue = 20_000
	// queueTimeout is how long a place is kept for a client that stops asking.
	queueTimeout = 15 * time.Second
	// A node goes past its cap by a tenth for the players of its private instances,
	// and by at least leastSpare.
	leastSpare = 40
)

// A Gate gives out a node's places, first come first served. It never asks
// the database, so its answers are exact and immediate however slow that is.
type Gate struct {
	capacity, perAccount int

	mu sync.Mutex
	// inside counts each character's sessions. They share one place, so a player
	// can reconnect to a full node.
	inside  map[int64]int
	queue   []*waiter // by number
	waiting map[int64]*waiter
	// characters counts each account's characters that are inside or waiting.
	characters map[int64]int
	numbers    uint64

	overloaded, queueing atomic.Bool
	// streak counts the seconds in a row that disagree with overloaded.
	streak int
}

// An Applicant is who asks for a place.
type Applicant struct {
	Account, Character int64
	// Staff get in whatever the load.
	Staff bool
	// ForInstance is set for one whose private instance is on this node. No other node
	// will do, so they get a spare place if there is no other.
	ForInstance bool
}

type waiter struct {
	Applicant
	number  uint64
	askedAt time.Time
}

// A Verdict is one of: come in; go to another node; the account has too many
// characters here; wait at Place (from 1); or, if zero, the queue is full.
type Verdict struct {
	Enter, Elsewhere, TooMany bool
	Place                     int
}

// NewGate returns a gate with capacity places, of which one account may take perAccount.
func NewGate(capacity, perAccount int) *Gate {
	return &Gate{capacity: capacity, perAccount: perAccount, characters: map[int64]int{}, inside: map[int64]int{}, waiting: map[int64]*waiter{}}
}

// Enter gives a character a place, which it holds until Leave, or says what it is to
// do instead. roomElsewhere is how many players the other nodes take.
func (g *Gate) Enter(who Applicant, now time.Time, roomElsewhere int) Verdict {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inside[who.Character] > 0 {
		g.inside[who.Character]++
		return Verdict{Enter: true}
	}

	ahead, w := len(g.queue), g.waiting[who.Character]
	if w == nil && g.characters[who.Account] >= g.perAccount {
		return Verdict{TooMany: true}
	} else if w != nil {
		ahead, _ = slices.BinarySearchFunc(g.queue, w, func(x, y *waiter) int { return cmp.Compare(x.number, y.number) })
	}
	free := 0
	if !g.Overloaded() {
		free = max(0, g.capacity-len(g.inside))
	}

	exempt := who.Staff || who.ForInstance && len(g.inside) < g.capacity+max(g.capacity/10, leastSpare)

	switch {
	case who.ForInstance && !exempt:
		return Verdict{} // another node would only send them back
	case exempt || ahead < free+roomElsewhere:
		if w != nil {
			g.queue = slices.Delete(g.queue, ahead, ahead+1)
			g.forget(w)
		}
		if ahead >= free && !exempt {
			return Verdict{Elsewhere: true}
		}
		g.inside[who.Character] = 1
		g.count(who.Account, +1)
		return Verdict{Enter: true}
	case w != nil:
		w.askedAt = now
	case len(g.queue) >= maxQueue:
		return Verdict{}
	default:
		g.numbers++
		w = &waiter{Applicant: who, number: g.numbers, askedAt: now}
		g.queue, g.waiting[who.Character] = append(g.queue, w), w
		g.count(who.Account, +1)
	}
	return Verdict{Place: ahead + 1}
}

// Leave gives up what one call of Enter took.
func (g *Gate) Leave(who Applicant) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inside[who.Character]--; g.inside[who.Character] == 0 {
		delete(g.inside, who.Character)
		g.count(who.Account, -1)
	}
}

func (g *Gate) forget(w *waiter) {
	delete(g.waiting, w.Character)
	g.count(w.Account, -1)
}

func (g *Gate) count(account int64, change int) {
	if g.characters[account] += change; g.characters[account] == 0 {
		delete(g.characters, account)
	}
}

// Count forgets those who gave up waiting, and returns how many are in and how
// many are queued.
func (g *Gate) Count(now time.Time) (inside, queued int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.queue = slices.DeleteFunc(g.queue, func(w *waiter) bool {
		gone := now.Sub(w.askedAt) > queueTimeout
		if gone {
			g.forget(w)
		}
		return gone
	})
	return len(g.inside), len(g.queue)
}
