package transport

import "github.com/waystone-mmo/waystone/game/internal/prefetch"

// A Prefetcher is a [Session] that can start to load the memory that a call will
// need. Its method runs on the goroutine of [Listener.Serve].
type Prefetcher interface{ Prefetch() }

// Prefetch starts to load what sending to a few dozen connections will need.
// Some may be nil.
func Prefetch(conns []*Conn) {
	for _, c := range conns {
		prefetch.Value(c)
	}
	for _, c := range conns {
		if c == nil {
			continue
		}
		prefetch.Value(c.peer)
		if c.keys != nil {
			prefetch.Value(c.keys)
		}
	}
}

// prefetchCalls is [Prefetch] for receiving from them.
func prefetchCalls(conns []*Conn) {
	Prefetch(conns)
	for _, c := range conns {
		if c == nil {
			continue
		}
		if session, ok := c.session.(Prefetcher); ok {
			session.Prefetch()
		}
	}
}

// Prefetch starts to load what polling will need.
func (c *Client) Prefetch() {
	prefetch.Value(c.peer)
	prefetch.Value(c.socket)
}
