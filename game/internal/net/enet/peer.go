package enet

import (
	"errors"
	"math"
	"time"
)

// MTU is the largest datagram that a peer sends or asks for. Some VPNs silently
// drop UDP payloads over 1,200 bytes, and DTLS adds 37.
const MTU = 1160

// Never is what [Peer.Due] returns when only a datagram can give it work.
const Never = time.Duration(math.MaxInt64)

const (
	pingInterval = 500 * time.Millisecond
	// piggybackWait is how long an ACK or a ping waits to be piggybacked on
	// [Peer.AppendUnsequenced]: a little over one tick at 20 Hz.
	piggybackWait = 60 * time.Millisecond
	// disconnectLinger separates the last ACK from DISCONNECT. Godot discards
	// packets that it reads in the same frame as one.
	disconnectLinger = 50 * time.Millisecond
	// disconnectTimeout bounds the wait for the ACK of DISCONNECT, which is sent
	// only once since its sender then forgets the connection.
	disconnectTimeout = time.Second
)

// Errors that end a connection, as returned by [Peer.Err].
var (
	ErrClosed       = errors.New("connection closed")
	ErrDisconnected = errors.New("the other side disconnected")
	ErrTimeout      = errors.New("the other side stopped answering")
	ErrTooLarge     = errors.New("packet is over the size limit")
	ErrBacklog      = errors.New("the other side is too far behind in reading")
	ErrProtocol     = errors.New("the other side broke the ENet protocol")
)

// ErrMalformed reports a datagram that was dropped, in whole or from some
// command on. The connection lives, since anyone can forge a source address.
var ErrMalformed = errors.New("malformed ENet datagram")

// Config holds a peer's settings. Every field is required.
type Config struct {
	// Channels is how many channels to ask for, or to grant at most.
	Channels int
	// Timeout ends a connection that has been silent, or has left a command
	// unacknowledged, for this long.
	Timeout time.Duration
	// MaxPacket is the largest packet accepted. It also bounds the bytes held
	// because they came out of order.
	MaxPacket int
	// MaxBacklog bounds the bytes that wait to be sent or acknowledged.
	MaxBacklog int
}

type state uint8

const (
	connecting    state = iota // CONNECT sent
	accepting                  // VERIFY_CONNECT sent
	connected                  //
	draining                   // waiting for ACKs before DISCONNECT
	disconnecting              // DISCONNECT sent
	closed
)

// A Peer is one end of a connection. It is not safe for concurrent use.
type Peer struct {
	state state
	// mayDelayAcks is set once the other side has acknowledged
	// THROTTLE_CONFIGURE. Until then a late ACK makes it discard its own packets.
	mayDelayAcks bool
	// Datagrams carry the receiver's slot and session.
	slot, remoteSlot       uint16
	session, remoteSession uint8
	// timeOffset hides the send times, so that echoing one proves receipt.
	timeOffset uint16
	mtu        int

	heard         time.Duration // when a datagram last arrived
	pingAt        time.Duration
	unsequencedAt time.Duration // when AppendUnsequenced last ran
	ackSince      time.Duration // when the oldest waiting ACK was queued
	heldUntil     time.Duration // see Hold; 0 if nothing is held
	closeAt       time.Duration // while draining or disconnecting
	acks          []ack

	group      uint16 // of the last unsequenced packet sent
	seen       groupWindow
	reliable   sendWindow
	unreliable []command
	backlog    int // bytes in reliable and unreliable
	controlSeq uint16

	channels []channel
	buffered int // bytes that the channels hold out of order

	cfg       Config
	handshake handshake
	// credit is how many more bytes an unverified address may be sent.
	credit int
	err    error
}

// An ack is an acknowledgement that has not been sent yet.
type ack struct {
	channel       uint8
	seq, sentTime uint16
}

// Connected reports whether the handshake is over and nothing has ended the
// connection. On a server it also means that the client's address is real.
func (p *Peer) Connected() bool { return p.state == connected }

// Err returns why the connection ended, or nil while it lasts. An ended peer
// may still have a last datagram to send.
func (p *Peer) Err() error { return p.err }

// RTT returns the smoothed round-trip time.
func (p *Peer) RTT() time.Duration { return p.reliable.rtt }

// Heard returns when the last datagram arrived.
func (p *Peer) Heard() time.Duration { return p.heard }

// Drained reports whether every reliable packet has been acknowledged.
func (p *Peer) Drained() bool { return p.reliable.packets == 0 }

// Backlog returns how much of [Config.MaxBacklog] is in use.
func (p *Peer) Backlog() int { return p.backlog }

// SetMaxPacket changes [Config.MaxPacket], for a peer that has earned trust.
func (p *Peer) SetMaxPacket(n int) { p.cfg.MaxPacket = n }

