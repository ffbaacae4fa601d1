package bus

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Local is a [Bus] that reaches only this process. It delivers on the
// publisher's goroutine when no other delivery to that subscriber is under way,
// so it needs no goroutine of its own and nothing to close.
type Local struct {
	mu     sync.RWMutex
	topics map[string][]*subscriber // each slice is replaced, never changed
	drops  atomic.Int64
}

// NewLocal returns a bus with no subscribers.
func NewLocal() *Local {
	return &Local{topics: make(map[string][]*subscriber)}
}

// Publish implements [Bus].
func (l *Local) Publish(topic string, payload []byte) {
	l.mu.RLock()
	subscribers := l.topics[topic]
	l.mu.RUnlock()
	for _, s := range subscribers {
		if !s.offer(payload) {
			l.drops.Add(1)
		}
	}
}

// Subscribe implements [Bus].
func (l *Local) Subscribe(topic string, deliver func(payload []byte)) (cancel func()) {
	s := &subscriber{deliver: deliver}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.topics[topic] = append(slices.Clip(l.topics[topic]), s)
	return func() {
		s.cancel()
		l.mu.Lock()
		defer l.mu.Unlock()
		rest := slices.DeleteFunc(slices.Clone(l.topics[topic]), func(other *subscriber) bool { return other == s })
		if len(rest) == 0 {
			delete(l.topics, topic)
		} else {
			l.topics[topic] = rest
		}
	}
}

// maxBacklog bounds the messages that wait for one busy subscriber. Past it
// the newest is dropped.
const maxBacklog = 4096

// A subscriber takes messages one at a time. Whoever finds it idle delivers,
// and also delivers what others leave meanwhile, so a publisher never waits for
// another and deliver may itself publish.
type subscriber struct {
	deliver func([]byte)

	mu        sync.Mutex
	backlog   [][]byte
	busy      bool
	cancelled bool
}

// offer reports false if the message had to be dropped.
func (s *subscriber) offer(payload []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.backlog) >= maxBacklog {
		return false
	}
	s.backlog = append(s.backlog, payload)
	if s.busy {
		return true
	}
	s.busy = true
	defer func() { s.busy = false }()
	for len(s.backlog) > 0 && !s.cancelled {
		next := s.backlog[0]
		s.backlog[0] = nil
		s.backlog = s.backlog[1:]
		s.deliverUnlocked(next)
	}
	return true
}

func (s *subscriber) deliverUnlocked(payload []byte) {
	s.mu.Unlock()
	defer s.mu.Lock() // also after a panic, which a supervisor may survive
	s.deliver(payload)
}

func (s *subscriber) cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelled, s.backlog = true, nil
}
