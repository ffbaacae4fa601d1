//go:build linux

package bench

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// BenchmarkLoss compares world age with and without loss, at 50 ms each way.
func BenchmarkLoss(b *testing.B) {
	results := newTable(b, "World age of 500 players at 50 ms each way", "Loss each way", "Dropped", "Snapshots a second",
		"Median, ms", "p99, ms", "Ticks above no loss (at most 3)")
	clean := 0
	for _, loss := range []string{"0", "10"} {
		once(b, loss, func(b *testing.B) {
			o := newRig(b).run(500, "--delay", "50ms", "--loss", loss)
			var above any = ""
			if loss == "0" {
				clean = o.WorldAgeP99
			} else if clean > 0 {
				above = float64(o.WorldAgeP99-clean) / float64(movement.Step.Milliseconds())
			}
			results.add(loss+"%", o.Dropped+o.Failed, o.SnapshotsPerSecond, o.WorldAgeP50, o.WorldAgeP99, above)
		})
	}
}

// BenchmarkCrowd puts 500 players within 20 m of each other.
func BenchmarkCrowd(b *testing.B) {
	results := newTable(b, "500 players within 20 m of each other", "Transport", "Held", "Ticks on time", "Mean tick, ms", "In view",
		"Updates a second", "Most bytes a second (at most 15,000)", "Oldest view of a neighbour, ms (at most 1,000)")
	for _, transport := range []string{"ENet", "DTLS"} {
		once(b, transport, func(b *testing.B) {
			o := newRig(b).run(500, "--crowd", "20", "--transport", strings.ToLower(transport))
			results.add(transport, o.verdict(), finePercent(o.onTime), o.tickMs, o.PlayersSeen, int(o.UpdatesPerSecond),
				int(o.MaxBytesPerSecond), o.OldestNeighbour)
		})
	}
}

// BenchmarkRush has 500 players join 200 who are playing.
func BenchmarkRush(b *testing.B) {
	results := newTable(b, "500 join 200 who are playing", "Joined", "In seconds", "Of the 200, dropped", "Their world age p99, ms", "Ticks on time")
	once(b, "500", func(b *testing.B) {
		r := newRig(b)
		var rush *apptest.Process
		o := r.observe(r.startBots(200), 200, func() { rush = r.startBots(500, "--rate", "200") })
		newcomers := finish(b, rush)
		results.add(newcomers.Connected, newcomers.JoinSeconds, o.Dropped, o.WorldAgeP99, finePercent(o.onTime))
	})
}

// BenchmarkChurn watches the memory of 2,500 players, ten of whom leave and come
// back each second.
func BenchmarkChurn(b *testing.B) {
	const count, samples = 2500, 10
	results := newTable(b, "Memory a player, in KB, with 2,500 players and churn", "Length", "Rejoins", "Dropped", "Ticks on time",
		"First tenth", "Last tenth", "Least", "Most")
	once(b, "2500", func(b *testing.B) {
		r := newRig(b)
		var memory []float64
		o := r.observe(r.startBots(count, "--churn", "10"), count, func() {
			for range samples {
				time.Sleep(*duration)
				memory = append(memory, r.heapPerPlayer(count))
			}
		})
		b.Logf("%.1f", memory)
		results.add(samples**duration, o.Rejoins, o.Dropped+o.Failed, finePercent(o.onTime),
			memory[0], memory[samples-1], slices.Min(memory), slices.Max(memory))
	})
}

// BenchmarkBattle has 1,000 players fight 2,000 monsters, which come back as they die.
func BenchmarkBattle(b *testing.B) {
	results := newTable(b, "1,000 players fighting 2,000 monsters", "Held", "Ticks on time", "Mean tick, ms", "Monsters awake",
		"Kills a second", "Bytes a second", "Server's CPU", "Bots' CPU")
	once(b, "1000", func(b *testing.B) {
		content, err := filepath.Abs("battle")
		if err != nil {
			b.Fatal(err)
		}
		r := newRig(b, "WAYSTONE_CONTENT_DIR="+content)
		var kills, awake float64
		// Monsters live on land, so the bots start there too.
		o := r.observe(r.startBots(1000, "--fight", "--crowd", "450"), 1000, func() {
			before := r.server.Metric("waystone_combat_kills_total")
			r.wait(*duration)
			kills, awake = r.server.Metric("waystone_combat_kills_total")-before, r.server.Metric("waystone_combat_awake_monsters")
		})
		results.add(o.verdict(), finePercent(o.onTime), o.tickMs, int(awake), kills/duration.Seconds(), int(o.BytesPerSecond),
			percent(o.server), percent(o.bots))
	})
}
