package transport

import "github.com/waystone-mmo/waystone/game/internal/prefetch"

// Prefetch starts to load what sending to a few dozen connections will need, or
// receiving from them. Some may be nil.
func Prefetch(conns []*Conn) {
	for _, c := range conns {
		prefetch.Value(c)
	}
	for _, c := range conns {
		if c != nil {
			prefetch.Value(c.peer)
			prefetch.Value(c.keys)
		}
	}
}

// prefetchCalls also loads each [Session] that has a Prefetch method.
func prefetchCalls(conns []*Conn) {
	Prefetch(conns)
	for _, c := range conns {
		if c == nil {
			continue
		}
		if session, ok := c.session.(interface{ Prefetch() }); ok {
			session.Prefetch()
		}
	}
}
