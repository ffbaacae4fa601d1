package httpd

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/waystone-mmo/waystone/internal/clientip"
)

// connections keeps a server within its caps. A newcomer over a cap takes the
// place of the connection that has waited longest without sending a whole request,
// and is closed only if there is none. Refusing newcomers outright would let
// slow clients fill every place.
type connections struct {
	limits  Limits
	trusted func(netip.Addr) bool

	mu      sync.Mutex
	open    map[net.Conn]*connection
	conns   tally
	streams tally     // HTTP/2's requests
	waiting list.List // of *connection, the longest waiting first
}

type connection struct {
	conn    net.Conn
	client  netip.Prefix
	trusted bool
	waiting *list.Element
}

func newConnections(limits Limits, trusted func(netip.Addr) bool) *connections {
	return &connections{limits: limits, trusted: trusted, open: map[net.Conn]*connection{}}
}

// A tally counts something by client, and in all.
type tally struct {
	total int
	of    map[netip.Prefix]int
}

func (t *tally) add(client netip.Prefix, n int) {
	if t.of == nil {
		t.of = map[netip.Prefix]int{}
	}
	t.total += n
	if t.of[client] += n; t.of[client] == 0 {
		delete(t.of, client)
	}
}

// track is an [http.Server.ConnState].
func (cs *connections) track(conn net.Conn, state http.ConnState) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if state == http.StateNew {
		cs.admit(conn)
		return
	}
	c := cs.open[conn]
	switch {
	case c == nil: // already evicted
	case state == http.StateActive:
		cs.stopWaiting(c)
	case state == http.StateIdle:
		cs.stopWaiting(c)
		c.waiting = cs.waiting.PushBack(c)
	default:
		cs.forget(c)
	}
}

func (cs *connections) admit(conn net.Conn) {
	remote, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
	addr := clientip.Plain(remote.Addr())
	c := &connection{conn: conn, client: clientip.Network(addr), trusted: cs.trusted(addr)}
	c.waiting = cs.waiting.PushBack(c)
	cs.open[conn] = c
	cs.conns.add(c.client, 1)

	overClientLimit := cs.conns.of[c.client] > cs.limits.PerClient && !c.trusted
	if !overClientLimit && cs.conns.total <= cs.limits.Connections {
		return
	}
	// The search ends at the newcomer itself, if at nobody before it.
	for e := cs.waiting.Front(); ; e = e.Next() {
		if waiting := e.Value.(*connection); !overClientLimit || waiting.client == c.client {
			cs.forget(waiting)
			drop(waiting.conn)
			return
		}
	}
}

// drop closes a connection without TLS's close_notify alert, which could block.
func drop(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	_ = conn.Close()
}

func (cs *connections) stopWaiting(c *connection) {
	if c.waiting != nil {
		cs.waiting.Remove(c.waiting)
		c.waiting = nil
	}
}

func (cs *connections) forget(c *connection) {
	cs.stopWaiting(c)
	delete(cs.open, c.conn)
	cs.conns.add(c.client, -1)
}
