package transport

import (
	"bytes"
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/godot"
	"github.com/waystone-mmo/waystone/game/internal/netsim"
	"github.com/waystone-mmo/waystone/game/internal/udp"
)

// A crowd is a server and clients that the test's own goroutine steps.
type crowd struct {
	*loop
	batch             *Batch
	conns             []*Conn
	clients           []*Client
	inputs, snapshots int
	count             CallFunc
}

func (c *crowd) Authenticate(conn *Conn, _ []byte) Session {
	conn.Accept(nil, []int{world})
	c.conns = append(c.conns, conn)
	return c
}

func (c *crowd) Call(int, int, godot.Args) { c.inputs++ }
func (*crowd) Admitted()                   {}
func (*crowd) Outdated(int)                {}
func (*crowd) Closed(error)                {}

// newCrowd returns once a tick carries an input and a snapshot for everyone.
func newCrowd(t testing.TB, size int, cfg Config, client DialConfig) *crowd {
	cfg.Timeout, client.Timeout = time.Hour, time.Hour
	s := listen(t, cfg)
	c := &crowd{batch: s.NewBatch(), clients: make([]*Client, size)}
	c.loop, c.count = newLoop(s.Listener, c), func(int, int, godot.Args) { c.snapshots++ }

	joining, joined := context.WithCancel(t.Context())
	go func() {
		defer joined()
		const dialers = 32
		var wg sync.WaitGroup
		for first := range dialers {
			wg.Go(func() {
				for i := first; i < size && !t.Failed(); i += dialers {
					var err error
					if c.clients[i], err = dial(t, s.Addr().String(), client); err != nil {
						t.Error(err)
					}
				}
			})
		}
		wg.Wait()
	}()
	for joining.Err() == nil {
		c.turn(sweepInterval)
	}
	if t.Failed() {
		t.FailNow()
	}
	eventually(t, "everyone plays", func() bool {
		c.inputs, c.snapshots = 0, 0
		c.tick()
		return c.inputs >= size && c.snapshots >= size
	})
	return c
}

var inputBytes, snapshotBytes = make([]byte, 24), make([]byte, 120)

// tick has each client send an input and get a snapshot. It goes by batches, so
// that a socket buffer of any size is enough.
func (c *crowd) tick() {
	for i, client := range c.clients {
		client.Poll(c.count)
		client.Send(world, input, inputBytes)
		if i%udp.BatchSize == 0 {
			c.drain()
		}
	}
	c.serverTick()
}

func (c *crowd) drain() {
	for more := true; more; {
		_, more = c.work()
	}
}

func (c *crowd) serverTick() {
	c.drain()
	for _, conn := range c.conns {
		c.batch.Send(conn, world, snapshot, snapshotBytes)
	}
	c.batch.Flush()
}

func TestMoreThan4095PeersShareOnePort(t *testing.T) {
	t.Parallel()
	const size = 4200
	if got := newCrowd(t, size, Config{}, DialConfig{}).Stats(); got.Connections != size {
		t.Errorf("stats are %+v", got)
	}
}

func TestATickDoesNotAllocatePerPlayer(t *testing.T) {
	cert, pinned := newCertificate(t, newKey(t))
	for name, client := range map[string]DialConfig{"enet": {}, "dtls": {TLS: pinned}} {
		const size, ticks = 40, 30
		c := newCrowd(t, size, Config{Certificate: cert}, client)
		var allocations uint64
		var before, after runtime.MemStats
		c.inputs = 0
		for range ticks {
			for _, client := range c.clients {
				client.Poll(c.count)
				client.Send(world, input, inputBytes)
			}
			runtime.ReadMemStats(&before)
			c.serverTick()
			runtime.ReadMemStats(&after)
			allocations += after.Mallocs - before.Mallocs
			time.Sleep(25 * time.Millisecond) // long enough in all for pings
		}
		// The process's other goroutines, and the end of joining, account for a few.
		if allocations > size*ticks/5 || c.inputs < size*ticks*9/10 {
			t.Errorf("%s: %d allocations for %d inputs", name, allocations, c.inputs)
		}
	}
}

// BenchmarkTick compares the port's work for a player in a tick with the bare
// system calls that move datagrams of the same sizes.
func BenchmarkTick(b *testing.B) {
	cert, pinned := newCertificate(b, newKey(b))
	for _, name := range []string{"enet", "dtls"} {
		b.Run(name, func(b *testing.B) {
			const size = 1000
			client, overhead := DialConfig{}, 13
			if name == "dtls" {
				client.TLS, overhead = pinned, overhead+37
			}
			c := newCrowd(b, size, Config{Certificate: cert}, client)
			floor := newFloor(b, size, len(inputBytes)+overhead, len(snapshotBytes)+overhead)
			var ours, bare time.Duration
			for b.Loop() {
				for _, client := range c.clients {
					client.Poll(c.count)
					client.Send(world, input, inputBytes)
				}
				start := time.Now()
				c.serverTick()
				ours += time.Since(start)
				bare += floor()
			}
			if got := c.Stats(); got.Overflowed > 0 {
				b.Fatalf("the socket's buffer is too small for this: %+v", got)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours)/float64(b.N*size), "ns/player")
			b.ReportMetric(float64(ours)/float64(bare), "x-floor")
		})
	}
}

