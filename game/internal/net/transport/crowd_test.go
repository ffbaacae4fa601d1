package transport

import (
	"bytes"
	"context"
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/godot"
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

func (c *crowd) Authenticate(conn *Conn, index []byte) Session {
	conn.Accept(nil, []int{world})
	c.conns[binary.BigEndian.Uint16(index)] = conn
	return c
}

func (c *crowd) Call(time.Duration, int, int, godot.Args) { c.inputs++ }
func (*crowd) Admitted()                                  {}
func (*crowd) Outdated(int)                               {}
func (*crowd) Closed(error)                               {}

// newCrowd returns once each client has sent an input and had a snapshot.
func newCrowd(t testing.TB, size int, cfg Config, client DialConfig) *crowd {
	cfg.Timeout, client.Timeout = time.Hour, time.Hour
	s := listen(t, cfg)
	c := &crowd{batch: s.NewBatch(), conns: make([]*Conn, size), clients: make([]*Client, size)}
	c.loop, c.count = newLoop(s.Listener, c), func(int, int, godot.Args) { c.snapshots++ }

	joining, joined := context.WithCancel(t.Context())
	go func() {
		defer joined()
		const dialers = 32
		var wg sync.WaitGroup
		for first := range dialers {
			wg.Go(func() {
				for i := first; i < size && !t.Failed(); i += dialers {
					client := client
					client.Auth = binary.BigEndian.AppendUint16(nil, uint16(i))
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
	for i, client := range c.clients {
		c.inputs, c.snapshots = 0, 0
		for deadline := time.Now().Add(patience); c.inputs == 0 || c.snapshots == 0; {
			if time.Now().After(deadline) {
				t.Fatalf("client %d cannot play", i)
			}
			must(t, client.Send(world, input, inputBytes))
			c.drain()
			c.batch.Send(c.conns[i], world, snapshot, snapshotBytes)
			c.batch.Flush()
			must(t, client.Poll(c.count))
		}
	}
	return c
}

var inputBytes, snapshotBytes = make([]byte, 24), make([]byte, 120)

func (c *crowd) clientsTick() {
	for _, client := range c.clients {
		client.Poll(c.count)
		client.Send(world, input, inputBytes)
	}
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
	s := start(t, Config{Timeout: time.Hour})
	clients := make([]*raw, 4200)
	for group := range slices.Chunk(clients, 100) {
		for i := range group {
			group[i] = newRaw(t, s.newSocket(t), 7)
			group[i].flush()
		}
		for _, r := range group {
			r.until("ENet is connected", r.Connected)
			r.send(reliableChannel, godot.AppendAuth(nil, []byte("chat")), authDone)
		}
		for _, r := range group {
			r.until("we are accepted", func() bool { return r.count(godot.KindAuth) == 2 })
		}
	}
	// With all of them in at once, each gets the call that is meant for it.
	for range clients {
		p := next(t, s.players)
		must(t, p.Call(chat, said, true, []byte(p.Addr().String())))
	}
	for _, r := range clients {
		r.until("its call arrives", func() bool { return r.count(godot.KindRPC) > 0 })
		if got := r.got[len(r.got)-1].Data; !bytes.HasSuffix(got, []byte(r.conn.LocalAddr().String())) {
			t.Fatalf("%v got %q", r.conn.LocalAddr(), got)
		}
	}
	if got := s.Stats(); got.Connections != len(clients) {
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
			c.clientsTick()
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
