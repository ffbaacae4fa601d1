package lease

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

func TestAStalledZoneLetsTheLeaseRunOutAndThenEndsTheNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks := task.NewGroup(t.Context(), slog.New(slog.DiscardHandler))
		defer tasks.Stop()
		var stalled, hung atomic.Bool
		h := New(Config{
			Tasks: tasks, Length: cluster.DefaultLease, OnHang: func(error) { hung.Store(true) },
			Renew:   func(context.Context, cluster.Load) ([]cluster.Peer, error) { return nil, nil },
			Load:    func() cluster.Load { return cluster.Load{} },
			Stalled: func() string { return map[bool]string{true: "meadow"}[stalled.Load()] },
		})
		tasks.Go(h.Run)
		if time.Sleep(time.Minute); !h.Held() {
			t.Error("the lease is not renewed")
		}
		stalled.Store(true)
		if time.Sleep(2 * cluster.DefaultLease); h.Held() || hung.Load() {
			t.Errorf("held: %v, hung: %v", h.Held(), hung.Load())
		}
		if time.Sleep(hangLimit); !hung.Load() {
			t.Error("the node is not ended")
		}
	})
}

func TestTheLeaseHoldsWhileOnlyTheCountsFail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks := task.NewGroup(t.Context(), slog.New(slog.DiscardHandler))
		defer tasks.Stop()
		h := New(Config{
			Tasks: tasks, Length: cluster.DefaultLease,
			Renew:   func(context.Context, cluster.Load) ([]cluster.Peer, error) { return nil, cluster.ErrOnlyRenewed },
			Load:    func() cluster.Load { return cluster.Load{} },
			Stalled: func() string { return "" },
		})
		h.SetPeers([]cluster.Peer{{ID: 2}})
		tasks.Go(h.Run)
		if time.Sleep(time.Minute); !h.Held() || len(h.Peers()) != 1 {
			t.Errorf("held: %v, peers: %v", h.Held(), h.Peers())
		}
	})
}
