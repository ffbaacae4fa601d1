package report

import (
	"log/slog"
	"testing"
	"testing/synctest"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/admission"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

func TestAReportHasTheLastSecondsTraffic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var total transport.Stats
		rp := &Reporter{
			Tasks: task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), Bus: bus.NewLocal(), Gate: admission.NewGate(1, 1),
			Runtime: &zone.Runtime{}, Metrics: metrics.New(), Rooms: func() []*room.Room { return nil },
			Begin:   func() gameinfo.Report { return gameinfo.Report{Node: "first"} },
			Traffic: func() transport.Stats { total.BytesOut += 100; return total },
		}
		defer rp.Tasks.Stop()
		reports := make(chan gameinfo.Report, 10)
		defer gameinfo.Reports.Subscribe(rp.Bus, func(r gameinfo.Report) { reports <- r })()
		rp.Tasks.Go(rp.Run)
		for range 2 {
			if got := <-reports; got.Node != "first" || got.BytesOut != 100 {
				t.Errorf("the report is %+v", got)
			}
		}
	})
}
