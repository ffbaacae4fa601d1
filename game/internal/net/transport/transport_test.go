package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

func TestCallsBothWays(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		if p.token != "good" || string(c.Reply()) != "welcome" || !p.Addr().Addr().IsLoopback() {
			t.Fatalf("token %q, reply %q, address %v", p.token, c.Reply(), p.Addr())
		}
		long := strings.Repeat("é", 30000)
		must(t, c.Call(chat, say, true, "local", long))
		expect(t, p.calls, chat, say, "local", long)
		must(t, p.Call(chat, said, true, long, int64(-300)))
		expect(t, c.calls, chat, said, long, int64(-300))
		expectErr(t, p.Call(chat, said, true, long+long), ErrTooLarge)

		// Unreliable calls need the path's checksum first; a reliable one ensures it.
		must(t, c.Call(world, input, true))
		expect(t, p.calls, world, input)
		for _, size := range []int{1, MaxBatchPayload, 3 * MaxBatchPayload} {
			payload := bytes.Repeat([]byte{7}, size)
			must(t, c.Send(world, input, payload))
			expect(t, p.calls, world, input, payload)
			sendUntilOneArrives(t, s, c, p, payload)
		}
		eventually(t, "a round trip was measured", func() bool { return p.RTT() > 0 && c.RTT() > 0 })

		c.Close()
		expectErr(t, next(t, p.closed), ErrDisconnected)
		expectErr(t, p.Call(chat, said, true), ErrClosed)
		if got := s.Stats(); got.Connections != 0 || got.Pending != 0 || got.BytesIn < 60000 || got.BytesOut < 60000 {
			t.Errorf("stats are %+v", got)
		}
	})
}

func TestRefusalCarriesItsReason(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		client.Auth = []byte("bad")
		_, err := dial(t, s.Addr().String(), client)
		if refused, ok := errors.AsType[*RefusedError](err); !ok || string(refused.Reply) != "denied" {
			t.Fatalf("got %v, want a refusal that says denied", err)
		}
		expectErr(t, next(t, next(t, s.players).closed), ErrClosed)
	})
}

func TestCloseDeliversTheLastCalls(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		for i := range int64(100) {
			must(t, p.Call(chat, said, true, i))
		}
		p.Close()
		for i := range int64(100) {
			expect(t, c.calls, chat, said, i)
		}
		expectErr(t, next(t, c.ended), ErrDisconnected)
		expectErr(t, next(t, p.closed), ErrClosed)
	})
}

func TestCallsBeforeAdmissionWait(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		go func() {
			p := <-s.players
			p.Accept([]byte("later"), []int{chat})
			_ = p.Call(chat, said, true, "kicked at once")
			p.Close()
		}()
		client.Auth = []byte("slow")
		c, err := dial(t, s.Addr().String(), client)
		must(t, err)
		expect(t, run(t, c).calls, chat, said, "kicked at once")
	})
}

func TestOnlyNamedOrUsedNodesAreAnnounced(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	c, p := s.join(t, s.Addr().String(), DialConfig{Auth: []byte("chat")})
	if !p.Has(chat) || p.Has(world) {
		t.Fatalf("has chat: %v, world: %v", p.Has(chat), p.Has(world))
	}
	expectErr(t, p.Call(world, snapshot, true), ErrNoNode)
	must(t, c.Call(world, input, true))
	expect(t, p.calls, world, input)
	must(t, p.Call(world, snapshot, true))
	expect(t, c.calls, world, snapshot)
}

func TestCase01NoCallRunsUnderAWrongMethodID(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	// The extra method makes this client's "input" our "snapshot".
	newer := []Node{testNodes[chat], {Path: "Waystone/World", Methods: []string{"dash", "input", "snapshot"}}}
	c, p := s.join(t, s.Addr().String(), DialConfig{Nodes: newer, Auth: []byte("chat")})
	must(t, c.Call(world, 1, false, "unreliable"))
	must(t, c.Call(world, 1, true, "reliable"))
	must(t, c.Call(chat, say, true, "still fine"))
	if node := next(t, p.outdated); node != world || p.Has(world) {
		t.Fatalf("node %d is outdated; has world: %v", node, p.Has(world))
	}
	expect(t, p.calls, chat, say, "still fine")
}

func TestIPv6AndDualStack(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		probe, err := net.ListenPacket("udp", "[::1]:0")
		if err != nil {
			t.Skipf("this machine has no IPv6: %v", err)
		}
		probe.Close()
		cfg.Addr = "[::1]:0"
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		must(t, c.Call(chat, say, true, "six"))
		expect(t, p.calls, chat, say, "six")
		if got := p.Addr().Addr().String(); got != "::1" {
			t.Errorf("the client's address is %s", got)
		}
	})
}

func TestSilentClientTimesOut(t *testing.T) {
	over(t, overUDP, func(t *testing.T, cfg Config, client DialConfig) {
		cfg.Timeout = 4 * time.Second
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		c.Abandon()
		expectErr(t, next(t, p.closed), ErrTimeout)
	})
}

func TestClientThatNeverReadsIsClosedAtTheBacklogLimit(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		c, p := s.join(t, s.Addr().String(), client)
		c.pause()
		next(t, c.ended)
		var err error
		for line := make([]byte, 50000); err == nil; {
			err = p.Call(chat, said, true, line)
		}
		expectErr(t, err, ErrBacklog)
		expectErr(t, next(t, p.closed), ErrBacklog)
	})
}

func TestPanicEndsServeAndItCanRunAgain(t *testing.T) {
	over(t, []string{"enet", "ws"}, func(t *testing.T, cfg Config, client DialConfig) {
		s := start(t, cfg)
		culprit, first := s.join(t, s.Addr().String(), client)
		bystander, second := s.join(t, s.Addr().String(), client)
		must(t, culprit.Call(chat, say, true, "panic"))
		crash, ok := errors.AsType[*PanicError](next(t, s.stopped))
		if !ok || crash.Value != "asked to" || !bytes.Contains(crash.Stack, []byte("session.Call")) {
			t.Fatalf("Serve returned %+v", crash)
		}
		expectErr(t, next(t, first.closed), ErrClosed)
		expectErr(t, next(t, second.closed), ErrClosed)
		expectErr(t, next(t, bystander.ended), ErrDisconnected)

		c, p := s.serve(t).join(t, s.Addr().String(), client)
		must(t, c.Call(chat, say, true, "again"))
		expect(t, p.calls, chat, say, "again")
		s.stop()
		expectErr(t, next(t, s.stopped), context.Canceled)
	})
}

func TestClosingTheListenerEndsServe(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	_, p := s.join(t, s.Addr().String(), DialConfig{})
	must(t, s.Close())
	expectErr(t, next(t, s.stopped), net.ErrClosed)
	expectErr(t, next(t, p.closed), ErrClosed)
}

func TestListenNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	for want, cfg := range map[string]Config{
		"address already in use": {Addr: taken.Addr().String()},
		"no certificate":         {Addr: "127.0.0.1:0", RequireDTLS: true},
		"must be sorted":         {Addr: "127.0.0.1:0", Nodes: []Node{{Path: "A", Methods: []string{"b", "a"}}}},
		"relative to /root":      {Addr: "127.0.0.1:0", Nodes: []Node{{Path: "/root/A"}}},
	} {
		if _, err := Listen(cfg); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}
