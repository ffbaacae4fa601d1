package server

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

const (
	// maxQueue bounds the login queue. Beyond it, clients are told "full".
	maxQueue = 20_000
	// queuePatience is how long a place is kept for a client that stops asking.
	queuePatience = 15 * time.Second
)

// An admission gives out a node's places, first come first served. It never asks
// the database, so its answers are exact and immediate however slow that is.
type admission struct {
	capacity int

	mu sync.Mutex
	// inside counts each character's sessions. They share one place, so a player
	// can reconnect to a full node.
	inside  map[int64]int
	line    []*waiter // by number
	waiting map[int64]*waiter
	numbers uint64
}

type waiter struct {
	character int64
	number    uint64
	askedAt   time.Time
}

// A verdict is one of: come in; go to another node; wait at place (from 1); or,
// if zero, the queue is full.
type verdict struct {
	enter, elsewhere bool
	place            int
}

func newAdmission(capacity int) *admission {
	return &admission{capacity: capacity, inside: map[int64]int{}, waiting: map[int64]*waiter{}}
}

// ask gives character a place, which it holds until leave, or says what it is to
// do instead. open is false while the node takes no newcomers, and roomElsewhere
// is how many the other nodes take.
func (a *admission) ask(character int64, now time.Time, open bool, roomElsewhere int) verdict {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.inside[character] > 0 {
		a.inside[character]++
		return verdict{enter: true}
	}

	ahead, w := len(a.line), a.waiting[character]
	if w != nil {
		ahead, _ = slices.BinarySearchFunc(a.line, w, func(a, b *waiter) int { return cmp.Compare(a.number, b.number) })
	}
	free := 0
	if open {
		free = a.capacity - len(a.inside)
	}

	switch {
	case ahead < free+roomElsewhere:
		if w != nil {
			a.line = slices.Delete(a.line, ahead, ahead+1)
			delete(a.waiting, character)
		}
		if ahead >= free {
			return verdict{elsewhere: true}
		}
		a.inside[character] = 1
		return verdict{enter: true}
	case w != nil:
		w.askedAt = now
	case len(a.line) >= maxQueue:
		return verdict{}
	default:
		a.numbers++
		w = &waiter{character: character, number: a.numbers, askedAt: now}
		a.line, a.waiting[character] = append(a.line, w), w
	}
	return verdict{place: ahead + 1}
}

func (a *admission) leave(character int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.inside[character]--; a.inside[character] == 0 {
		delete(a.inside, character)
	}
}

// count forgets those who gave up waiting, and returns how many are in and how
// many are queued.
func (a *admission) count(now time.Time) (inside, queued int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.line = slices.DeleteFunc(a.line, func(w *waiter) bool {
		gone := now.Sub(w.askedAt) > queuePatience
		if gone {
			delete(a.waiting, w.character)
		}
		return gone
	})
	return len(a.inside), len(a.line)
}
