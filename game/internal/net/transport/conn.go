package transport

import (
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// A phase is how far a connection has come.
type phase uint8

const (
	joining  phase = iota // the handler has not answered
	accepted              // our side of authentication is complete
	admitted              // and so is the client's
	closing
)

// A Conn is one client's connection. Any goroutine may call its methods, and
// none of them blocks.
type Conn struct {
	link
	// These are guarded by mu.
	phase      phase
	flagged    bool     // it is on the listener's list of those to service
	queued     [][]byte // reliable calls that wait for admission
	queuedSize int
	// needsMessages is set by RequireMessages.
	needsMessages bool

	route    udp.Route
	listener *Listener

	tracking // belongs to the loop

	// ownPeer is what peer points to. Here it is on the same page of memory as the rest.
	ownPeer enet.Peer
}

// Addr returns the client's address, which it has shown that it receives at.
func (c *Conn) Addr() netip.AddrPort { return c.route.Remote }

// Backlog returns how many bytes of calls the client has not taken yet. At 1 MB, a
// reliable call ends the connection.
func (c *Conn) Backlog() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase == accepted {
		return c.queuedSize
	}
	return c.wire.Backlog()
}

// Has reports whether the client has a node: one that was named to
// [Conn.Accept], or that it has used itself.
func (c *Conn) Has(node int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.paths.Has(node)
}

// Accept sends reply and completes our side of authentication. The nodes are
// those that the client is known to have. It does nothing on a connection that
// was already answered or closed.
func (c *Conn) Accept(reply []byte, nodes []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase != joining {
		return
	}
	c.answer(reply)
	c.sendControl(godot.AppendAuth(nil, nil))
	c.wire.SetMaxPacket(MaxMessage)
	for _, node := range nodes {
		c.paths.Expect(node)
	}
	c.phase = accepted
	c.requestService()
}

// RequireMessages makes a WebSocket time out unless the client keeps sending
// messages. Otherwise an answer to a ping is enough, and a browser gives that for
// a hidden tab whose game has stopped. Over ENet only the game answers. Call it
// before [Conn.Accept].
func (c *Conn) RequireMessages() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.needsMessages = c.stream != nil
}

// Refuse sends reply in place of accepting the client, and then closes.
func (c *Conn) Refuse(reply []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase == joining {
		c.answer(reply)
	}
	c.close()
}

func (c *Conn) answer(reply []byte) {
	if len(reply) > 0 { // an empty one would complete authentication
		c.sendControl(godot.AppendAuth(nil, reply))
	}
}

// Call sends an RPC, with arguments as package godot takes them. Between
// [Conn.Accept] and admission, reliable calls wait. An unreliable call is
// dropped then, and while the client is stalled. A reliable call to a client
// that is too far behind ends the connection.
func (c *Conn) Call(node, method int, reliable bool, args ...any) error {
	return c.callOrQueue(node, method, reliable, false, args)
}

// CallWithState is Call for a tick, which ends in a [Batch.Send]. Over ENet, a reliable
// call then shares that datagram. If none comes, it goes alone once the client is next heard
// or pinged.
func (c *Conn) CallWithState(node, method int, reliable bool, args ...any) error {
	return c.callOrQueue(node, method, reliable, true, args)
}

func (c *Conn) callOrQueue(node, method int, reliable, mayWait bool, args []any) error {
	now := c.listener.clock.now()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.phase == closing:
		return ErrClosed
	case !reliable && !c.listening(now):
		c.listener.counts.skipped.Add(1)
		return nil
	case c.phase == admitted:
		if !mayWait || !reliable || c.peer == nil || !c.peer.Hold(now) {
			c.requestService()
		}
		return c.call(node, method, reliable, args)
	}
	message, err := c.appendCall(nil, node, method, true, args)
	if err != nil {
		return err
	}
	if c.queuedSize += len(message) + messageOverhead; c.queuedSize > maxBacklog {
		c.abort(ErrBacklog)
		return ErrBacklog
	}
	c.queued = append(c.queued, message)
	return nil
}

// listening reports whether an unreliable call sent now would be read soon.
func (c *Conn) listening(now time.Duration) bool {
	return c.phase == admitted && now-c.wire.Heard() < stallAfter
}

// Close ends the connection once the client has seen every reliable call, or
// after 5 s. No more of the client's calls are delivered.
func (c *Conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.close()
}

func (c *Conn) close() {
	if c.phase == closing {
		return
	}
	// The last calls often say why. They are on the channel of our completion of
	// authentication, so only a client that has not completed its own loses them.
	if c.phase == accepted && len(c.queued) > 0 {
		c.release()
	}
	c.phase = closing
	c.wire.Disconnect()
	c.requestService()
}

func (c *Conn) abort(cause error) {
	c.phase, c.queued = closing, nil
	c.wire.Abort(cause)
	c.requestService()
}

// release announces the client's nodes and sends the calls that waited.
func (c *Conn) release() {
	for node := range c.listener.cfg.Nodes {
		c.sendControl(c.paths.Announce(node))
	}
	for _, message := range c.queued {
		c.sendControl(message)
	}
	c.queued = nil
}

// requestService has the loop service the connection soon.
func (c *Conn) requestService() {
	if !c.flagged {
		c.flagged = true
		c.listener.requestService(c)
	}
}
