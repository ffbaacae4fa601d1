package enet

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// maxEarly bounds a channel's unreliable packets that wait for a reliable one,
// and maxPieces its unreliable fragments. The oldest make way.
const (
	maxEarly  = 64
	maxPieces = 128
)

// A channel puts packets in order and fragments together.
type channel struct {
	sentReliable, sentUnreliable uint16 // the last numbers used
	gotReliable, gotUnreliable   uint16 // the last numbers delivered

	// held has the reliable commands that came before their turn.
	held map[uint16]command
	// partial is the reliable packet whose fragments are arriving. They reach it
	// in order, so it only ever grows by bytes that were really sent.
	partial []byte
	total   uint32

	early  []command // unreliable packets that name a reliable one not yet delivered
	pieces []command // fragments of unreliable packets
}

// hold returns a copy of c that outlives its datagram, if there is room.
func (p *Peer) hold(c *command) (command, bool) {
	// Headers and overhead are allowed for, so that the largest packet fits.
	if p.buffered+cost(c) > p.cfg.MaxPacket+p.cfg.MaxPacket/4 {
		return command{}, false
	}
	p.buffered += cost(c)
	kept := *c
	kept.data = bytes.Clone(c.data)
	return kept, true
}

// forget removes the held commands that match.
func (p *Peer) forget(list []command, match func(*command) bool) []command {
	// Not slices.DeleteFunc: each copy that it passes would escape to the heap,
	// and a stranger can have this run for every few bytes that it sends.
	kept := 0
	for i := range list {
		if match(&list[i]) {
			p.buffered -= cost(&list[i])
			continue
		}
		if kept < i {
			list[kept] = list[i]
		}
		kept++
	}
	if kept == 0 {
		return nil
	}
	return slices.Delete(list, kept, len(list))
}

func (p *Peer) takeReliable(packets []Packet, ch *channel, c *command) ([]Packet, bool) {
	if !ahead(c.seq, ch.gotReliable) {
		return packets, true // a repeat: our ACK was lost
	}
	if c.seq == ch.gotReliable+1 && p.state != accepting {
		return p.release(p.deliver(packets, ch, c), ch), true
	}
	if _, ok := ch.held[c.seq]; ok {
		return packets, true
	}
	kept, ok := p.hold(c)
	if ok {
		if ch.held == nil {
			ch.held = make(map[uint16]command)
		}
		ch.held[c.seq] = kept
	}
	return packets, ok
}

// release delivers the held commands whose turn has come.
func (p *Peer) release(packets []Packet, ch *channel) []Packet {
	for len(ch.held) > 0 && p.state != closed {
		c, ok := ch.held[ch.gotReliable+1]
		if !ok {
			return packets
		}
		delete(ch.held, c.seq)
		p.buffered -= cost(&c)
		packets = p.deliver(packets, ch, &c)
	}
	ch.held = nil
	return packets
}

// deliver takes the channel's next reliable command.
func (p *Peer) deliver(packets []Packet, ch *channel, c *command) []Packet {
	ch.gotReliable, ch.gotUnreliable = c.seq, 0
	data := c.data
	if c.kind == kindFragment || ch.partial != nil {
		if ch.partial == nil {
			ch.total = c.total
		}
		if c.kind != kindFragment || !continues(ch.partial, ch.total, c) {
			p.Abort(fmt.Errorf("%w: fragments do not fit together", ErrProtocol))
			return packets
		}
		if ch.partial = append(ch.partial, c.data...); len(ch.partial) < int(ch.total) {
			return packets
		}
		data, ch.partial = ch.partial, nil
	}
	packets = append(packets, Packet{c.channel, data})

	if slices.ContainsFunc(ch.early, func(e command) bool { return !ahead(e.seq, ch.gotReliable) }) {
		slices.SortFunc(ch.early, func(a, b command) int { return cmp.Compare(a.number, b.number) })
		ch.early = p.forget(ch.early, func(e *command) bool {
			if e.seq == ch.gotReliable && ch.fresh(e) {
				ch.gotUnreliable = e.number
				packets = append(packets, Packet{e.channel, e.data})
			}
			return !ahead(e.seq, ch.gotReliable)
		})
	}
	return packets
}

// continues reports whether a fragment is the next part of a packet.
func continues(packet []byte, total uint32, c *command) bool {
	return c.total == total && len(c.data) > 0 &&
		c.offset == uint32(len(packet)) && len(packet)+len(c.data) <= int(total)
}

// fresh reports whether nothing later than an unreliable command was delivered.
func (ch *channel) fresh(c *command) bool {
	return ahead(c.seq, ch.gotReliable) || c.seq == ch.gotReliable && c.number > ch.gotUnreliable
}

func (p *Peer) takeUnreliable(packets []Packet, ch *channel, c *command) []Packet {
	switch {
	case !ch.fresh(c):
	case c.seq == ch.gotReliable:
		ch.gotUnreliable = c.number
		packets = append(packets, Packet{c.channel, c.data})
	default:
		ch.early = p.holdNewest(ch.early, maxEarly, c)
	}
	return packets
}

// holdNewest adds c to a list, dropping its oldest entries to make room.
func (p *Peer) holdNewest(list []command, limit int, c *command) []command {
	for {
		if len(list) < limit {
			if kept, ok := p.hold(c); ok {
				return append(list, kept)
			}
		}
		if len(list) == 0 {
			return nil
		}
		p.buffered -= cost(&list[0])
		list = slices.Delete(list, 0, 1)
	}
}

func (p *Peer) takeUnreliableFragment(packets []Packet, ch *channel, c *command) []Packet {
	sibling := func(o *command) bool { return o.seq == c.seq && o.number == c.number }
	ch.pieces = p.forget(ch.pieces, func(o *command) bool {
		return !ch.fresh(o) || sibling(o) && o.index == c.index
	})
	if !ch.fresh(c) {
		return packets
	}
	ch.pieces = p.holdNewest(ch.pieces, maxPieces, c)

	parts := make([]*command, 0, maxPieces)
	for i := range ch.pieces {
		if sibling(&ch.pieces[i]) {
			parts = append(parts, &ch.pieces[i])
		}
	}
	if int64(len(parts)) < int64(c.count) {
		return packets
	}
	slices.SortFunc(parts, func(a, b *command) int { return cmp.Compare(a.index, b.index) })
	whole := command{channel: c.channel, seq: c.seq, number: c.number}
	for _, part := range parts {
		if !continues(whole.data, c.total, part) {
			break
		}
		whole.data = append(whole.data, part.data...)
	}
	ch.pieces = p.forget(ch.pieces, sibling)
	if len(whole.data) != int(c.total) {
		return packets
	}
	return p.takeUnreliable(packets, ch, &whole)
}
