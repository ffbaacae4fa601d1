package transport

import (
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// Prefetch starts to load what sending to the first few of conns will need. Call it
// before each, with those that are still to come. Some may be nil.
func Prefetch(conns []*Conn) { prefetchConns(conns, true) }

func prefetchConns(conns []*Conn, sending bool) {
	if len(conns) > 5 {
		prefetch.Value(conns[5])
	}
	if len(conns) > 3 && conns[3] != nil {
		prefetch.Value(conns[3].keys)
	}
	if len(conns) > 1 && conns[1] != nil && conns[1].keys != nil {
		conns[1].keys.Prefetch(sending)
	}
}

// prefetchCalls is Prefetch for receiving. It also loads the datagrams, and each
// [Session] that has a Prefetch method.
func prefetchCalls(conns []*Conn, datagrams []udp.Datagram) {
	prefetchConns(conns, false)
	if len(conns) > 2 && conns[2] != nil {
		prefetch.Slice(datagrams[2].Data)
		if session, ok := conns[2].session.(interface{ Prefetch() }); ok {
			session.Prefetch()
		}
	}
}
