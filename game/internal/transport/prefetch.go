package transport

import (
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/udp"
)

// A Prefetcher is a [Session] that can start to load the memory that a call will
// need. Its method runs on the goroutine of [Listener.Serve].
type Prefetcher interface{ Prefetch() }

// Prefetch starts to load what sending to a few dozen connections will need.
func Prefetch(conns []*Conn) {
	for _, c := range conns {
		prefetch.Value(c)
	}
	for _, c := range conns {
		prefetch.Value(c.peer)
		if c.keys != nil {
			prefetch.Value(c.keys)
		}
	}
}

// prefetch starts to load what receiving a batch will need.
func (l *loop) prefetch(datagrams []udp.Datagram) {
	conns := make([]*Conn, 0, udp.BatchSize)
	for i := range datagrams {
		if c := l.proved[datagrams[i].Remote]; c != nil {
			conns = append(conns, c)
		}
	}
	Prefetch(conns)
	for _, c := range conns {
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
