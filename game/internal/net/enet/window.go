package enet

import (
	"slices"
	"time"
)

const (
	// A Godot client's socket has the system's default buffer and is read once a
	// frame, so a larger burst would overflow it.
	maxWindowBytes = 32 << 10
	minWindowBytes = 4 << 10
	// maxWindowCommands keeps the search for an acknowledged command short, and
	// sequence numbers far inside the range that libenet accepts.
	maxWindowCommands = 256

	initialResend = 300 * time.Millisecond
	// ackSlack allows for a client that answers only once a frame or a tick.
	ackSlack  = 60 * time.Millisecond
	maxResend = 2 * time.Second
	// idleQueueSize is the most entries that an empty queue keeps room for.
	idleQueueSize = 8
)

// A pending is a reliable command that has not been acknowledged.
type pending struct {
	command
	firstSent, resendAt time.Duration
	sends               uint8
	acked               bool
}

// A sendWindow sends reliable commands, and repeats them until acknowledged.
type sendWindow struct {
	// queue is in the order of sending. Its first entry is never acked.
	queue    []pending
	sent     int // how many entries of queue have been sent
	inFlight int // their unacknowledged bytes
	maxBytes int
	packets  int           // unacknowledged entries that carry packet data
	resendAt time.Duration // no entry needs repeating before this

	rtt, rttVariance time.Duration
}

func (w *sendWindow) canSend() bool {
	return w.sent < len(w.queue) && w.sent < maxWindowCommands &&
		w.inFlight+len(w.queue[w.sent].data) <= w.maxBytes
}

// appendDue appends the repeats that are due and then new commands, while b
// stays within limit bytes.
func (w *sendWindow) appendDue(b []byte, limit int, now time.Duration) []byte {
	if w.sent == 0 || now >= w.resendAt {
		w.resendAt = Never
		for i := range w.queue[:w.sent] {
			e := &w.queue[i]
			if e.acked {
				continue
			}
			if now >= e.resendAt && len(b)+e.size() <= limit {
				b = w.transmit(b, e, now)
			}
			w.resendAt = min(w.resendAt, e.resendAt)
		}
	}
	for w.canSend() && len(b)+w.queue[w.sent].size() <= limit {
		e := &w.queue[w.sent]
		e.firstSent = now
		b = w.transmit(b, e, now)
		w.sent++
		w.inFlight += len(e.data)
		w.resendAt = min(w.resendAt, e.resendAt)
	}
	return b
}

func (w *sendWindow) transmit(b []byte, e *pending, now time.Duration) []byte {
	wait := initialResend
	if w.rtt > 0 {
		wait = w.rtt + max(4*w.rttVariance, ackSlack)
	}
	// One loss says little about congestion, so doubling starts at the second.
	doublings := max(int(e.sends)-1, 0)
	e.resendAt = now + min(wait<<doublings, maxResend)
	e.sends = min(e.sends+1, 8)
	return e.append(b)
}

// resendOldest makes the oldest command due now.
func (w *sendWindow) resendOldest(now time.Duration) {
	if w.sent > 0 {
		w.queue[0].resendAt, w.resendAt = now, now
	}
}

// find returns the index of a command in flight, or -1.
func (w *sendWindow) find(channel uint8, seq uint16) int {
	for i := range w.queue[:w.sent] {
		if e := &w.queue[i]; e.seq == seq && e.channel == channel && !e.acked {
			return i
		}
	}
	return -1
}

func (w *sendWindow) remove(i int) {
	e := &w.queue[i]
	e.acked = true
	w.inFlight -= len(e.data)
	if e.kind.carriesPacket() {
		w.packets--
	}
	done := 0
	for done < w.sent && w.queue[done].acked {
		done++
	}
	w.sent -= done
	if cap(w.queue) <= idleQueueSize {
		// Keeping the array makes the steady round of pings free of allocation.
		w.queue = slices.Delete(w.queue, 0, done)
		return
	}
	clear(w.queue[:done])
	if w.queue = w.queue[done:]; len(w.queue) == 0 {
		w.queue = nil
	}
}

// sample smooths a measured round trip in, as RFC 6298 does.
func (w *sendWindow) sample(rtt time.Duration) {
	switch rtt = max(rtt, time.Millisecond); {
	case rtt > maxResend: // a client that was loading a scene, not a slow network
	case w.rtt == 0:
		w.rtt, w.rttVariance = rtt, rtt/2
	default:
		w.rttVariance += ((rtt - w.rtt).Abs() - w.rttVariance) / 4
		w.rtt += (rtt - w.rtt) / 8
	}
}
