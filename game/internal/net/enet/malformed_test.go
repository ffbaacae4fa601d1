package enet

import (
	"errors"
	"testing"
	"time"
)

// held counts the bytes that a peer keeps for packets not yet delivered.
func held(p *Peer) (bytes int) {
	for _, ch := range p.channels {
		bytes += len(ch.partial)
		for _, c := range ch.held {
			bytes += cost(&c)
		}
		for _, list := range [][]command{ch.early, ch.pieces} {
			for _, c := range list {
				bytes += cost(&c)
			}
		}
	}
	return bytes
}

func TestMalformedDatagramsLeaveTheConnectionAlive(t *testing.T) {
	p := connectedSim(t, clean).server.Peer
	good := datagramTo(p, command{kind: kindReliable, flags: flagWantsAck, seq: 1, data: []byte("hi")})
	for name, datagram := range map[string][]byte{
		"empty":                 {},
		"half a header":         good[:3],
		"half a command":        good[:7],
		"short data":            good[:len(good)-1],
		"compressed":            append([]byte{good[0] | flagCompressed>>8}, good[1:]...),
		"wants an ACK, no time": append([]byte{good[0] &^ (flagSentTime >> 8), good[1]}, good[4:]...),
		"unknown command":       append(datagramTo(p), 13, 0, 0, 0),
		"channel not granted":   datagramTo(p, command{kind: kindReliable, channel: 3, seq: 1}),
	} {
		if packets, err := p.Receive(nil, 0, datagram); !errors.Is(err, ErrMalformed) || len(packets) > 0 || !p.Connected() {
			t.Errorf("%s: %d packets, error %v, peer %v", name, len(packets), err, p.Err())
		}
	}
	if packets, _ := p.Receive(nil, 0, good); len(packets) != 1 {
		t.Error("a good datagram no longer works")
	}
}

func TestFragmentsThatDoNotFitEndTheConnection(t *testing.T) {
	first := command{kind: kindFragment, seq: 1, number: 1, count: 2, total: 8, data: []byte("abcd")}
	for name, second := range map[string]command{
		"gap":           {kind: kindFragment, total: 8, offset: 5, data: []byte("efg")},
		"overrun":       {kind: kindFragment, total: 8, offset: 4, data: []byte("efghi")},
		"another total": {kind: kindFragment, total: 9, offset: 4, data: []byte("efgh")},
		"empty":         {kind: kindFragment, total: 8, offset: 4},
		"interrupted":   {kind: kindReliable, data: []byte("efgh")},
	} {
		p := connectedSim(t, clean).server.Peer
		second.seq = 2
		if packets, _ := p.Receive(nil, 0, datagramTo(p, first, second)); len(packets) > 0 || !errors.Is(p.Err(), ErrProtocol) {
			t.Errorf("%s: %d packets, peer %v", name, len(packets), p.Err())
		}
	}
}

func TestFragmentsThatNeverCompleteHoldBoundedMemory(t *testing.T) {
	for _, size := range []int{1, 1000} {
		s := connectedSim(t, clean)
		p, data := s.server.Peer, make([]byte, size)
		for i := range uint16(1500) {
			c := command{channel: uint8(i % 2), count: 60, index: 1, total: 60000, offset: 1000, data: data}
			unreliable, early, reliable := c, c, c
			unreliable.kind, unreliable.number = kindUnreliableFragment, i+1
			early.kind, early.seq, early.number = kindUnreliable, 9, i+1
			reliable.kind, reliable.flags, reliable.seq = kindFragment, flagWantsAck, i+2
			p.Receive(nil, s.now, datagramTo(p, unreliable, early, reliable))
		}
		if bytes := held(p); bytes != p.buffered || bytes > testConfig.MaxPacket*5/4 || len(p.acks) > maxAcks {
			t.Errorf("holds %d bytes, counts %d, and has %d ACKs", bytes, p.buffered, len(p.acks))
		}
		send(t, s.client.Peer, 2, Reliable, make([]byte, 5000))
		s.until("a packet on another channel arrives", func() bool { return len(s.server.got) == 1 })
	}
}

