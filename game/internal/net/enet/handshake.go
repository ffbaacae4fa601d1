package enet

import (
	"fmt"
	"math"
	"time"
)

const (
	minMTU      = 576
	maxChannels = 255

	// libenet's defaults: a period in milliseconds, and steps out of 32.
	throttleInterval = 5000
	throttleRise     = 2
	throttleFall     = 2

	// amplification is the most bytes sent to an unverified address for each
	// byte received from it.
	amplification = 2
	// minCredit is the size of a datagram that holds VERIFY_CONNECT.
	minCredit = maxHeaderSize + 44
)

// A handshake holds the fields of CONNECT and VERIFY_CONNECT.
type handshake struct {
	slot                  uint16
	inSession, outSession uint8
	mtu, window, channels uint32
	throttle              [3]uint32
	id                    uint32
	data                  uint32 // CONNECT only
}

func parseHandshake(c *command) handshake {
	word := func(i int) uint32 { return be.Uint32(c.data[4+4*i:]) }
	h := handshake{
		slot: be.Uint16(c.data), inSession: c.data[2], outSession: c.data[3],
		mtu: word(0), window: word(1), channels: word(2), // then two bandwidths, which we ignore
		throttle: [3]uint32{word(5), word(6), word(7)}, id: word(8),
	}
	if c.kind == kindConnect {
		h.data = word(9)
	}
	return h
}

func (h *handshake) fields(k kind) []byte {
	b := append(be.AppendUint16(make([]byte, 0, fixedSize[k]), h.slot), h.inSession, h.outSession)
	b = appendWords(b, h.mtu, h.window, h.channels, 0, 0, h.throttle[0], h.throttle[1], h.throttle[2], h.id)
	if k == kindConnect {
		b = appendWords(b, h.data)
	}
	return b
}

func (h *handshake) valid() bool {
	return h.slot < noSlot && h.channels >= 1 && h.channels <= maxChannels
}

// newPeer draws the slot, the session and the time offset from the low half of
// secret. Connections are found by address, so slots need not be unique, and
// there is no limit of 4,095. Being random, they keep out the datagrams of an
// older connection from the same address, and those of a forger.
func newPeer(cfg Config, now time.Duration, secret uint64) *Peer {
	return &Peer{
		cfg: cfg, mtu: MTU, heard: now, unsequencedAt: math.MinInt64, remoteSlot: noSlot,
		slot:       uint16(secret&slotMask) % noSlot,
		session:    uint8(secret>>sessionShift) & sessionMask,
		timeOffset: uint16(secret >> 16),
		reliable:   sendWindow{maxBytes: maxWindowBytes},
	}
}

// Connect starts a connection as the client. The server sees data in
// [Peer.ConnectData]. The secret must be random.
func Connect(cfg Config, now time.Duration, data uint32, secret uint64) *Peer {
	p := newPeer(cfg, now, secret)
	p.handshake = handshake{
		slot: p.slot, inSession: 0xFF, outSession: 0xFF,
		mtu: MTU, window: maxWindowBytes, channels: uint32(cfg.Channels),
		throttle: [3]uint32{throttleInterval, throttleRise, throttleFall},
		id:       uint32(secret >> 32), data: data,
	}
	p.queue(p.control(kindConnect, flagWantsAck, p.handshake.fields(kindConnect)))
	return p
}

// IsConnect reports whether a datagram asks for a new connection.
func IsConnect(datagram []byte) bool {
	_, ok := parseConnect(datagram)
	return ok
}

func parseConnect(datagram []byte) (handshake, bool) {
	h, rest, ok := parseHeader(datagram)
	if !ok || h.slot != noSlot || len(rest) == 0 {
		return handshake{}, false
	}
	var c command
	if _, ok := c.parse(rest); !ok || c.kind != kindConnect {
		return handshake{}, false
	}
	offer := parseHandshake(&c)
	return offer, offer.valid()
}

// Accept answers a datagram for which [IsConnect] holds, as the server. The
// secret must be unpredictable.
func Accept(cfg Config, now time.Duration, datagram []byte, secret uint64) (*Peer, error) {
	offer, ok := parseConnect(datagram)
	if !ok {
		return nil, fmt.Errorf("%w: expected CONNECT", ErrMalformed)
	}
	p := newPeer(cfg, now, secret)
	p.state, p.handshake, p.credit = accepting, offer, amplification*len(datagram)
	p.remoteSession = p.session
	p.agree(&offer)

	grant := offer
	grant.slot, grant.inSession, grant.outSession = p.slot, p.remoteSession, p.session
	grant.mtu, grant.window, grant.channels = uint32(p.mtu), uint32(p.reliable.maxBytes), uint32(len(p.channels))
	p.queue(p.control(kindVerifyConnect, flagWantsAck, grant.fields(kindVerifyConnect)))
	return p, nil
}

// ConnectData returns the number that the client sent with CONNECT.
func (p *Peer) ConnectData() uint32 { return p.handshake.data }

// agree takes the lower of our own settings and the other side's.
func (p *Peer) agree(theirs *handshake) {
	p.remoteSlot = theirs.slot
	p.mtu = int(min(max(theirs.mtu, minMTU), MTU))
	p.reliable.maxBytes = int(min(max(theirs.window, minWindowBytes), maxWindowBytes))
	p.channels = make([]channel, min(int(theirs.channels), p.cfg.Channels))
}

// verify handles VERIFY_CONNECT, which also stands in for the ACK of CONNECT.
func (p *Peer) verify(now time.Duration, c *command) {
	grant := parseHandshake(c)
	if p.state != connecting || grant.id != p.handshake.id {
		return
	}
	if !grant.valid() || grant.throttle != p.handshake.throttle {
		p.Abort(fmt.Errorf("%w: VERIFY_CONNECT does not match CONNECT", ErrProtocol))
		return
	}
	p.session, p.remoteSession = grant.inSession&sessionMask, grant.outSession&sessionMask
	p.agree(&grant)
	p.retire(0)
	p.establish(now)
}

func (p *Peer) establish(now time.Duration) {
	p.state, p.pingAt = connected, now+pingInterval
	// With a fall of 0, a rise in latency no longer makes the other side discard
	// its unreliable packets.
	p.queue(p.control(kindThrottleConfigure, flagWantsAck, appendWords(nil, throttleInterval, throttleRise, 0)))
}

// Owns reports whether a datagram from the other side's address belongs to
// this connection, and not to an earlier or a later one.
func (p *Peer) Owns(datagram []byte) bool {
	h, _, ok := parseHeader(datagram)
	if ok && h.slot == noSlot {
		offer, ok := parseConnect(datagram)
		return ok && offer.id == p.handshake.id
	}
	return ok && p.addressed(h)
}

func (p *Peer) addressed(h header) bool {
	return h.slot == p.slot && (h.session == p.session || p.state == connecting)
}
