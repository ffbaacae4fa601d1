package relay

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// These limits are stated in docs/limits.md. A node sees all relayed players come from one
// address, so one of them must not be able to use up what it allows that address.
const (
	maxSockets          = 10_000
	maxSocketsPerClient = 512
	maxOpenedPerSecond  = 50 // by one client
)

var (
	errFull    = &refusal.Error{Kind: refusal.KindUnavailable, Code: "full", Message: "Too many people are playing in a browser. Try again later."}
	errTooMany = &refusal.Error{Kind: refusal.KindTooMany, Message: "Too many connections come from your address.", RetryAfter: time.Second}
)

// sockets counts the relays that are open or being opened, and can end them.
type sockets struct {
	mu   sync.Mutex
	open map[context.Context]context.CancelFunc
	of   map[netip.Prefix]int
	// opened counts each client's attempts in one second.
	opened map[netip.Prefix]int
	second int64
}

// admit takes a place for a relay. end gives it back and ends ctx, and may be called again.
func (s *sockets) admit(parent context.Context, addr netip.Addr, now time.Time) (ctx context.Context, end func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open, s.of = map[context.Context]context.CancelFunc{}, map[netip.Prefix]int{}
	}
	if now.Unix() != s.second {
		s.opened, s.second = map[netip.Prefix]int{}, now.Unix()
	}
	client := clientip.Network(addr)
	if s.opened[client]++; s.opened[client] > maxOpenedPerSecond || s.of[client] >= maxSocketsPerClient {
		return nil, nil, errTooMany
	} else if len(s.open) >= maxSockets {
		return nil, nil, errFull
	}
	ctx, cancel := context.WithCancel(parent)
	s.open[ctx] = cancel
	s.of[client]++
	return ctx, sync.OnceFunc(func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, ctx)
		if s.of[client]--; s.of[client] == 0 {
			delete(s.of, client)
		}
	}), nil
}

func (s *sockets) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open)
}

func (s *sockets) endAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cancel := range s.open {
		cancel()
	}
}