// newFloor returns a tick of bare UDP, which gives the time of the server's part.
func newFloor(b *testing.B, size, up, down int) func() time.Duration {
	server, err := udp.Listen("127.0.0.1:0")
	must(b, err)
	b.Cleanup(func() { server.Close() })
	clients := make([]*udp.Socket, size)
	for i := range clients {
		clients[i], err = udp.Dial(b.Context(), server.Addr().String())
		must(b, err)
		b.Cleanup(func() { clients[i].Close() })
	}
	in, out := new(udp.Inbox), new(udp.Outbox)
	return func() time.Duration {
		for _, client := range clients {
			client.Read(in)
			out.Add(out.Buffer()[:up], udp.Route{})
			client.Write(out)
		}
		start := time.Now()
		for got, _ := server.Read(in); len(got) > 0; got, _ = server.Read(in) {
		}
		for _, client := range clients {
			if out.Add(out.Buffer()[:down], udp.Route{Remote: client.Addr()}) {
				server.Write(out)
			}
		}
		server.Write(out)
		return time.Since(start)
	}
}

// sendUntilOneArrives ticks until the client gets a snapshot with this payload,
// and returns the calls that came before it.
func sendUntilOneArrives(t *testing.T, s *server, c *running, p *player, payload []byte) (before []call) {
	t.Helper()
	b := s.NewBatch()
	eventually(t, "a snapshot arrives", func() bool {
		b.Send(p.Conn, world, snapshot, payload)
		b.Flush()
		for len(c.calls) > 0 {
			got := <-c.calls
			if data, _ := got.args[0].([]byte); bytes.Equal(data, payload) {
				return true
			}
			before = append(before, got)
		}
		return false
	})
	return before
}

func TestCase03StalledClientGetsNoStaleSnapshots(t *testing.T) {
	over(t, []string{"enet", "dtls", "ws"}, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		sendUntilOneArrives(t, s, c, p, []byte("before"))
		c.pause()
		next(t, c.ended)

		b := s.NewBatch()
		tick := func(payload string) {
			b.Send(p.Conn, world, snapshot, []byte(payload))
			b.Flush()
		}
		eventually(t, "the stall is noticed", func() bool {
			tick("before")
			time.Sleep(10 * time.Millisecond)
			p.mu.Lock()
			defer p.mu.Unlock()
			return !p.listening(s.clock.now())
		})
		for range 15 * 20 {
			tick("stale")
		}
		must(t, p.Call(chat, said, true, "kept"))

		kept := false
		for _, got := range sendUntilOneArrives(t, s, run(t, c.Client), p, []byte("after")) {
			data, _ := got.args[0].([]byte)
			if kept = kept || got.args[0] == any("kept"); string(data) == "stale" {
				t.Fatal("a stale snapshot arrived")
			}
		}
		if !kept || len(p.closed) > 0 {
			t.Errorf("the reliable call arrived: %v; closed: %v", kept, len(p.closed) > 0)
		}
	})
}

func TestCase06EverythingPassesA1200BytePath(t *testing.T) {
	over(t, overUDP, func(t *testing.T, cfg Config, client DialConfig) {
		// This many names make the certificate itself need fragments.
		names := make([]string, 200)
		for i := range names {
			names[i] = "a-long-name.game.test"
		}
		cert, pinned := newCertificate(t, newKey(t), names...)
		if cfg.Certificate = cert; client.TLS != nil {
			client.TLS = pinned
		}
		s := start(t, cfg)
		relay, err := netsim.NewRelay(s.Addr().String(), netsim.Conditions{MaxSize: 1200, Loss: 0.03}, 6)
		must(t, err)
		defer relay.Close()
		c, p := s.join(t, relay.Addr().String(), client)

		bag := bytes.Repeat([]byte("item"), 10000)
		must(t, p.Call(chat, said, true, bag))
		expect(t, c.calls, chat, said, bag)
		must(t, c.Call(chat, say, true, bag))
		expect(t, p.calls, chat, say, bag)
		sendUntilOneArrives(t, s, c, p, make([]byte, MaxBatchPayload))
		if largest := relay.Largest(); largest > 1200 || largest < 1160 {
			t.Errorf("the largest datagram had %d bytes", largest)
		}
	})
}

func TestCase25ClockCrosses31And32Bits(t *testing.T) {
	for _, boundary := range []time.Duration{1 << 31 * time.Millisecond, 1 << 32 * time.Millisecond} {
		t.Run(boundary.String(), func(t *testing.T) {
			t.Parallel()
			s := listen(t, Config{})
			s.clock.start = time.Now().Add(time.Second - boundary)
			c, p := s.serve(t).join(t, s.Addr().String(), DialConfig{})
			time.Sleep(boundary + stallAfter + time.Second/2 - s.clock.now())
			sendUntilOneArrives(t, s, c, p, []byte("after"))
			must(t, c.Call(chat, say, true, "after"))
			expect(t, p.calls, chat, say, "after")
			s.join(t, s.Addr().String(), DialConfig{}) // the limit on attempts still lets one in
		})
	}
}
