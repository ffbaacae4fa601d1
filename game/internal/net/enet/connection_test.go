package enet

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

// godotConnect is the first datagram of a Godot client with default settings.
var godotConnect, _ = hex.DecodeString("8fff063182ff00010000ffff0000057000010000000000ff" +
	"000000000000000000001388000000020000000244bd211a18f00212")

func acceptGodot(t testing.TB, secret uint64) (p *Peer, answer []byte) {
	t.Helper()
	p, err := Accept(testConfig, 0, godotConnect, secret)
	if err != nil {
		t.Fatal(err)
	}
	return p, p.AppendDatagram(nil, 0)
}

func has(t *testing.T, datagram []byte, k kind) bool {
	return slices.ContainsFunc(commandsOf(t, datagram), func(c command) bool { return c.kind == k })
}

func TestVerifyConnectGrantsLessAndEchoesTheRest(t *testing.T) {
	p, answer := acceptGodot(t, 2<<sessionShift|5)
	commands := commandsOf(t, answer)
	want := handshake{
		slot: 5, inSession: 2, outSession: 2, mtu: MTU, window: maxWindowBytes, channels: 3,
		throttle: [3]uint32{5000, 2, 2}, id: 0x44bd211a,
	}
	if got := parseHandshake(&commands[0]); len(commands) != 1 || got != want {
		t.Errorf("answered with %+v, want %+v", got, want)
	}
	if len(answer) > len(godotConnect) || p.ConnectData() != 418382354 || p.Connected() {
		t.Errorf("%d bytes answer %d; data %d; connected %v", len(answer), len(godotConnect), p.ConnectData(), p.Connected())
	}
}

func TestNoSecretGivesTheSlotThatMeansNone(t *testing.T) {
	if p, _ := acceptGodot(t, noSlot); p.slot == noSlot {
		t.Error("the slot is 0xFFF")
	}
}

func TestSmallerMTUIsObeyed(t *testing.T) {
	s := newSim(t, 1, 0, netsim.Conditions{MaxSize: minMTU})
	s.client.handshake.mtu = minMTU
	s.client.reliable.queue[0].data = s.client.handshake.fields(kindConnect)
	if missing, _ := s.connect().exchange(20); missing != [3]int{} {
		t.Errorf("missing by mode: %v", missing)
	}
}

func TestLostHandshakeAckCostsOneRoundTrip(t *testing.T) {
	s := newSim(t, 1, 0, clean)
	lost := false
	s.client.drop = func(d []byte) bool {
		first := !lost && has(t, d, kindAck)
		lost = lost || first
		return first
	}
	s.until("the client is connected", s.client.Connected)
	send(t, s.client.Peer, 0, Reliable, []byte("token"))
	s.run(15 * ms)
	if len(s.server.got) > 0 {
		t.Fatal("a packet was delivered from an address that is not verified")
	}
	s.run(20 * ms)
	if !lost || len(s.server.got) != 1 {
		t.Errorf("lost the ACK: %v; delivered %d packets", lost, len(s.server.got))
	}
}

func TestUnverifiedAddressGetsLittleMoreThanItSent(t *testing.T) {
	p, answer := acceptGodot(t, 1)
	in, out := len(godotConnect), len(answer)
	ping := datagramTo(p, command{kind: kindPing, flags: flagWantsAck, channel: controlChannel, seq: 2})
	for now := time.Duration(0); p.Err() == nil; now += 10 * ms {
		if now > 5*time.Second && now < 6*time.Second {
			p.Receive(nil, now, ping)
			in += len(ping)
		}
		for d := p.AppendDatagram(nil, now); len(d) > 0; d = p.AppendDatagram(nil, now) {
			out += len(d)
		}
		if out > amplification*in || p.Due() <= now {
			t.Fatalf("at %v, %d bytes have answered %d, and the peer is due at %v", now, out, in, p.Due())
		}
	}
	if !errors.Is(p.Err(), ErrTimeout) {
		t.Errorf("ended with %v", p.Err())
	}
}

func TestGuessedHandshakeAckProvesNothing(t *testing.T) {
	p, answer := acceptGodot(t, 0xBEEF<<16)
	h, _, _ := parseHeader(answer)
	for _, guess := range []uint16{h.sentTime + 1, h.sentTime} {
		p.Receive(nil, 20*ms, datagramTo(p, command{kind: kindAck, channel: controlChannel, number: 1, sentTime: guess}))
	}
	if d := p.AppendDatagram(nil, 20*ms); p.Connected() || len(d) > 0 {
		t.Errorf("connected: %v; sent %x", p.Connected(), d)
	}
}

