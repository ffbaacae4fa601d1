package transport

import (
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
)

// A faultyConn panics in Read or Write once it is told to.
type faultyConn struct {
	net.Conn
	reads, writes atomic.Bool
}

func (c *faultyConn) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	if c.reads.Load() {
		panic("a bug")
	}
	return n, err
}

func (c *faultyConn) Write(b []byte) (int, error) {
	if c.writes.Load() {
		panic("a bug")
	}
	return c.Conn.Write(b)
}

func TestAPanicOnAWebSocketsGoroutineEndsOnlyThatConnection(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	s.openRaw(t, http.Header{})
	for name, fault := range map[string]func(*faultyConn, *stream){
		"reading": func(c *faultyConn, _ *stream) { c.reads.Store(true) },
		"pinging": func(c *faultyConn, _ *stream) { c.writes.Store(true) },
		"writing": func(c *faultyConn, st *stream) {
			c.writes.Store(true)
			must(t, st.Send(reliableChannel, enet.Reliable, []byte("x")))
		},
	} {
		raw, err := net.Dial("tcp", s.Addr().String())
		must(t, err)
		conn := &faultyConn{Conn: raw}
		ws, err := openWebSocket(t.Context(), conn, s.Addr().String(), &DialConfig{})
		must(t, err)
		st, ended := newStream(ws, conn, clock{time.Now()}, patience, new(counts)), make(chan error, 1)
		fault(conn, st)
		st.start(func(_ []byte, err error) {
			if err != nil {
				ended <- err
			}
		})
		if err := next(t, ended); !errors.As(err, new(*PanicError)) {
			t.Errorf("after a panic in %s, the stream ended with %v", name, err)
		}
	}
}
