package sse

import (
	"context"
	"sync"
	"time"
)

// An Interval is the period at which streams are refreshed. Its ticks fall on whole
// periods of the clock, so all streams wake together and can share their work.
type Interval time.Duration

// Wait waits for the next tick, and reports false if ctx ends first.
func (b Interval) Wait(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Until(b.last().Add(time.Duration(b)))):
		return true
	}
}

func (b Interval) last() time.Time { return time.Now().Truncate(time.Duration(b)) }

// Shared computes each value once an interval, for whoever asks first. There is no
// queue between it and the streams: one that is slow to write simply asks less
// often, and nobody waits for it. It is safe for concurrent use.
type Shared[T any] struct {
	Interval Interval

	mu     sync.Mutex
	tick   time.Time
	values map[string]func() (T, error)
}

// Get returns this interval's value of key, which nobody may change.
func (s *Shared[T]) Get(key string, compute func() (T, error)) (T, error) {
	s.mu.Lock()
	if tick := s.Interval.last(); !tick.Equal(s.tick) {
		s.tick, s.values = tick, map[string]func() (T, error){}
	}
	value, ok := s.values[key]
	if !ok {
		value = sync.OnceValues(compute)
		s.values[key] = value
	}
	s.mu.Unlock()
	return value()
}
