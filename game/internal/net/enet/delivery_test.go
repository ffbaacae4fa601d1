package enet

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

var (
	clean   = netsim.Conditions{Delay: 10 * ms}
	hostile = netsim.Conditions{Loss: 0.2, Duplicate: 0.1, Delay: 30 * ms, Jitter: 80 * ms}
)

// exchange sends random packets both ways, and returns what the server misses.
func (s *sim) exchange(rounds int) (missing [3]int, sent int) {
	s.t.Helper()
	var up, down journal
	for range rounds {
		for range s.random.IntN(5) {
			up.sendRandom(s.t, s.client.Peer, s.random)
			down.sendRandom(s.t, s.server.Peer, s.random)
		}
		s.run(50 * ms)
	}
	s.until("all is acknowledged", func() bool { return s.client.Drained() && s.server.Drained() })
	s.run(time.Second)
	missing = up.check(s.t, s.server.got)
	if lost := missing[Reliable] + down.check(s.t, s.client.got)[Reliable]; lost > 0 {
		s.t.Fatalf("%d reliable packets are lost", lost)
	}
	if err := errors.Join(s.client.Err(), s.server.Err()); err != nil {
		s.t.Fatal(err)
	}
	return missing, len(up.sent)
}

func TestCleanNetworkDeliversEverything(t *testing.T) {
	s := connectedSim(t, clean)
	if missing, _ := s.exchange(100); missing != [3]int{} {
		t.Errorf("missing by mode: %v", missing)
	}
	if rtt := s.server.RTT(); rtt < 19*ms || rtt > 22*ms {
		t.Errorf("RTT is %v on a round trip of 20ms", rtt)
	}
	if s.server.buffered != 0 || s.server.ConnectData() != 7 {
		t.Errorf("%d bytes are still held; connect data is %d", s.server.buffered, s.server.ConnectData())
	}
}

