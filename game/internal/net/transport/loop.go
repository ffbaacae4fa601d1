package transport

import (
	"cmp"
	"context"
	"net/netip"
	"runtime/debug"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

const (
	// With busyConnections or more, the loop drains the socket every pollInterval rather
	// than waking for each datagram: a wake-up costs as much as ten of those.
	busyConnections = 32
	// The runtime sleeps in whole milliseconds and then for what is left, so
	// exactly 5 ms would wake twice.
	pollInterval = 5*time.Millisecond + 50*time.Microsecond
	// sweepInterval is the resolution of the connections' timers.
	sweepInterval = 10 * time.Millisecond
	idleWait      = time.Minute
)

// A loop is one run of [Listener.Serve]. It belongs to that goroutine.
type loop struct {
	*Listener
	handler  Handler
	now      time.Duration
	failure  error
	stopping bool

	// timers has every connection. Their deadlines lie side by side so that a
	// sweep need not touch the connections themselves.
	timers           []timer
	sweptAt, sweepAt time.Duration

	// An address may have one connection that it has proved, and one attempt at
	// the next. Only proof replaces the first, since anyone can forge an attempt.
	proved, unproved directory
	handshakes       map[netip.AddrPort]*handshake
	// Each stage has its own queue, so that forged attempts cannot crowd out
	// clients that have got further.
	securing           pendingQueue[*handshake]
	verifying, joining pendingQueue[*Conn]
	attempts           attemptLimiter

	// The goroutines of WebSockets use these two, and the Listener.
	arrivals chan arrival
	done     chan struct{}

	in      udp.Inbox
	plain   [udp.MaxDatagram]byte // a DTLS record's content
	out     udp.Outbox
	packets []enet.Packet
	spare   []*Conn
}

type timer struct {
	due  time.Duration
	conn *Conn
}

func newLoop(l *Listener, h Handler) *loop {
	return &loop{
		Listener: l, handler: h, now: l.clock.now(), sweepAt: enet.Never,
		proved: newDirectory(), unproved: newDirectory(),
		handshakes: make(map[netip.AddrPort]*handshake), securing: pendingQueue[*handshake]{size: secureQueueSize},
		verifying: pendingQueue[*Conn]{size: verifyingQueueSize}, joining: pendingQueue[*Conn]{size: joiningQueueSize},
		attempts: newAttemptLimiter(), arrivals: make(chan arrival, maxArrivals), done: make(chan struct{}),
	}
}

func (l *loop) run(ctx context.Context) error {
	stopWebSockets := l.serveWebSockets()
	for l.failure == nil && ctx.Err() == nil {
		l.turn(idleWait)
	}
	l.stopping = true
	stopWebSockets()
	l.expireHandshakes(enet.Never)
	for _, t := range l.timers {
		t.conn.Close()
	}
	for end := l.now + shutdownTimeout; len(l.timers) > 0 && l.now < end; {
		l.turn(sweepInterval)
	}
	for len(l.timers) > 0 {
		l.drop(l.timers[0].conn, ErrClosed)
	}
	l.socket.Write(&l.out)
	close(l.done)
	l.takeArrivals()
	return cmp.Or(l.failure, ctx.Err())
}

// turn does one batch of work, and then waits for more, for maxWait at most.
func (l *loop) turn(maxWait time.Duration) {
	switch heard, more := l.work(); {
	case more, l.failure != nil && !l.stopping:
	case heard && len(l.timers) >= busyConnections:
		time.Sleep(pollInterval)
	default:
		l.socket.Wait(min(l.sweepAt-l.now, maxWait))
	}
}

// work reports whether anything had arrived, and whether more may be waiting.
func (l *loop) work() (heard, more bool) {
	datagrams, err := l.socket.Read(&l.in)
	l.failure = cmp.Or(l.failure, err)
	l.now = l.clock.now()
	var senders [udp.BatchSize]*Conn
	for i := range datagrams {
		senders[i] = l.proved.find(datagrams[i].Remote)
	}
	for i := range datagrams {
		prefetchCalls(senders[i:len(datagrams)], datagrams[i:])
		l.receive(&datagrams[i], senders[i])
	}
	arrivals := l.takeArrivals()
	l.spare = l.takeFlagged(l.spare)
	for _, c := range l.spare {
		c.mu.Lock()
		c.flagged = false
		c.mu.Unlock()
		l.service(c)
	}
	clear(l.spare)
	if l.now >= l.sweepAt {
		l.sweep()
	}
	l.socket.Write(&l.out)

	return len(datagrams)+arrivals > 0, len(datagrams) == udp.BatchSize || arrivals == maxArrivals
}

func (l *loop) sweep() {
	l.sweptAt, l.sweepAt = l.now, enet.Never
	l.expireHandshakes(l.now)
	// Backwards, because a removal moves the last timer into the gap.
	for i := range slices.Backward(l.timers) {
		if i >= len(l.timers) {
			continue
		}
		if t := l.timers[i]; t.due <= l.now {
			l.service(t.conn)
		} else {
			l.sweepBy(t.due)
		}
	}
}

func (l *loop) sweepBy(due time.Duration) {
	l.sweepAt = min(l.sweepAt, max(due, l.sweptAt+sweepInterval))
}

func (l *loop) schedule(c *Conn, due time.Duration) {
	l.timers[c.timer].due = due
	l.sweepBy(due)
}

// recoverPanic is deferred around each call into the game. No lock is held then, and
// the loop's state is whole, so it can still close every session in order.
func (l *loop) recoverPanic() {
	if value := recover(); value != nil && l.failure == nil {
		l.failure = &PanicError{value, debug.Stack()}
	}
}