func TestDatagramsOfAnotherConnectionAreNotOwned(t *testing.T) {
	p, _ := acceptGodot(t, 5)
	otherSlot, _ := acceptGodot(t, 6)
	otherSession, _ := acceptGodot(t, 1<<sessionShift|5)
	nextConnect := Connect(testConfig, 0, 7, 99).AppendDatagram(nil, 0)
	if !p.Owns(datagramTo(p)) || !p.Owns(godotConnect) {
		t.Error("its own datagrams are not owned")
	}
	if p.Owns(datagramTo(otherSlot)) || p.Owns(datagramTo(otherSession)) || p.Owns(nextConnect) {
		t.Error("another connection's datagrams are owned")
	}
}

func TestTimeouts(t *testing.T) {
	expect := func(t *testing.T, s *sim, e *end) {
		t.Helper()
		start := s.now
		s.until("it gives up", func() bool { return e.Err() != nil })
		if took := s.now - start; !errors.Is(e.Err(), ErrTimeout) || (took-testConfig.Timeout).Abs() > maxResend {
			t.Errorf("ended with %v after %v", e.Err(), took)
		}
	}
	t.Run("unanswered CONNECT", func(t *testing.T) {
		s := newSim(t, 1, 0, netsim.Conditions{Loss: 1})
		expect(t, s, s.client)
	})
	t.Run("silence", func(t *testing.T) {
		s := connectedSim(t, clean)
		s.client.frozen = true
		expect(t, s, s.server)
	})
	t.Run("talks but never acknowledges", func(t *testing.T) {
		s := connectedSim(t, clean)
		s.client.cfg.Timeout = time.Hour
		s.server.drop = func([]byte) bool { return true }
		expect(t, s, s.server)
	})
}

func TestCase03FrozenClientStaysIn(t *testing.T) {
	s := connectedSim(t, clean)
	send(t, s.server.Peer, 0, Reliable, []byte("hello"))
	datagrams := 0
	s.server.drop = func([]byte) bool { datagrams++; return false }
	s.client.frozen = true
	s.run(15 * time.Second)
	s.client.frozen = false
	if datagrams > 15 {
		t.Errorf("%d datagrams piled up", datagrams)
	}
	s.run(time.Second)
	if !s.server.Connected() || len(s.client.got) != 1 || s.server.RTT() > 25*ms {
		t.Errorf("error %v, %d packets, RTT %v", s.server.Err(), len(s.client.got), s.server.RTT())
	}
}

func TestDisconnectComesAFrameAfterTheLastAck(t *testing.T) {
	s := connectedSim(t, netsim.Conditions{Loss: 0.3, Delay: 10 * ms})
	var gotAt, disconnectAt time.Duration
	s.server.drop = func(d []byte) bool {
		if disconnectAt == 0 && has(t, d, kindDisconnect) {
			disconnectAt = s.now
		}
		return false
	}
	send(t, s.server.Peer, 0, Reliable, make([]byte, 10000))
	s.server.Disconnect()
	s.until("the reason arrives", func() bool { gotAt = s.now; return len(s.client.got) == 1 })
	s.until("both ends are closed", func() bool { return s.client.Err() != nil && s.server.Err() != nil })
	if disconnectAt < gotAt+disconnectLinger {
		t.Errorf("the reason arrived at %v, and DISCONNECT left at %v", gotAt, disconnectAt)
	}
	if !errors.Is(s.server.Err(), ErrClosed) || !errors.Is(s.client.Err(), ErrDisconnected) {
		t.Errorf("the server ended with %v and the client with %v", s.server.Err(), s.client.Err())
	}
}

func TestAbortSaysSoOnce(t *testing.T) {
	s := connectedSim(t, clean)
	var sent []command
	s.client.drop = func(d []byte) bool { sent = append(sent, commandsOf(t, d)...); return false }
	s.client.acks = nil
	s.client.Abort(ErrClosed)
	s.run(5 * time.Second)
	if len(sent) != 1 || sent[0].kind != kindDisconnect || sent[0].flags != flagUnsequenced {
		t.Errorf("sent %+v", sent)
	}
	if !errors.Is(s.server.Err(), ErrDisconnected) {
		t.Errorf("the server ended with %v", s.server.Err())
	}
}

