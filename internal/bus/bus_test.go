package bus

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

var quiet = slog.New(slog.DiscardHandler)

func TestNotify(t *testing.T) {
	t.Parallel()
	suite(t, dbtest.URL(t), func(t *testing.T, url string) *Relay { return NewNotify(dbtest.Connect(t, url), quiet) })
}

func TestNATS(t *testing.T) {
	t.Parallel()
	url := apptest.NATS(t)
	suite(t, url, func(t *testing.T, url string) *Relay { return openNATS(t, url, "ours") })

	t.Run("another deployment hears nothing", func(t *testing.T) {
		ours, theirs, theirPeer := serve(t, openNATS(t, url, "ours")), serve(t, openNATS(t, url, "theirs")), serve(t, openNATS(t, url, "theirs"))
		ourPeer := serve(t, openNATS(t, url, "ours"))
		awaitLink(t, theirPeer, theirs)
		overheard := record(theirs, "chat")
		ours.Publish("chat", []byte("secret"))
		awaitLink(t, ours, ourPeer)
		awaitLink(t, theirPeer, theirs)
		if got := overheard.all(); len(got) > 0 {
			t.Errorf("overheard %q", got)
		}
	})
}

func TestNATSErrorsHideThePassword(t *testing.T) {
	for _, url := range []string{fmt.Sprintf("nats://u:hunter2@127.0.0.1:%d", apptest.FreePort(t)), "nats://u:hunter2%zz@127.0.0.1"} {
		_, _, err := NewNATS(url, "ours", quiet)
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "WAYSTONE_NATS_URL") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

// suite is what a bus must do, whatever carries it.
func suite(t *testing.T, url string, open func(t *testing.T, url string) *Relay) {
	network, faultyURL := tcprelay.Before(t, url)
	a, b, c := serve(t, open(t, faultyURL)), serve(t, open(t, url)), serve(t, open(t, url))
	for _, pair := range [][2]*Relay{{a, b}, {b, a}, {a, c}} {
		awaitLink(t, pair[0], pair[1])
	}

	t.Run("everyone gets each message once, in its publisher's order", func(t *testing.T) {
		const each = 300
		inboxes := []*inbox{record(a, "chat"), record(b, "chat"), record(c, "chat")}
		other := record(c, "chat2")
		var publishers sync.WaitGroup
		for name, from := range map[string]*Relay{"a": a, "b": b} {
			publishers.Go(func() {
				for i := range each {
					from.Publish("chat", fmt.Append(nil, name, i))
				}
			})
		}
		publishers.Wait()
		for _, in := range inboxes {
			next := map[byte]int{}
			for _, got := range in.await(t, 2*each) {
				if want := strconv.Itoa(next[got[0]]); got[1:] != want {
					t.Fatalf("got %s, want %c%s", got, got[0], want)
				}
				next[got[0]]++
			}
		}
		if got := other.all(); len(got) > 0 {
			t.Errorf("another topic got %q", got)
		}
	})

	t.Run("any bytes, of any size up to the limit", func(t *testing.T) {
		in := record(b, "blob é'\x00")
		var want []string
		for _, size := range []int{0, 1, pieceSize, 7999, 8000, 8001, batchSize - 100, maxPayload} {
			payload := make([]byte, size)
			rand.Read(payload)
			want = append(want, string(payload))
			a.Publish("blob é'\x00", payload)
		}
		if !slices.Equal(in.await(t, len(want)), want) {
			t.Error("the payloads changed on the way")
		}
		before := a.Dropped()
		a.Publish("blob", make([]byte, maxPayload+1))
		if a.Dropped() != before+1 {
			t.Error("an oversized message was not counted as dropped")
		}
	})

	t.Run("a cancelled subscriber hears no more", func(t *testing.T) {
		cancel := b.Subscribe("news", func([]byte) { t.Error("delivered after cancel") })
		in := record(b, "news")
		cancel()
		a.Publish("news", nil)
		in.await(t, 1)
	})

	t.Run("it recovers from a cut connection", func(t *testing.T) {
		network.Cut()
		awaitLink(t, a, b)
		awaitLink(t, b, a)
	})

	t.Run("it recovers from a silenced connection", func(t *testing.T) {
		network.Silence()
		awaitLink(t, b, a)
		awaitLink(t, a, b)
	})

	t.Run("without the server it serves its own process and stays bounded", func(t *testing.T) {
		network.Pause()
		defer network.Resume()
		delivered, before := 0, a.Dropped()
		a.Subscribe("flood", func([]byte) { delivered++ })
		payload := bytes.Repeat([]byte{1}, maxPayload)
		const flood = 3 * outboxBytes / maxPayload
		for range flood {
			a.Publish("flood", payload)
		}
		if delivered != flood || a.Dropped() == before || a.queued.Load() > outboxBytes {
			t.Errorf("delivered %d of %d here, dropped %d, queued %d bytes", delivered, flood, a.Dropped()-before, a.queued.Load())
		}
	})
}

func openNATS(t *testing.T, url, deployment string) *Relay {
	relay, disconnect, err := NewNATS(url, deployment, quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(disconnect)
	return relay
}

func serve(t *testing.T, r *Relay) *Relay {
	var running sync.WaitGroup
	running.Go(func() {
		if err := r.Serve(t.Context()); t.Context().Err() != context.Canceled {
			t.Errorf("the bus stopped: %v", err)
		}
	})
	t.Cleanup(running.Wait)
	return r
}

// awaitLink waits until messages get from one bus to the other.
func awaitLink(t *testing.T, from, to *Relay) {
	t.Helper()
	topic := rand.Text()
	in := record(to, topic)
	apptest.Eventually(t, "a message gets through", func() bool {
		from.Publish(topic, nil)
		return len(in.all()) > 0
	})
}

type inbox struct {
	mu  sync.Mutex
	got []string
}

func record(b Bus, topic string) *inbox {
	in := new(inbox)
	b.Subscribe(topic, func(payload []byte) {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.got = append(in.got, string(payload))
	})
	return in
}

func (in *inbox) all() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.got)
}

func (in *inbox) await(t *testing.T, count int) []string {
	t.Helper()
	apptest.Eventually(t, fmt.Sprint(count, " messages arrive"), func() bool { return len(in.all()) >= count })
	return in.all()
}
