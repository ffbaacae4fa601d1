package netsim

import (
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"
)

func fly(c Conditions, seed uint64) (arrived []int) {
	p := NewPath[int](c, seed)
	for i := range 10000 {
		p.Send(time.Duration(i)*time.Millisecond, i, i)
	}
	for i, ok := p.Receive(time.Hour); ok; i, ok = p.Receive(time.Hour) {
		arrived = append(arrived, i)
	}
	return arrived
}

func TestPathDoesWhatItsConditionsSay(t *testing.T) {
	for name, c := range map[string]struct {
		Conditions
		count   int
		ordered bool
	}{
		"delay":      {Conditions{Delay: time.Second}, 10000, true},
		"loss":       {Conditions{Loss: 0.1}, 9000, true},
		"duplicates": {Conditions{Duplicate: 0.2}, 12000, true},
		"jitter":     {Conditions{Jitter: 10 * time.Millisecond}, 10000, false},
		"size":       {Conditions{MaxSize: 1200}, 1201, true},
	} {
		got := fly(c.Conditions, 1)
		if len(got) < c.count*98/100 || len(got) > c.count*102/100 || slices.IsSorted(got) != c.ordered {
			t.Errorf("%s: %d arrived, in order: %v", name, len(got), slices.IsSorted(got))
		}
		if !slices.Equal(got, fly(c.Conditions, 1)) {
			t.Errorf("%s: the same seed gave another result", name)
		}
	}
}

func TestRelayDelaysDropsAndRebinds(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(err)
	defer server.Close()
	const delay = 20 * time.Millisecond
	r, err := NewRelay(server.LocalAddr().String(), Conditions{Delay: delay, MaxSize: 10}, 1)
	check(err)
	defer r.Close()
	client, err := net.Dial("udp", r.Addr().String())
	check(err)
	defer client.Close()
	server.SetDeadline(time.Now().Add(time.Minute))
	client.SetDeadline(time.Now().Add(time.Minute))

	echo := func() netip.AddrPort {
		start, buffer := time.Now(), make([]byte, 100)
		client.Write([]byte("far too long"))
		client.Write([]byte("short"))
		n, from, err := server.ReadFromUDPAddrPort(buffer)
		check(err)
		server.WriteToUDPAddrPort(buffer[:n], from)
		n, err = client.Read(buffer)
		check(err)
		if took := time.Since(start); string(buffer[:n]) != "short" || took < 2*delay {
			t.Errorf("%q came back after %v", buffer[:n], took)
		}
		return from
	}
	first, second := echo(), echo()
	r.Rebind()
	if third := echo(); first != second || third == first || r.Largest() != len("far too long") {
		t.Errorf("the sources were %v, %v and %v; the largest was %d", first, second, third, r.Largest())
	}
}
