package udp

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// BenchmarkDontFragment compares sending as the port does with sending under
// IP_PMTUDISC_PROBE, which forbids fragments and so spares the kernel its IP ids.
func BenchmarkDontFragment(b *testing.B) {
	open := func(s *Socket, err error) *Socket {
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { s.Close() })
		return s
	}
	var servers [2]*Socket
	var clients [2][]*Socket
	for i := range servers {
		servers[i] = open(Listen("127.0.0.1:0"))
		for range 400 {
			clients[i] = append(clients[i], open(Dial(b.Context(), servers[i].Addr().String())))
		}
	}
	if err := unix.SetsockoptInt(servers[1].driver.(*mmsg).fd, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, unix.IP_PMTUDISC_PROBE); err != nil {
		b.Fatal(err)
	}

	cpuTime := func() time.Duration {
		var t unix.Timespec
		unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t)
		return time.Duration(t.Nano())
	}
	in, out := new(Inbox), new(Outbox)
	var spent [2]time.Duration
	for b.Loop() {
		for i, server := range servers {
			start := cpuTime()
			for _, client := range clients[i] {
				if out.Add(out.Buffer()[:200], Route{Remote: client.Addr()}) {
					server.Write(out)
				}
			}
			server.Write(out)
			spent[i] += cpuTime() - start
			for _, client := range clients[i] {
				client.Read(in)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/float64(b.N*len(clients[0])), "ns/datagram")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-with-don't-fragment")
}
