package transport

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// A CallFunc is given an RPC from the server. The args are valid only until it
// returns. It may call any method of the client but Poll and Run.
type CallFunc func(node, method int, args godot.Args)

// A Client is the player's end of a connection. Over ENet it has no goroutine or
// timer: like Godot, it works only when polled, so one goroutine can drive
// thousands. One goroutine at a time may poll; any may call the other methods.
type Client struct {
	link
	clock clock
	// A client has a socket, or else a WebSocket with its mailbox.
	socket  *udp.Socket
	mailbox *mailbox
	waiter  interface {
		Wait(time.Duration)
		Wake()
	}

	// These belong to the goroutine that polls.
	auth    []byte // until it is sent
	reply   []byte
	joined  bool
	packets []enet.Packet
	early   []enet.Packet // came with the end of authentication, before any CallFunc
}

// Buffers for system calls are large, so clients borrow them.
var (
	inboxes  = sync.Pool{New: func() any { return new(inbox) }}
	outboxes = sync.Pool{New: func() any { return new(udp.Outbox) }}
)

type inbox struct {
	udp.Inbox
	plain [udp.MaxDatagram]byte // a DTLS record's content
}

// Reply returns the server's authentication data.
func (c *Client) Reply() []byte { return c.reply }

// Traffic returns the bytes of UDP or WebSocket payload received and sent.
func (c *Client) Traffic() (received, sent uint64) {
	if c.stream != nil {
		return c.stream.counts.messageBytesIn.Load(), c.stream.counts.messageBytesOut.Load()
	}
	s := c.socket.Stats()
	return s.ReceivedBytes, s.SentBytes
}

// Call sends an RPC at once.
func (c *Client) Call(node, method int, reliable bool, args ...any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.call(node, method, reliable, args)
	c.flush(c.clock.now())
	c.waiter.Wake() // there is a new timer to wait for
	return err
}

// Send is an unreliable call whose only argument is payload, as a
// PackedByteArray. It carries the waiting ACKs, and does not allocate.
func (c *Client) Send(node, method int, payload []byte) error {
	if c.stream != nil { // Godot never replaces one message with the next
		return c.Call(node, method, false, payload)
	}
	out := outboxes.Get().(*udp.Outbox)
	defer outboxes.Put(out)
	c.mu.Lock()
	datagram, ok := c.sendState(out.Buffer(), c.clock.now(), node, method, payload)
	c.mu.Unlock()
	if !ok {
		return c.Call(node, method, false, payload)
	}
	out.Add(datagram, udp.Route{})
	c.socket.Write(out)
	return nil
}

// flush sends what is due. It needs mu to be held.
func (c *Client) flush(now time.Duration) {
	if c.peer == nil || c.peer.Due() > now {
		return
	}
	out := outboxes.Get().(*udp.Outbox)
	defer outboxes.Put(out)
	for {
		datagram := c.appendDatagram(out.Buffer(), now)
		if len(datagram) == 0 {
			break
		}
		if out.Add(datagram, udp.Route{}) {
			c.socket.Write(out)
		}
	}
	c.socket.Write(out)
}

// Poll gives handle the calls that have arrived, and sends what is due. It never
// waits. An error means that the connection has ended; it still needs closing.
func (c *Client) Poll(handle CallFunc) error {
	if handle != nil && c.early != nil {
		for _, packet := range c.early {
			c.deliver(packet, handle)
		}
		c.early = nil
	}
	now := c.clock.now()
	if c.stream != nil {
		c.readMessages(handle)
	} else {
		c.readDatagrams(now, handle)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.auth != nil && c.send(true, c.auth) == nil {
		c.auth = nil
	}
	c.flush(now)
	return c.wire.Err()
}

// Run polls whenever there is work, until ctx or the connection ends.
func (c *Client) Run(ctx context.Context, handle CallFunc) error {
	return c.pollUntil(ctx, handle, func() bool { return false })
}

func (c *Client) pollUntil(ctx context.Context, handle CallFunc, done func() bool) error {
	defer context.AfterFunc(ctx, c.waiter.Wake)()
	for ctx.Err() == nil {
		err := c.Poll(handle)
		if done() {
			return nil
		}
		if err != nil {
			return err
		}
		c.mu.Lock()
		now := c.clock.now()
		wait := min(max(c.wire.Due(), now)-now, idleWait)
		c.mu.Unlock()
		c.waiter.Wait(wait)
	}
	return ctx.Err()
}

func (c *Client) readDatagrams(now time.Duration, handle CallFunc) {
	in := inboxes.Get().(*inbox)
	defer inboxes.Put(in)
	for more := true; more; {
		datagrams, err := c.socket.Read(&in.Inbox)
		if err != nil {
			c.fail(err)
		}
		for i := range datagrams {
			c.mu.Lock()
			if content, ok := c.keys.Open(in.plain[:0], datagrams[i].Data); ok {
				c.packets, _ = c.peer.Receive(c.packets, now, content) // a stray one does no harm
			}
			c.mu.Unlock()
			for _, packet := range c.packets {
				c.deliver(packet, handle)
			}
			c.packets = slices.Delete(c.packets, 0, len(c.packets))
		}
		more = len(datagrams) == udp.BatchSize
	}
}

func (c *Client) deliver(packet enet.Packet, handle CallFunc) {
	var m godot.Message
	if err := m.Parse(packet.Data); err != nil {
		c.fail(err)
		return
	}
	if m.Kind == godot.KindRPC && c.joined && handle == nil {
		c.early = append(c.early, enet.Packet{Channel: packet.Channel, Data: bytes.Clone(packet.Data)})
		return
	}
	if node, ok := c.interpret(&m, packet.Channel == reliableChannel); ok {
		handle(node, m.Method, m.Args)
	}
}

// interpret handles the protocol's own messages, and resolves a call.
func (c *Client) interpret(m *godot.Message, ordered bool) (node int, isCall bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.joined && m.Kind == godot.KindRPC:
		return c.paths.Resolve(m, ordered)
	case c.joined && (m.Kind == godot.KindSimplifyPath || m.Kind == godot.KindConfirmPath):
		_, answer, _ := c.paths.Learn(m)
		c.sendControl(answer)
	case c.joined || m.Kind != godot.KindAuth:
	case len(m.Data) > 0:
		c.reply = bytes.Clone(m.Data)
	default:
		c.sendControl(godot.AppendAuth(nil, nil))
		c.joined = true
	}
	return 0, false
}

func (c *Client) fail(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wire.Abort(cause)
}

// Close hangs up as Godot's close does: it says so once, and does not wait.
func (c *Client) Close() {
	c.mu.Lock()
	c.wire.Abort(ErrClosed)
	c.flush(c.clock.now())
	c.mu.Unlock()
	c.Abandon()
}

// Abandon hangs up without a word, as a client that crashes does.
func (c *Client) Abandon() {
	if c.socket != nil {
		_ = c.socket.Close() // it fails only if already closed
	}
	c.fail(ErrClosed)
	c.waiter.Wake()
}