// Disconnect ends the connection once every reliable packet has been
// acknowledged. The peer takes no new packets to send from now on.
func (p *Peer) Disconnect() {
	switch p.state {
	case connected:
		p.state, p.closeAt = draining, Never
	case connecting, accepting:
		p.Abort(ErrClosed)
	default:
	}
}

// Abort ends the connection at once with the given cause. It leaves one
// DISCONNECT to send, which is not repeated.
func (p *Peer) Abort(cause error) {
	if p.state == closed {
		return
	}
	verified := p.state >= connected
	p.end(cause)
	if verified {
		p.unreliable = []command{p.control(kindDisconnect, flagUnsequenced, make([]byte, 4))}
		p.backlog = cost(&p.unreliable[0])
	}
}

func (p *Peer) end(cause error) {
	if p.state < connected {
		p.acks = nil
	}
	p.state, p.err = closed, cause
	p.reliable.queue, p.reliable.sent, p.unreliable, p.channels = nil, 0, nil, nil
}

// Due returns when [Peer.AppendDatagram] should next be called, if nothing is
// received or sent before then. A time in the past means now.
func (p *Peer) Due() time.Duration {
	held := p.heldUntil != 0 && p.state == connected
	if len(p.unreliable) > 0 || p.state != accepting && !held && p.reliable.canSend() {
		return math.MinInt64
	}
	due := Never
	if p.state != closed {
		due = p.heard + p.cfg.Timeout
	}
	switch p.state {
	case accepting:
		if p.credit < minCredit {
			return due
		}
		if p.reliable.canSend() {
			return math.MinInt64
		}
	case connected:
		if len(p.reliable.queue) == 0 {
			due = min(due, p.piggybackDeadline(p.pingAt))
		} else if held {
			due = min(due, p.heldUntil)
		}
	case draining:
		if p.closeAt == Never && p.Drained() {
			return math.MinInt64
		}
		due = min(due, p.closeAt)
	case disconnecting:
		due = min(due, p.closeAt)
	default:
	}
	if p.reliable.sent > 0 {
		due = min(due, p.reliable.resendAt)
	}
	if len(p.acks) > 0 {
		due = min(due, p.ackDeadline())
	}
	return due
}

// Hold has the reliable packets that are sent next wait for [Peer.AppendUnsequenced], as
// ACKs do, and reports whether they will. It delays none that is waiting already.
func (p *Peer) Hold(now time.Duration) bool {
	if until := p.piggybackDeadline(now); p.heldUntil == 0 && until > now && !p.reliable.canSend() {
		p.heldUntil = until
	}
	return p.heldUntil > now
}

// piggybackDeadline returns when something that was ready at t stops waiting to be
// piggybacked. It waits only while unsequenced packets are frequent.
func (p *Peer) piggybackDeadline(t time.Duration) time.Duration {
	if t < p.unsequencedAt+piggybackWait {
		return t + piggybackWait
	}
	return t
}

func (p *Peer) ackDeadline() time.Duration {
	// More ACKs than can be piggybacked mean a bulk transfer, which a delay would slow.
	if !p.mayDelayAcks || p.state != connected || len(p.acks) > piggybackAcks {
		return math.MinInt64
	}
	return p.piggybackDeadline(p.ackSince)
}

// advance makes the changes of state that time alone brings.
func (p *Peer) advance(now time.Duration) {
	switch {
	case p.state == closed:
	case p.state == disconnecting:
		if now >= p.closeAt {
			p.end(ErrClosed)
		}
	case now-p.heard >= p.cfg.Timeout, p.reliable.sent > 0 && now-p.reliable.queue[0].firstSent >= p.cfg.Timeout:
		p.Abort(ErrTimeout)
	case p.state == draining && p.closeAt == Never:
		if p.Drained() {
			p.closeAt = now + disconnectLinger
		}
	case p.state == draining && now >= p.closeAt:
		p.state, p.closeAt = disconnecting, now+disconnectTimeout
		p.queue(p.control(kindDisconnect, flagWantsAck, make([]byte, 4)))
	}
}

// control numbers a command of the control channel.
func (p *Peer) control(k kind, flags uint8, fields []byte) command {
	p.controlSeq++
	return command{kind: k, flags: flags, channel: controlChannel, seq: p.controlSeq, data: fields}
}

// stamp returns the 16-bit time that a datagram sent now carries. It stands still
// until the address is verified, so that only one echo is right.
func (p *Peer) stamp(now time.Duration) uint16 {
	if p.state == accepting {
		return p.timeOffset
	}
	return uint16(now/time.Millisecond) + p.timeOffset
}