// One goroutine serves every player, so what a stranger's datagram costs it must
// not multiply by what that stranger has had it hold.
func TestHeldCommandsCostNoAllocationsWhenMoreArrive(t *testing.T) {
	p := connectedSim(t, clean).server.Peer
	for i := range uint16(maxPieces) {
		p.Receive(nil, 0, datagramTo(p,
			command{kind: kindUnreliableFragment, seq: 9000, number: 1, count: 999, index: uint32(i), total: 999},
			command{kind: kindUnreliable, seq: 9000, number: i + 2}))
	}
	if ch := &p.channels[0]; len(ch.pieces) != maxPieces || len(ch.early) != maxEarly {
		t.Fatalf("holds %d pieces and %d early packets", len(ch.pieces), len(ch.early))
	}
	datagram := datagramTo(p, command{kind: kindReliable}, command{kind: kindUnreliableFragment, seq: 9000, number: 1, count: 999, total: 999})
	packets := make([]Packet, 0, 1)
	allocations := testing.AllocsPerRun(100, func() {
		be.PutUint16(datagram[maxHeaderSize+2:], p.channels[0].gotReliable+1)
		packets, _ = p.Receive(packets[:0], 0, datagram)
	})
	if allocations > 2 || len(packets) != 1 {
		t.Errorf("%v allocations for a datagram, and %d packets", allocations, len(packets))
	}
}

// FuzzReceive feeds a peer in each state a run of datagrams, each after its length.
func FuzzReceive(f *testing.F) {
	seed := func(commands ...command) {
		var run []byte
		for _, c := range commands {
			run = c.append(append(run, byte(c.size())))
		}
		for state := range uint8(4) {
			f.Add(state, run)
		}
	}
	fragment := func(k kind, seq uint16, index uint32) command {
		return command{kind: k, flags: flagWantsAck, seq: seq, number: 1, count: 2, index: index, total: 4, offset: 2 * index, data: []byte("ab")}
	}
	seed(fragment(kindFragment, 2, 1), command{kind: kindAck, channel: controlChannel, number: 1}, fragment(kindFragment, 1, 0))
	seed(fragment(kindUnreliableFragment, 1, 1), fragment(kindUnreliableFragment, 1, 0), command{kind: kindReliable, seq: 1})
	seed(command{kind: kindUnsequenced, number: 300}, command{kind: kindUnreliable, number: 2}, command{kind: kindDisconnect, data: make([]byte, 4)})
	seed(command{kind: kindVerifyConnect, flags: flagWantsAck, data: (&handshake{channels: 2, throttle: [3]uint32{5000, 2, 2}}).fields(kindVerifyConnect)})

	f.Fuzz(func(t *testing.T, state uint8, run []byte) {
		p, _ := acceptGodot(t, 0)
		switch state %= 4; state {
		case 0:
			p = Connect(testConfig, 0, 7, 0)
			p.AppendDatagram(nil, 0)
		case 2, 3:
			p.Receive(nil, 0, datagramTo(p, command{kind: kindAck, channel: controlChannel, number: 1}))
			send(t, p, 0, Reliable, make([]byte, 3000))
			if state == 3 {
				p.Disconnect()
			}
		}
		p.SetMaxPacket(512)
		for now := time.Duration(0); len(run) > 0; now += 40 * ms {
			n := min(int(run[0]), len(run)-1)
			packets, _ := p.Receive(nil, now, append(datagramTo(p), run[1:1+n]...))
			run = run[1+n:]
			for _, packet := range packets {
				if len(packet.Data) > 512 || p.state == accepting {
					t.Fatalf("delivered %d bytes in state %d", len(packet.Data), p.state)
				}
			}
			for d := p.AppendDatagram(nil, now); len(d) > 0; d = p.AppendDatagram(nil, now) {
				if commandsOf(t, d); len(d) > MTU {
					t.Fatalf("sent %d bytes", len(d))
				}
			}
			if p.Due() <= now || p.credit < 0 || held(p) > 512*(testConfig.Channels+2) {
				t.Fatalf("at %v: due at %v, credit %d, holding %d bytes", now, p.Due(), p.credit, held(p))
			}
		}
	})
}

func FuzzAccept(f *testing.F) {
	f.Add(godotConnect)
	f.Fuzz(func(t *testing.T, datagram []byte) {
		p, err := Accept(testConfig, 0, datagram, 1)
		if (err == nil) != IsConnect(datagram) {
			t.Fatalf("Accept and IsConnect disagree: %v", err)
		}
		if err != nil {
			return
		}
		if answer := p.AppendDatagram(nil, 0); !has(t, answer, kindVerifyConnect) || len(answer) > len(datagram) {
			t.Fatalf("%d bytes were answered with %x", len(datagram), answer)
		}
	})
}
