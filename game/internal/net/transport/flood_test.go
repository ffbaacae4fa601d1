package transport

import (
	"crypto/tls"
	"net"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
)

func connectDatagram() []byte {
	return enet.Connect(peerConfig(time.Minute, 1), 0, 7, randomUint64()).AppendDatagram(nil, 0)
}

func helloDatagram() []byte {
	sent := make(chan []byte, 8)
	h := dtls.Connect(&tls.Config{InsecureSkipVerify: true}, func(d []byte) { sent <- append([]byte(nil), d...) }, func() {})
	defer h.Close()
	return <-sent
}

// memory returns the live heap and stacks.
func memory() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}

// This runs alone, since it counts the process's memory and goroutines.
func TestFloodsAreBoundedAndPlayersPlayOn(t *testing.T) {
	cert, _ := newCertificate(t, newKey(t))
	opening := func(network string, first []byte) func(*testing.T, *server) {
		return func(t *testing.T, s *server) {
			conn, err := net.Dial(network, s.Addr().String())
			must(t, err)
			t.Cleanup(func() { conn.Close() })
			conn.Write(first)
		}
	}
	for name, attempt := range map[string]func(*testing.T, *server){
		"ENet attempts": opening("udp", connectDatagram()),
		"DTLS attempts": opening("udp", helloDatagram()),
		"slow HTTP":     opening("tcp", []byte("GET / HTTP/1.1\r\nHost: never-finished")),
		"fragments that never complete": func(t *testing.T, s *server) {
			r := connectRaw(t, s.newSocket(t))
			must(t, r.Send(reliableChannel, enet.Reliable, make([]byte, maxJoinMessage)))
			for range maxJoinMessage/enet.MTU - 1 {
				r.conn.Write(r.AppendDatagram(nil, r.clock.now()))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			goroutines, idle := runtime.NumGoroutine(), memory()
			s := start(t, Config{Certificate: cert})
			c, p := s.join(t, s.Addr().String(), DialConfig{})
			for i := range int64(pendingPerAddress + 200) {
				attempt(t, s)
				if i%50 == 0 {
					must(t, c.Call(chat, say, true, i))
					expect(t, p.calls, chat, say, i)
				}
				// A few may be in the queue before the one that is full.
				if got := s.Stats(); got.Pending > pendingPerAddress+10 {
					t.Fatalf("stats are %+v", got)
				}
			}
			const most = pendingPerAddress * 100 << 10
			used := memory() - idle
			if t.Logf("%d KB for %d pending", used>>10, s.Stats().Pending); used > most {
				t.Errorf("that is more than %d KB", most>>10)
			}
			s.join(t, s.Addr().String(), DialConfig{}) // a newcomer is not locked out either
			s.stop()
			eventually(t, "nothing is left", func() bool {
				return s.Stats().Pending == 0 && runtime.NumGoroutine() <= goroutines
			})
		})
	}
}

func TestUnverifiedAddressGetsLittleMoreThanItSent(t *testing.T) {
	t.Parallel()
	cert, _ := newCertificate(t, newKey(t))
	for name, first := range map[string][]byte{"enet": connectDatagram(), "dtls": helloDatagram()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, Config{Certificate: cert, Timeout: 3 * time.Second})
			conn := s.newSocket(t)
			conn.Write(first)
			conn.Write(first)
			eventually(t, "it is answered", func() bool { return s.Stats().PacketsOut > 0 })
			eventually(t, "it is forgotten", func() bool { return s.Stats().Pending == 0 })
			if got := s.Stats(); got.BytesOut > 2*got.BytesIn {
				t.Errorf("%d bytes answered %d", got.BytesOut, got.BytesIn)
			}
		})
	}
}

// The addresses in these two tests are only keys: nothing is sent.
func TestPendingQueueMakesRoomAtTheRightExpense(t *testing.T) {
	b := pendingQueue[int]{size: pendingPerAddress + 2}
	early, flooder := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")
	entry := b.add(early, -1)
	for i := range pendingPerAddress {
		if _, full := b.toEvict(flooder); full {
			t.Fatalf("full after %d", i)
		}
		b.add(flooder, i)
		flooder = flooder.Next() // still the same /64
	}
	if oldest, full := b.toEvict(flooder); !full || oldest != 0 {
		t.Errorf("a flooder displaces %d (%v), not its own oldest", oldest, full)
	}
	b.add(early.Next(), -2)
	if oldest, full := b.toEvict(early.Next()); !full || oldest != -1 {
		t.Errorf("in a full queue, a newcomer displaces %d (%v), not the oldest", oldest, full)
	}
	if entry.remove(); len(b.byOrigin) != 2 || b.all.Len() != b.size-1 {
		t.Errorf("%d origins and %d connections are left", len(b.byOrigin), b.all.Len())
	}
}

func TestAttemptsAreLimitedByAddressAndInAll(t *testing.T) {
	a, now := newAttemptLimiter(), 1<<32*time.Millisecond-time.Second/2
	allowed := func(weight int, next func(netip.Addr) netip.Addr) (n int) {
		for i, addr := 0, netip.MustParseAddr("10.0.0.0"); i < 2*attemptsPerSecond; i, addr = i+1, next(addr) {
			if a.allow(now, addr, weight) {
				n++
			}
		}
		now += time.Second
		return n
	}
	same := func(addr netip.Addr) netip.Addr { return addr }
	got := [3]int{allowed(1, same), allowed(secureAttemptWeight, same), allowed(1, netip.Addr.Next)}
	if want := [3]int{attemptsPerAddressSecond, attemptsPerAddressSecond / secureAttemptWeight, attemptsPerSecond}; got != want {
		t.Errorf("allowed %v, want %v", got, want)
	}
}
