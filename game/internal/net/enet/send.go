package enet

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"time"
)

// A Mode is a way to deliver a packet.
type Mode uint8

const (
	// Reliable packets arrive once each, in the order of their channel.
	Reliable Mode = iota
	// Unreliable packets may be lost, but never arrive after a later packet of
	// their channel.
	Unreliable
	// Unsequenced packets arrive at most once, in any order.
	Unsequenced
)

// piggybackAcks is how many ACKs have room beside the largest unsequenced packet.
const piggybackAcks = 2

// MaxUnsequenced is the largest packet for [Peer.AppendUnsequenced] at the
// usual MTU. It leaves room for ACKs and a ping.
const MaxUnsequenced = MTU - unsequencedOverhead

const unsequencedOverhead = maxHeaderSize + piggybackAcks*ackSize + commandHeaderSize + unsequencedSize

// commandOverhead is charged for each stored command beside its data, so that
// limits in bytes also bound a flood of empty commands.
const commandOverhead = 96

func cost(c *command) int { return len(c.data) + commandOverhead }

// Send queues a copy of a packet, cut into fragments if it is large. When the
// backlog is full, an unreliable packet is dropped and a reliable one ends the
// connection; both return [ErrBacklog].
func (p *Peer) Send(channel uint8, mode Mode, packet []byte) error {
	switch {
	case p.state != connected:
		return ErrClosed
	case int(channel) >= len(p.channels):
		return fmt.Errorf("channel %d is not among the %d granted", channel, len(p.channels))
	case len(packet) > p.cfg.MaxBacklog:
		return ErrTooLarge
	case p.backlog+len(packet) > p.cfg.MaxBacklog:
		if mode == Reliable {
			p.Abort(ErrBacklog)
		}
		return ErrBacklog
	}

	ch := &p.channels[channel]
	piece := p.mtu - maxHeaderSize - fragmentSize
	if mode == Unsequenced && len(packet) > piece {
		mode = Unreliable // ENet has no unsequenced fragment
	}
	if mode == Unreliable && ch.sentUnreliable == math.MaxUint16 {
		mode = Reliable // only a reliable command restarts the count
	}

	c := command{channel: channel, data: bytes.Clone(packet)}
	switch mode {
	case Reliable:
		ch.sentUnreliable = 0
		c.kind, c.flags, c.number = kindReliable, flagWantsAck, ch.sentReliable+1
	case Unreliable:
		ch.sentUnreliable++
		c.kind, c.seq, c.number = kindUnreliable, ch.sentReliable, ch.sentUnreliable
	case Unsequenced:
		p.group++
		c.kind, c.flags, c.number = kindUnsequenced, flagUnsequenced, p.group
	}
	if len(packet) > piece {
		c.kind = kindUnreliableFragment
		if mode == Reliable {
			c.kind = kindFragment
		}
		c.count, c.total = uint32((len(packet)+piece-1)/piece), uint32(len(packet))
	}
	for rest := c.data; ; c.index++ {
		n := min(len(rest), piece)
		c.offset, c.data, rest = uint32(len(packet)-len(rest)), rest[:n], rest[n:]
		if mode == Reliable {
			ch.sentReliable++
			c.seq = ch.sentReliable
		}
		p.queue(c)
		if len(rest) == 0 {
			return nil
		}
	}
}

func (p *Peer) queue(c command) {
	p.backlog += cost(&c)
	if c.flags&flagWantsAck == 0 {
		p.unreliable = append(p.unreliable, c)
		return
	}
	p.reliable.queue = append(p.reliable.queue, pending{command: c})
	if c.kind.carriesPacket() {
		p.reliable.packets++
	}
}

// retire forgets the reliable command at index i of the window.
func (p *Peer) retire(i int) {
	p.backlog -= cost(&p.reliable.queue[i].command)
	p.reliable.remove(i)
}

