package sse

import "sync"

// A Feed holds the latest of a series of values. It has no queue: a reader
// that falls behind skips to the newest value, and the writer never waits. The
// zero Feed is ready for use by many goroutines.
type Feed[T any] struct {
	mu      sync.Mutex
	value   T
	changed chan struct{}
}

// Set replaces the value, which must not be changed afterwards.
func (f *Feed[T]) Set(value T) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.value = value
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

// Get returns the value, and a channel that is closed when it is replaced.
func (f *Feed[T]) Get() (value T, changed <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.value, f.changed
}
