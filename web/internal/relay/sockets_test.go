package relay

import (
	"errors"
	"net/netip"
	"testing"
	"time"
)

func TestOneClientCannotTakeEveryPlace(t *testing.T) {
	var s sockets
	now, greedy, other := time.Unix(1000, 0), netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("192.0.2.1")
	var end func()
	admit := func(addr netip.Addr) error {
		_, ender, err := s.admit(t.Context(), addr, now)
		if err == nil {
			end = ender
		}
		return err
	}
	for s.count() < maxSocketsPerClient {
		before := s.count()
		for greedy = greedy.Next(); admit(greedy) == nil; {
		}
		if got := s.count() - before; got != min(maxOpenedPerSecond, maxSocketsPerClient-before) {
			t.Fatalf("with %d open, %d more were let in within a second", before, got)
		}
		now = now.Add(time.Second)
	}
	end()
	end()
	if first, second := admit(greedy), admit(greedy); first != nil || !errors.Is(second, errTooMany) {
		t.Errorf("after one has ended, got %v and then %v", first, second)
	}
	for ; s.count() < maxSockets; other = other.Next() {
		if err := admit(other); err != nil {
			t.Fatal(err)
		}
	}
	if err := admit(other); !errors.Is(err, errFull) {
		t.Errorf("a full relay gave %v", err)
	}
}
