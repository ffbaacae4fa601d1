// Package porttest gives tests of a node's parts a game port, and a connection to it.
package porttest

import (
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/net/transport"
)

// Listen returns a game port on loopback, with the chat group, that nothing serves yet.
func Listen(t testing.TB) *transport.Listener {
	t.Helper()
	listener, err := transport.Listen(transport.Config{Addr: "127.0.0.1:0", Nodes: nodes})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

var nodes = []transport.Node{{Path: "Waystone/Chat", Methods: []string{"said", "say"}}}

type handler chan *transport.Conn

func (h handler) Authenticate(conn *transport.Conn, _ []byte) transport.Session {
	h <- conn
	return nil
}

// Conn returns the server's side of a client that is waiting for its join to be answered.
func Conn(t testing.TB) *transport.Conn {
	t.Helper()
	listener, joined := Listen(t), make(handler, 1)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { _ = listener.Serve(t.Context(), joined) })
	running.Go(func() {
		if client, err := transport.Dial(t.Context(), listener.Addr().String(), transport.DialConfig{Nodes: nodes, Auth: []byte("{}")}); err == nil {
			client.Close()
		}
	})
	return <-joined
}
