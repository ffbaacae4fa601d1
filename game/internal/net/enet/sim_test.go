package enet

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

const ms = time.Millisecond

var testConfig = Config{Channels: 3, Timeout: 30 * time.Second, MaxPacket: 1 << 16, MaxBacklog: 1 << 24}

// An end is one side of a simulated connection.
type end struct {
	*Peer
	inbound *netsim.Path[[]byte]
	got     []Packet
	// frozen stops the end, as a client that is loading a scene.
	frozen bool
	// drop, if set, sees each datagram that the end sends, and may lose it.
	drop func(datagram []byte) bool
}

// A sim is a client and a server on a fake network and clock. All that happens
// in it follows from the seed.
type sim struct {
	t              *testing.T
	now            time.Duration
	random         *rand.Rand
	client, server *end
}

func newSim(t *testing.T, seed uint64, start time.Duration, c netsim.Conditions) *sim {
	s := &sim{t: t, now: start, random: rand.New(rand.NewPCG(seed, 1))}
	s.client = &end{Peer: Connect(testConfig, start, 7, s.random.Uint64()), inbound: netsim.NewPath[[]byte](c, s.random.Uint64())}
	s.server = &end{inbound: netsim.NewPath[[]byte](c, s.random.Uint64())}
	return s
}

// connectedSim returns a sim whose handshake is over.
func connectedSim(t *testing.T, c netsim.Conditions) *sim {
	return newSim(t, 1, 0, c).connect()
}

func (s *sim) connect() *sim {
	s.t.Helper()
	s.until("both ends are connected", func() bool {
		return s.server.Peer != nil && s.server.mayDelayAcks && s.client.mayDelayAcks
	})
	return s
}

// step lets both ends work, and moves the clock to the next event or to limit.
func (s *sim) step(limit time.Duration) {
	s.work(s.client, s.server)
	s.work(s.server, s.client)
	for _, e := range []*end{s.client, s.server} {
		if e.frozen {
			continue
		}
		if arrives, ok := e.inbound.Next(); ok {
			limit = min(limit, arrives)
		}
		if e.Peer != nil {
			limit = min(limit, e.Due())
		}
	}
	s.now = max(limit, s.now+time.Microsecond)
}

func (s *sim) work(e, other *end) {
	if e.frozen {
		return
	}
	for datagram, ok := e.inbound.Receive(s.now); ok; datagram, ok = e.inbound.Receive(s.now) {
		if e.Peer == nil {
			e.Peer, _ = Accept(testConfig, s.now, datagram, s.random.Uint64())
			continue
		}
		var err error
		if e.got, err = e.Receive(e.got, s.now, datagram); err != nil {
			s.t.Fatalf("receive %x: %v", datagram, err)
		}
	}
	for e.Peer != nil {
		datagram := e.AppendDatagram(nil, s.now)
		if len(datagram) == 0 {
			if e.Due() <= s.now {
				s.t.Fatal("a peer is due but has nothing to do, so its caller would spin")
			}
			return
		}
		s.transmit(e, other, datagram)
	}
}

func (s *sim) transmit(from, to *end, datagram []byte) {
	if len(datagram) > MTU {
		s.t.Fatalf("a datagram has %d bytes", len(datagram))
	}
	if from.drop == nil || !from.drop(datagram) {
		to.inbound.Send(s.now, datagram, len(datagram))
	}
}

func (s *sim) run(d time.Duration) {
	for end := s.now + d; s.now < end; {
		s.step(end)
	}
}

func (s *sim) until(what string, holds func() bool) {
	s.t.Helper()
	for end := s.now + 10*time.Minute; !holds(); s.step(s.now + 5*ms) {
		if s.now > end {
			s.t.Fatalf("it never happened that %s", what)
		}
	}
}

func send(t *testing.T, p *Peer, channel uint8, mode Mode, packet []byte) {
	t.Helper()
	if err := p.Send(channel, mode, packet); err != nil {
		t.Fatal(err)
	}
}

// commandsOf parses a datagram that must be well formed.
func commandsOf(t *testing.T, datagram []byte) (commands []command) {
	t.Helper()
	_, rest, ok := parseHeader(datagram)
	for ok && len(rest) > 0 {
		var c command
		rest, ok = c.parse(rest)
		commands = append(commands, c)
	}
	if !ok {
		t.Fatalf("datagram %x is malformed", datagram)
	}
	return commands
}

// datagramTo builds a datagram that p takes for its own.
func datagramTo(p *Peer, commands ...command) []byte {
	b := be.AppendUint16(be.AppendUint16(nil, p.slot|uint16(p.session)<<sessionShift|flagSentTime), 0)
	for _, c := range commands {
		b = c.append(b)
	}
	return b
}

// A journal numbers the packets that it makes, and checks those that arrive
// against the promises of their modes.
type journal struct {
	sent []entry
}

type entry struct {
	channel uint8
	mode    Mode
	data    []byte
}

func (j *journal) send(t *testing.T, p *Peer, channel uint8, mode Mode, size int) {
	t.Helper()
	data := be.AppendUint32(make([]byte, 0, size), uint32(len(j.sent)))
	for len(data) < size {
		data = be.AppendUint32(data, uint32(len(data)*31+len(j.sent)))
	}
	data = data[:max(size, 4)]
	j.sent = append(j.sent, entry{channel, mode, data})
	send(t, p, channel, mode, data)
}

// sendRandom sends a packet of any mode, with sizes that crowd around the limits.
func (j *journal) sendRandom(t *testing.T, p *Peer, random *rand.Rand) {
	t.Helper()
	sizes := []int{4, 4, 40, 200, MTU - 29, MTU - 28, MTU - 27, 2 * (MTU - 28), 5000}
	j.send(t, p, uint8(random.IntN(testConfig.Channels)), Mode(random.IntN(3)), sizes[random.IntN(len(sizes))])
}

// check returns how many packets of each mode have not arrived.
func (j *journal) check(t *testing.T, got []Packet) (missing [3]int) {
	t.Helper()
	for _, e := range j.sent {
		missing[e.mode]++
	}
	seen := make([]bool, len(j.sent))
	var last [256]uint32
	for _, packet := range got {
		id := be.Uint32(packet.Data)
		e := j.sent[id]
		if seen[id] || e.channel != packet.Channel || !bytes.Equal(e.data, packet.Data) {
			t.Fatalf("packet %d is repeated (%v) or changed", id, seen[id])
		}
		if e.mode != Unsequenced {
			if id < last[e.channel] {
				t.Fatalf("packet %d came after %d on channel %d", id, last[e.channel], e.channel)
			}
			last[e.channel] = id
		}
		seen[id] = true
		missing[e.mode]--
	}
	return missing
}
