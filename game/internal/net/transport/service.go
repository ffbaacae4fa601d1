package transport

import (
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// tracking is the loop's own part of a [Conn].
type tracking struct {
	session Session
	timer   int // index in loop.timers; -1 once removed
	pending *pendingEntry[*Conn]
	// seen is the phase that deadline was set for.
	seen     phase
	deadline time.Duration
	// lastMessage is when a WebSocket last brought one.
	lastMessage time.Duration

	asked, completed bool // the handler was asked; the client completed authentication
	early            []enet.Packet
	earlySize        int
}

// add starts to track a connection, which has joinTimeout to be accepted.
func (l *loop) add(c *Conn, queue *pendingQueue[*Conn]) {
	c.timer, c.deadline = len(l.timers), l.now+l.joinTimeout()
	l.timers = append(l.timers, timer{conn: c})
	l.counts.pending.Add(1)
	l.enqueue(c, queue)
	l.service(c)
}

// enqueue moves a connection to a queue, and evicts an older one if that is full.
func (l *loop) enqueue(c *Conn, queue *pendingQueue[*Conn]) {
	c.pending.remove()
	if oldest, ok := queue.toEvict(c.Addr().Addr()); ok {
		l.counts.limited.Add(1)
		l.drop(oldest, errCrowdedOut)
	}
	c.pending = queue.add(c.Addr().Addr(), c)
}

// service moves a connection on, sends what it has to send, and sets its timer
// or removes it.
func (l *loop) service(c *Conn) {
	if c.timer < 0 {
		return
	}
	if l.advance(c) {
		l.admitted(c)
	}
	for c.timer >= 0 {
		c.mu.Lock()
		datagram := c.appendDatagram(l.out.Buffer(), l.now)
		due, err := c.wire.Due(), c.wire.Err()
		c.mu.Unlock()
		switch {
		case len(datagram) > 0:
			l.emit(datagram, c.route)
			continue
		case err != nil:
			l.remove(c, err)
		default:
			l.schedule(c, min(due, c.deadline))
		}
		return
	}
}

func (l *loop) emit(datagram []byte, route udp.Route) {
	if l.out.Add(datagram, route) {
		l.socket.Write(&l.out)
	}
}

// advance holds a connection to the deadline of its phase, and reports whether
// it has just been admitted.
func (l *loop) advance(c *Conn) (justAdmitted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The client's completion does not show that ours arrived, and until it has,
	// the client discards whatever overtakes it. Only the ACK shows that.
	if justAdmitted = c.phase == accepted && c.completed && c.wire.Drained(); justAdmitted {
		c.phase = admitted
		c.release()
	}
	if c.phase != c.seen {
		c.seen = c.phase
		switch c.phase {
		case accepted:
			c.deadline = l.now + l.cfg.Timeout
		case admitted:
			c.deadline = enet.Never
		default:
			c.deadline = min(c.deadline, l.now+closeTimeout)
		}
		if c.phase != closing && c.pending != nil {
			c.pending.remove()
			c.pending = nil
			l.counts.pending.Add(-1)
			l.counts.connections.Add(1)
		}
	}
	if c.phase == admitted && c.needsMessages {
		c.deadline = c.lastMessage + l.cfg.Timeout
	}
	switch {
	case l.now < c.deadline:
	case c.phase == closing:
		c.abort(ErrClosed)
	default:
		c.abort(ErrTimeout)
	}
	return justAdmitted
}

// drop ends a connection at once.
func (l *loop) drop(c *Conn, cause error) {
	c.mu.Lock()
	c.abort(cause)
	c.mu.Unlock()
	l.service(c)
}

func (l *loop) remove(c *Conn, cause error) {
	c.mu.Lock()
	c.phase, c.queued = closing, nil
	c.mu.Unlock()

	last := len(l.timers) - 1
	l.timers[c.timer] = l.timers[last]
	l.timers[c.timer].conn.timer = c.timer
	l.timers = slices.Delete(l.timers, last, last+1)
	l.proved.remove(c)
	l.unproved.remove(c)
	if c.pending != nil {
		c.pending.remove()
		l.counts.pending.Add(-1)
	} else {
		l.counts.connections.Add(-1)
	}

	session := c.session
	c.tracking = tracking{timer: -1}
	if session != nil {
		defer l.recoverPanic()
		session.Closed(cause)
	}
}