// AppendDatagram appends the next datagram that is due, if there is one. Call
// it until it appends nothing.
func (p *Peer) AppendDatagram(dst []byte, now time.Duration) []byte {
	p.advance(now)
	if p.Due() > now {
		return dst
	}
	if p.state != accepting {
		return p.appendCommands(dst, p.mtu, now, false)
	}
	start := len(dst)
	dst = p.appendCommands(dst, min(p.mtu, p.credit), now, false)
	p.credit -= len(dst) - start
	return dst
}

// AppendUnsequenced appends a datagram that holds one unsequenced packet, made
// of head and body, together with whatever else is waiting and fits. It does
// not allocate. While it is called often, ACKs and pings wait for it rather
// than take datagrams of their own.
//
// It appends nothing if the packet needs fragments or cannot be sent now; then
// [Peer.Send] takes it or says why not.
func (p *Peer) AppendUnsequenced(dst []byte, now time.Duration, channel uint8, head, body []byte) []byte {
	size := len(head) + len(body)
	if p.state != connected || int(channel) >= len(p.channels) || size > p.mtu-unsequencedOverhead {
		return dst
	}
	p.unsequencedAt = now
	p.group++
	dst = p.appendCommands(dst, p.mtu-unsequencedSize-size, now, true)
	dst = append(dst, uint8(kindUnsequenced)|flagUnsequenced, channel, 0, 0)
	dst = be.AppendUint16(be.AppendUint16(dst, p.group), uint16(size))
	return append(append(dst, head...), body...)
}

// appendCommands appends a header and waiting commands, room bytes at most. If
// nothing waits it appends nothing, unless more is to follow.
func (p *Peer) appendCommands(b []byte, room int, now time.Duration, more bool) []byte {
	start, limit := len(b), len(b)+room
	p.heldUntil = 0
	bits := p.remoteSlot | uint16(p.remoteSession)<<sessionShift
	b = be.AppendUint16(be.AppendUint16(b, bits|flagSentTime), p.stamp(now))

	if p.state == connected && now >= p.pingAt && len(p.reliable.queue) == 0 {
		p.queue(p.control(kindPing, flagWantsAck, nil))
	}
	// Scarce credit goes to VERIFY_CONNECT first. Otherwise ACKs lead.
	if p.state != accepting {
		b = p.appendAcks(b, limit)
	}
	// Unreliable commands go before reliable ones. A receiver holds one that is
	// early, but drops one that a later reliable command has overtaken.
	if len(p.unreliable) > 0 {
		b = p.appendUnreliable(b, limit)
	}
	before := len(b)
	if len(p.reliable.queue) > 0 && len(p.unreliable) == 0 {
		b = p.reliable.appendDue(b, limit, now)
	}
	timed := len(b) > before
	if len(p.acks) > 0 {
		b = p.appendAcks(b, limit)
	}

	if len(b) == start+maxHeaderSize && !more {
		return b[:start]
	}
	if !timed { // only an ACK has a use for the time
		be.PutUint16(b[start:], bits)
		b = append(b[:start+2], b[start+maxHeaderSize:]...)
	}
	return b
}

func (p *Peer) appendAcks(b []byte, limit int) []byte {
	n := min(len(p.acks), (limit-len(b))/ackSize)
	if n == 0 {
		return b
	}
	for _, a := range p.acks[:n] {
		c := command{kind: kindAck, channel: a.channel, seq: a.seq, number: a.seq, sentTime: a.sentTime}
		b = c.append(b)
	}
	p.acks = slices.Delete(p.acks, 0, n)
	return b
}

func (p *Peer) appendUnreliable(b []byte, limit int) []byte {
	for len(p.unreliable) > 0 {
		c := &p.unreliable[0]
		if len(b)+c.size() > limit {
			return b
		}
		b = c.append(b)
		p.backlog -= cost(c)
		p.unreliable = p.unreliable[1:]
	}
	p.unreliable = nil
	return b
}
