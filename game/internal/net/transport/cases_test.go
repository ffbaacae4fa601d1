package transport

import (
	"bytes"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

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
