package transport

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// threadTime is the calling thread's user and system time.
func threadTime() time.Duration {
	var t unix.Timespec
	unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t)
	return time.Duration(t.Nano())
}

// BenchmarkTick compares the port's CPU time for a player in a tick with the bare
// system calls that move datagrams of the same sizes.
func BenchmarkTick(b *testing.B) {
	cert, pinned := newCertificate(b, newKey(b))
	for _, name := range []string{"enet", "dtls"} {
		b.Run(name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			const size = 1000
			client, overhead := DialConfig{}, 13
			if name == "dtls" {
				client.TLS, overhead = pinned, overhead+37
			}
			c := newCrowd(b, size, Config{Certificate: cert}, client)
			floor := newFloor(b, size, len(inputBytes)+overhead, len(snapshotBytes)+overhead)
			var ours, bare time.Duration
			before := c.Stats()
			for b.Loop() {
				c.clientsTick()
				start := threadTime()
				c.serverTick()
				ours += threadTime() - start
				bare += floor()
			}
			got := c.Stats()
			if got.Overflowed > 0 {
				b.Fatalf("the socket's buffer is too small for this: %+v", got)
			}
			b.ReportMetric(0, "ns/op")
			// Above 2, the machine is so busy that ACKs and pings are sent on their own.
			b.ReportMetric(float64(got.PacketsIn+got.PacketsOut-before.PacketsIn-before.PacketsOut)/float64(b.N*size), "datagrams/player")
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
		start := threadTime()
		for got, _ := server.Read(in); len(got) > 0; got, _ = server.Read(in) {
		}
		for _, client := range clients {
			if out.Add(out.Buffer()[:down], udp.Route{Remote: client.Addr()}) {
				server.Write(out)
			}
		}
		server.Write(out)
		return threadTime() - start
	}
}