func TestAcksWaitForARideOnlyOnceTheThrottleIsOff(t *testing.T) {
	p, answer := acceptGodot(t, 1)
	ackOf := func(datagram []byte, seq uint16) []byte {
		h, _, _ := parseHeader(datagram)
		return datagramTo(p, command{kind: kindAck, channel: controlChannel, number: seq, sentTime: h.sentTime})
	}
	// Godot sends one of these within a second, and it needs an ACK like any other.
	limit := datagramTo(p, command{kind: kindBandwidthLimit, flags: flagWantsAck, channel: controlChannel, seq: 2, data: make([]byte, 8)})
	ride := func(now time.Duration) []byte {
		return p.AppendUnsequenced(nil, now, 1, nil, make([]byte, MaxUnsequenced))
	}

	p.Receive(nil, 0, ackOf(answer, 1))
	throttle := p.AppendDatagram(nil, 0)
	if c := commandsOf(t, throttle)[0]; c.kind != kindThrottleConfigure || be.Uint32(c.data[8:]) != 0 {
		t.Fatalf("the first command is %+v, not a throttle that never falls", c)
	}
	ride(0)
	p.Receive(nil, ms, limit)
	if !has(t, p.AppendDatagram(nil, ms), kindAck) {
		t.Fatal("an ACK waited while the client's throttle was on")
	}

	p.Receive(nil, 2*ms, ackOf(throttle, 2))
	p.Receive(nil, 3*ms, limit)
	if d := p.AppendDatagram(nil, 49*ms); len(d) > 0 {
		t.Fatalf("an ACK did not wait for the next ride: %x", d)
	}
	if d := ride(50 * ms); !has(t, d, kindAck) || len(d) > MTU {
		t.Fatalf("the ride of %d bytes left the ACK behind", len(d))
	}

	p.Receive(nil, 60*ms, limit)
	if due := p.Due(); due != 60*ms+piggybackWait || !has(t, p.AppendDatagram(nil, due), kindAck) {
		t.Fatalf("with no ride, the ACK is due at %v", due)
	}
	p.Receive(nil, 200*ms, limit)
	if !has(t, p.AppendDatagram(nil, 200*ms), kindAck) {
		t.Fatal("an ACK waited though rides had stopped")
	}
}

func TestAHeldPacketWaitsForARideButNotForLong(t *testing.T) {
	s := connectedSim(t, clean)
	s.run(50 * ms)
	p, now := s.server, s.now
	hold := func(after time.Duration) bool {
		held := p.Hold(now + after)
		p.Send(0, Reliable, []byte("hit"))
		return held
	}
	ride := func(after time.Duration) []byte { return p.AppendUnsequenced(nil, now+after, 1, nil, []byte("state")) }

	ride(0)
	if !hold(10*ms) || !hold(20*ms) || len(p.AppendDatagram(nil, now+25*ms)) > 0 {
		t.Fatal("a packet did not wait for the next ride")
	}
	if d := ride(30 * ms); bytes.Count(d, []byte("hit")) != 2 {
		t.Fatalf("the ride left a packet behind: %q", d)
	}

	hold(31 * ms)
	if due := p.Due(); due > now+31*ms+piggybackWait || !has(t, p.AppendDatagram(nil, now+31*ms+piggybackWait), kindReliable) {
		t.Fatalf("with no ride, the packet is due after %v", due-now)
	}
	if hold(100*ms) || p.Due() > now+100*ms {
		t.Fatal("a packet waited though rides had stopped")
	}

	ride(110 * ms)
	p.Send(0, Reliable, []byte("urgent"))
	if hold(111*ms) || p.Due() > now+111*ms {
		t.Fatal("a packet that was not held waited with a later one")
	}
}

func TestSteadyPlayIsOneDatagramATickAndNoAllocation(t *testing.T) {
	s := connectedSim(t, clean)
	s.run(50 * ms)
	buffer, payload, packets := make([]byte, 0, MTU), make([]byte, 100), make([]Packet, 0, 1)
	pings := s.server.controlSeq
	tick := func(from, to *Peer) {
		packets, _ = to.Receive(packets[:0], s.now, from.AppendUnsequenced(buffer, s.now, 1, nil, payload))
		s.now += 25 * ms
		if len(packets) != 1 || to.Due() <= s.now {
			t.Fatalf("%d packets; another datagram is due at %v, by %v", len(packets), to.Due(), s.now)
		}
	}
	s.server.unsequencedAt = s.now
	allocations := testing.AllocsPerRun(1, func() {
		for range 200 {
			tick(s.client.Peer, s.server.Peer)
			tick(s.server.Peer, s.client.Peer)
		}
	})
	if pings = s.server.controlSeq - pings; allocations > 0 || pings < 30 {
		t.Errorf("%v allocations, with %d pings", allocations, pings)
	}
}
