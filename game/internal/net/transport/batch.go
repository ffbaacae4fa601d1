package transport

import (
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// A Batch sends one unreliable call to each of many players, in few system
// calls. It belongs to one goroutine at a time, and holds about 120 KB.
type Batch struct {
	listener *Listener
	now      time.Duration // read once for each outbox; 0 until then
	out      udp.Outbox
}

// NewBatch returns an empty batch, to be kept and reused.
func (l *Listener) NewBatch() *Batch { return &Batch{listener: l} }

// Send adds an unreliable call whose only argument is payload, as a
// PackedByteArray. Up to [MaxBatchPayload] bytes go in one datagram, along with
// any ACKs, and without allocating. The caller may reuse payload at once.
//
// It is for state that the next call supersedes: it is dropped if the client is
// not admitted, is stalled or lacks the node, and on a WebSocket it replaces an
// earlier one that has not been written yet.
func (b *Batch) Send(c *Conn, node, method int, payload []byte) {
	if b.now == 0 {
		b.now = b.listener.clock.now()
	}
	datagram := c.appendState(b.out.Buffer(), b.now, node, method, payload)
	if len(datagram) > 0 && b.out.Add(datagram, c.route) {
		b.Flush()
	}
}

// Flush sends what was added. Call it after the last Send of a tick.
func (b *Batch) Flush() {
	b.listener.socket.Write(&b.out)
	b.now = 0
}

func (c *Conn) appendState(dst []byte, now time.Duration, node, method int, payload []byte) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.listening(now) {
		c.listener.counts.skipped.Add(1)
		return dst
	}
	if datagram, ok := c.sendState(dst, now, node, method, payload); ok {
		if c.peer != nil && c.peer.Due() <= now { // it had no room for all that waits
			c.requestService()
		}
		return datagram
	}
	if c.call(node, method, false, []any{payload}) != nil {
		c.listener.counts.skipped.Add(1)
	}
	c.requestService()
	return dst
}
