package bucket

import (
	"maps"
	"sync"
	"time"
)

// sweepEvery is how often full buckets are forgotten.
const sweepEvery = time.Minute

// A Key names one of an account's buckets.
type Key struct {
	AccountID int64
	Name      string
}

// Accounts holds token buckets that outlast any one connection. The zero value is
// ready, and any goroutine may use it.
type Accounts struct {
	mu sync.Mutex
	// fullAt is when each bucket will be full again.
	fullAt  map[Key]time.Time
	sweptAt time.Time
}

// Take reports whether it could take a token at now, from a bucket that holds burst
// and gains one each interval.
func (a *Accounts) Take(now time.Time, key Key, interval time.Duration, burst int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	wait := a.untilFull(now, key) + interval
	if wait > time.Duration(burst)*interval {
		return false
	}
	a.fullAt[key] = now.Add(wait)
	return true
}

// Charge records a token that was taken elsewhere. It may leave the bucket in debt.
func (a *Accounts) Charge(now time.Time, key Key, interval time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	wait := a.untilFull(now, key) + interval
	a.fullAt[key] = now.Add(wait)
}

func (a *Accounts) untilFull(now time.Time, key Key) time.Duration {
	if a.fullAt == nil {
		a.fullAt = map[Key]time.Time{}
	}
	if now.Sub(a.sweptAt) > sweepEvery {
		maps.DeleteFunc(a.fullAt, func(_ Key, at time.Time) bool { return at.Before(now) })
		a.sweptAt = now
	}
	return max(a.fullAt[key].Sub(now), 0)
}
