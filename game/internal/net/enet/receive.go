package enet

import "time"

// maxAcks bounds the ACKs that wait. Any more are dropped, and the commands
// that they answer will be repeated.
const maxAcks = 512

// A Packet is a message that has arrived.
type Packet struct {
	Channel uint8
	// Data may alias the datagram that completed the packet.
	Data []byte
}

// Receive handles a datagram and appends the packets that it makes deliverable.
// The only error is [ErrMalformed]; [Peer.Err] tells if the connection ended.
func (p *Peer) Receive(packets []Packet, now time.Duration, datagram []byte) ([]Packet, error) {
	h, rest, ok := parseHeader(datagram)
	if !ok || !p.addressed(h) && !p.Owns(datagram) {
		return packets, ErrMalformed
	}
	if p.state == accepting {
		// The client repeats CONNECT if it lacks our answer, and sends data if only
		// its ACK was lost. Either way, answering again now saves half a second.
		p.credit += amplification * len(datagram)
		p.reliable.resendOldest(now)
	}
	if h.slot == noSlot {
		return packets, nil
	}
	p.heard = now

	var c command
	for len(rest) > 0 && p.state != closed {
		if rest, ok = c.parse(rest); !ok || c.flags&flagWantsAck != 0 && !h.timed {
			return packets, ErrMalformed
		}
		taken := true
		switch {
		case c.kind == kindVerifyConnect:
			p.verify(now, &c)
		case p.state == connecting:
		case c.kind == kindAck:
			packets = p.acknowledged(packets, now, &c)
		case c.kind == kindDisconnect:
			p.disconnected()
		case !c.kind.carriesPacket(): // a ping or a setting, which need only an ACK
		case int(c.channel) >= len(p.channels):
			return packets, ErrMalformed
		default:
			packets, taken = p.take(packets, &c)
		}
		if taken && c.flags&flagWantsAck != 0 && p.state != connecting && len(p.acks) < maxAcks {
			if len(p.acks) == 0 {
				p.ackSince = now
			}
			p.acks = append(p.acks, ack{c.channel, c.seq, h.sentTime})
		}
	}
	return packets, nil
}

func (p *Peer) disconnected() {
	if p.state >= draining {
		p.end(ErrClosed)
		return
	}
	p.end(ErrDisconnected)
}

func (p *Peer) acknowledged(packets []Packet, now time.Duration, c *command) []Packet {
	i := p.reliable.find(c.channel, c.number)
	if i < 0 {
		return packets
	}
	e := &p.reliable.queue[i]
	answered, age := e.kind, now-e.firstSent
	if answered == kindVerifyConnect {
		if c.sentTime != p.timeOffset {
			p.Abort(ErrProtocol) // a forger gets one guess
			return packets
		}
		if e.sends == 1 {
			p.reliable.sample(age)
		}
	} else if rtt := time.Duration(p.stamp(now)-c.sentTime) * time.Millisecond; rtt <= age+time.Millisecond {
		p.reliable.sample(rtt)
	}
	p.retire(i)
	p.pingAt = now + pingInterval

	switch answered {
	case kindVerifyConnect:
		p.establish(now)
		channels := p.channels // release can end the connection, which drops them
		for i := range channels {
			packets = p.release(packets, &channels[i])
		}
	case kindThrottleConfigure:
		p.mayDelayAcks = true
	case kindDisconnect:
		p.end(ErrClosed)
	default:
	}
	return packets
}

// take handles a command with packet data. It reports false for a reliable one
// that there is no room for, which must go unacknowledged.
func (p *Peer) take(packets []Packet, c *command) ([]Packet, bool) {
	ch := &p.channels[c.channel]
	switch {
	case len(c.data) > p.cfg.MaxPacket, int64(c.total) > int64(p.cfg.MaxPacket):
		p.Abort(ErrTooLarge)
		return packets, false
	case c.kind == kindReliable || c.kind == kindFragment:
		return p.takeReliable(packets, ch, c)
	case p.state == accepting:
	case c.kind == kindUnsequenced:
		if p.seen.add(c.number) {
			packets = append(packets, Packet{c.channel, c.data})
		}
	case c.kind == kindUnreliable:
		packets = p.takeUnreliable(packets, ch, c)
	default:
		packets = p.takeUnreliableFragment(packets, ch, c)
	}
	return packets, true
}

// groupWindowSize is how far out of order an unsequenced packet may arrive.
const groupWindowSize = 256

// A groupWindow recognises unsequenced packets that were duplicated.
type groupWindow struct {
	newest uint16
	bits   [groupWindowSize / 64]uint64
}

// add reports whether a group is new.
func (w *groupWindow) add(group uint16) bool {
	if ahead(group, w.newest) {
		for i := range min(group-w.newest, groupWindowSize) {
			word, bit := w.at(group - i)
			*word &^= bit
		}
		w.newest = group
	} else if w.newest-group >= groupWindowSize {
		return false
	}
	word, bit := w.at(group)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}

func (w *groupWindow) at(group uint16) (word *uint64, bit uint64) {
	return &w.bits[group%groupWindowSize/64], 1 << (group % 64)
}
