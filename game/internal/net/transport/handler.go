package transport

import (
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// A Node is a Godot node with RPCs. Calls name it by its index in the
// configuration, and a method by its index in the node.
type Node = godot.Node

// A Handler decides who may play.
type Handler interface {
	// Authenticate is given a client's first authentication data, which it may
	// keep. It must not block. Then or later, it calls [Conn.Accept] or
	// [Conn.Refuse]. It may return nil if it has refused.
	Authenticate(c *Conn, data []byte) Session
}

// A Session hears what happens on one connection. Its methods are called in
// order on the goroutine of [Listener.Serve], so they must not block. They may
// call any method of any [Conn].
type Session interface {
	// Admitted says that the client has completed authentication. It comes before
	// any Call or Outdated.
	Admitted()
	// Call delivers an RPC. The args are valid only until it returns. The time is
	// that since the listener was made, which spares each call a look at the clock.
	Call(now time.Duration, node, method int, args godot.Args)
	// Outdated says that the client's node has other methods than ours. No calls
	// on that node pass in either direction from then on.
	Outdated(node int)
	// Closed is called last, exactly once.
	Closed(err error)
}

// Why a connection ended. A client that broke the protocol gives other errors.
var (
	// ErrClosed means that this side closed it.
	ErrClosed = enet.ErrClosed
	// ErrDisconnected means that the other side did.
	ErrDisconnected = enet.ErrDisconnected
	// ErrTimeout means that the other side stopped answering.
	ErrTimeout = enet.ErrTimeout
	// ErrBacklog means that the other side read too slowly.
	ErrBacklog = enet.ErrBacklog
	// ErrTooLarge means that it sent a message over the limit. It is also what a
	// call over the limit returns, which leaves the connection open.
	ErrTooLarge = enet.ErrTooLarge

	errCrowdedOut = errors.New("too many connections were waiting to join")
	errReplaced   = errors.New("a new connection came from the same address")
)

// ErrNoNode is returned by a call on a node that the other side does not have.
var ErrNoNode = godot.ErrNoNode
