package soak

import (
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// TestRollingRestart replaces each of three nodes in turn, as a deploy does.
func TestRollingRestart(t *testing.T) {
	share(t)
	players := sized(20, 600)
	site := apptest.NewSite(t, marketSetting(t))
	nodes := []*apptest.Process{site.Start("game"), site.Start("game"), site.Start("game")}
	pool := dbtest.Connect(t, site.DatabaseURL)
	place := func(i int) (x, z float64) { return float64(20 + i%25*19), float64(20 + i/25*19) }
	crowd := newTraders(t, pool, players, place)

	stop := crowd.keepBusy(*seed, false)
	apptest.Eventually(t, "bots trade", func() bool { trades, _ := crowd.totals(); return trades > 0 })
	for i, node := range nodes {
		node.Stop()
		nodes[i] = site.Start("game")
		crowd.awaitAllPlaying()
	}
	stop()
	crowd.audit()

	var pauses []time.Duration
	for i, tr := range crowd.all {
		c := tr.client.Load()
		stats, at := c.Stats(), c.State().Position
		if x, z := place(i); stats.HandOvers == 0 || at.X != x || at.Z != z {
			t.Errorf("%s stands at %v after %d hand-overs, want %v, %v", tr.Name, at, stats.HandOvers, x, z)
		}
		pauses = append(pauses, stats.Pauses...)
	}
	slices.Sort(pauses)
	p99 := pauses[len(pauses)*99/100]
	trades, _ := crowd.totals()
	t.Logf("%d players, %d trades, %d moves; pause: median %v, p99 %v, longest %v", players, trades, len(pauses),
		pauses[len(pauses)/2].Round(time.Millisecond), p99.Round(time.Millisecond), pauses[len(pauses)-1].Round(time.Millisecond))
	if *full && p99 >= 2*time.Second {
		t.Error("want the p99 pause under 2 s")
	}
}
