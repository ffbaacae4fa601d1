//go:build linux

package bench

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// The floor is the least that any server could spend on a crowd: it reads one
// datagram from each player in each tick and sends one back, in batches, and
// looks at nothing but a number that says who sent it.

type floorResult struct {
	// Share is of one core. Received and Sent are datagrams for a player in a tick.
	Share, Received, Sent float64
}

// measureFloor exchanges datagrams as many and as large as those of o.
func measureFloor(tb testing.TB, o outcome, d time.Duration) floorResult {
	tb.Helper()
	server := job{Role: "floor server", Count: o.count, Size: int(o.BytesPerSecond / o.SnapshotsPerSecond), Duration: d}.start(tb, serverCore)
	awaitLine(tb, server, "\n")
	clients := job{Role: "floor clients", Count: o.count, Size: int(o.SentPerSecond / tickRate), Addr: strings.TrimSpace(server.Log())}.start(tb, botsCore)
	defer clients.Kill()
	return resultOf[floorResult](tb, server)
}

func serveFloor(j job) (any, error) {
	socket, err := udp.Listen("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(os.Stderr, socket.Addr())
	in, out := new(udp.Inbox), new(udp.Outbox)
	routes, known := make([]udp.Route, j.Count), 0
	ticker := time.NewTicker(movement.Step)
	tick := func() {
		<-ticker.C
		for more := true; more; {
			datagrams, _ := socket.Read(in)
			for i := range datagrams {
				if route := &routes[binary.LittleEndian.Uint32(datagrams[i].Data)]; !route.Remote.IsValid() {
					*route = datagrams[i].Route
					known++
				}
			}
			more = len(datagrams) == udp.BatchSize
		}
		if known < j.Count {
			return
		}
		for i := range routes {
			if out.Add(out.Buffer()[:j.Size], routes[i]) {
				socket.Write(out)
			}
		}
		socket.Write(out)
	}
	for known < j.Count {
		tick()
	}

	began, before := time.Now(), socket.Stats()
	spent, _ := processTime(os.Getpid())
	for time.Since(began) < j.Duration {
		tick()
	}
	total, err := processTime(os.Getpid())
	seconds, after := time.Since(began).Seconds(), socket.Stats()
	expected := seconds * tickRate * float64(j.Count)
	return floorResult{
		Share:    (total - spent).Seconds() / seconds,
		Received: float64(after.Received-before.Received) / expected,
		Sent:     float64(after.Sent-before.Sent) / expected,
	}, err
}

// loadFloor runs until it is killed.
func loadFloor(j job) (any, error) {
	for i := range j.Count {
		socket, err := udp.Dial(context.Background(), j.Addr)
		if err != nil {
			return nil, err
		}
		go everyStep(func(io *buffers) bool {
			socket.Read(&io.in)
			io.out.Add(binary.LittleEndian.AppendUint32(io.out.Buffer(), uint32(i))[:j.Size], udp.Route{})
			socket.Write(&io.out)
			return true
		})
	}
	select {}
}

type buffers struct {
	in  udp.Inbox
	out udp.Outbox
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// everyStep paces a client as a bot is paced, for as long as step reports true.
func everyStep(step func(*buffers) bool) {
	for phase, more := rand.N(movement.Step), true; more; {
		time.Sleep(bots.UntilStep(phase))
		io := spareBuffers.Get().(*buffers)
		more = step(io)
		spareBuffers.Put(io)
	}
}