func TestBadNetworksKeepEveryPromise(t *testing.T) {
	networks := map[string]netsim.Conditions{
		"lossy":       {Loss: 0.1, Delay: 50 * ms},
		"reordering":  {Jitter: 200 * ms},
		"duplicating": {Duplicate: 0.5, Delay: 5 * ms, Jitter: 20 * ms},
		"hostile":     hostile,
	}
	for name, conditions := range networks {
		for seed := range uint64(8) {
			t.Run(fmt.Sprintf("%s/seed=%d", name, seed), func(t *testing.T) {
				s := newSim(t, seed, 0, conditions).connect()
				if missing, sent := s.exchange(40); missing[Unreliable]+missing[Unsequenced] > sent*6/10 {
					t.Errorf("of %d packets, missing by mode: %v", sent, missing)
				}
				s.server.Disconnect()
				s.until("both ends are closed", func() bool { return s.client.Err() != nil && s.server.Err() != nil })
			})
		}
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	record := func(seed uint64) string {
		s, sum := newSim(t, seed, 0, hostile), sha256.New()
		s.client.drop = func(d []byte) bool { sum.Write(d); return false }
		s.server.drop = s.client.drop
		s.connect().exchange(10)
		return string(sum.Sum(nil))
	}
	if first := record(1); first != record(1) || first == record(2) {
		t.Error("the datagrams do not follow from the seed alone")
	}
}

func TestSequenceNumbersWrapAround(t *testing.T) {
	s := connectedSim(t, hostile)
	const near = math.MaxUint16 - 20
	for _, e := range []*end{s.client, s.server} {
		e.group, e.seen.newest, e.controlSeq = near, near, math.MaxUint16-1
		for i := range e.channels {
			e.channels[i].sentReliable, e.channels[i].gotReliable = near, near
		}
	}
	missing, sent := s.exchange(150)
	s.run(5 * time.Second)
	if c := s.client; c.group > near || c.controlSeq > near || c.channels[0].sentReliable > near || !c.Connected() {
		t.Fatal("the numbers did not wrap, or the connection did not survive it")
	}
	if missing[Unsequenced] > sent/4 {
		t.Errorf("of %d packets, missing by mode: %v", sent, missing)
	}
}

func TestExhaustedUnreliableCountRestartsWithAReliablePacket(t *testing.T) {
	s := connectedSim(t, clean)
	s.client.channels[1].sentUnreliable = math.MaxUint16 - 1
	var kinds []kind
	s.client.drop = func(d []byte) bool {
		for _, c := range commandsOf(t, d) {
			if c.channel == 1 {
				kinds = append(kinds, c.kind)
			}
		}
		return false
	}
	var j journal
	for range 3 {
		j.send(t, s.client.Peer, 1, Unreliable, 4)
		s.run(50 * ms)
	}
	if want := []kind{kindUnreliable, kindReliable, kindUnreliable}; !slices.Equal(kinds, want) {
		t.Errorf("sent %v, want %v", kinds, want)
	}
	if missing := j.check(t, s.server.got); missing != [3]int{} {
		t.Errorf("missing by mode: %v", missing)
	}
}

func TestUnreliableWaitsForTheReliableThatItNames(t *testing.T) {
	p := connectedSim(t, clean).server.Peer
	unreliable := func(seq, number uint16, text string) command {
		return command{kind: kindUnreliable, seq: seq, number: number, data: []byte(text)}
	}
	packets, err := p.Receive(nil, 0, datagramTo(p,
		unreliable(1, 2, "c"), unreliable(1, 1, "b"), unreliable(1, 2, "duplicate"),
		command{kind: kindUnsequenced, number: 1, data: []byte("first")},
		command{kind: kindReliable, flags: flagWantsAck, seq: 1, data: []byte("a")},
		unreliable(0, 9, "older than a"), unreliable(1, 4, "d"), unreliable(1, 3, "older than d"),
	))
	var got []string
	for _, packet := range packets {
		got = append(got, string(packet.Data))
	}
	if err != nil || fmt.Sprint(got) != "[first a b c d]" {
		t.Errorf("delivered %q, error %v", got, err)
	}
}

func TestLargestPacketCrossesALossyNetwork(t *testing.T) {
	s := connectedSim(t, hostile)
	var j journal
	j.send(t, s.client.Peer, 0, Reliable, testConfig.MaxPacket)
	s.until("it arrives", func() bool { return len(s.server.got) == 1 })
	j.check(t, s.server.got)

	j.send(t, s.client.Peer, 0, Reliable, testConfig.MaxPacket+1)
	s.until("one byte more is refused", func() bool { return errors.Is(s.server.Err(), ErrTooLarge) })
}

func TestCase25ClockCrosses31And32Bits(t *testing.T) {
	for _, boundary := range []time.Duration{1 << 16 * ms, 1 << 31 * ms, 1 << 32 * ms} {
		s := newSim(t, 25, boundary-3*time.Second, netsim.Conditions{Loss: 0.05, Delay: 20 * ms}).connect()
		s.exchange(100)
		s.run(2 * testConfig.Timeout)
		if rtt := s.server.RTT(); !s.client.Connected() || !s.server.Connected() || rtt < 39*ms || rtt > 45*ms {
			t.Errorf("across %v: errors %v and %v, RTT %v", boundary, s.client.Err(), s.server.Err(), rtt)
		}
	}
}

func TestBurstsStayWithinAClientsSocketBuffer(t *testing.T) {
	s := connectedSim(t, clean)
	s.client.frozen = true
	sent := 0
	s.server.drop = func(d []byte) bool { sent += len(d); return false }
	for range 10 {
		send(t, s.server.Peer, 0, Reliable, make([]byte, 50000))
	}
	s.run(50 * ms)
	if sent < maxWindowBytes/2 || sent > maxWindowBytes+MTU {
		t.Errorf("%d bytes went out unacknowledged", sent)
	}
}

func TestSendRefusesWhatCannotBeSent(t *testing.T) {
	p := connectedSim(t, clean).client.Peer
	if err := p.Send(uint8(testConfig.Channels), Reliable, nil); err == nil {
		t.Error("a channel that was not granted took a packet")
	}
	p.cfg.MaxBacklog = 1000
	send(t, p, 0, Reliable, make([]byte, 800))
	if err := p.Send(0, Unsequenced, make([]byte, 800)); !errors.Is(err, ErrBacklog) || !p.Connected() {
		t.Errorf("an unreliable packet over the backlog gave %v, and the peer %v", err, p.Err())
	}
	if err := p.Send(0, Reliable, make([]byte, 800)); !errors.Is(err, ErrBacklog) || !errors.Is(p.Err(), ErrBacklog) {
		t.Errorf("a reliable packet over the backlog gave %v, and the peer %v", err, p.Err())
	}
	if err := p.Send(0, Reliable, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed peer gave %v", err)
	}
}
