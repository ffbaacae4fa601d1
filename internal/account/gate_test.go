package account

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestGateBoundsWorkAndWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, release := newGate(2, 6), make(chan struct{})
		var started, refused atomic.Int32
		arrive := func(ctx context.Context, network string, n int, wantStarted, wantRefused int32) {
			t.Helper()
			for range n {
				go func() {
					err := g.do(ctx, netip.MustParsePrefix(network), func() error { started.Add(1); <-release; return nil })
					if errors.Is(err, errBusy) {
						refused.Add(1)
					}
				}()
			}
			synctest.Wait()
			if started.Load() != wantStarted || refused.Load() != wantRefused {
				t.Fatalf("%d started and %d were refused, want %d and %d", started.Load(), refused.Load(), wantStarted, wantRefused)
			}
		}
		impatient, giveUp := context.WithCancel(t.Context())
		arrive(t.Context(), "192.0.2.1/32", 10, 2, 6) // one network gets half the places
		arrive(impatient, "192.0.2.2/32", 4, 2, 6)
		arrive(t.Context(), "192.0.2.3/32", 1, 2, 7) // and now all are taken
		giveUp()
		synctest.Wait()
		arrive(t.Context(), "192.0.2.3/32", 1, 2, 11)
		close(release)
		arrive(t.Context(), "192.0.2.3/32", 0, 5, 11)
		if g.total != 0 || len(g.admitted) != 0 {
			t.Errorf("places are still held: %d, %v", g.total, g.admitted)
		}
	})
}
