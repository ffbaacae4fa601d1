//go:build linux

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkCapacity runs the island workload with crowds of several sizes on
// Waystone, on the floor and on the Godot baseline.
func BenchmarkCapacity(b *testing.B) {
	costs := newTable(b, "What a player costs Waystone", "Transport", "Players", "In view", "Updates a second", "µs a player a tick", "Floor, µs",
		"Times the floor", "Allocations a player a tick", "Memory a player, KB")
	held := newTable(b, "Players held on one core", "Server", "Players", "Held", "Snapshots a second", "Ticks on time",
		"Bytes a second", "Server's CPU", "Its core idle", "Bots' CPU")
	godot, dtls, plain, floor := &series{name: "Godot baseline"}, &series{name: "Waystone, DTLS"}, &series{name: "Waystone"}, &series{name: "Floor"}
	record := func(s *series, o outcome, onTime string) {
		held.add(s.name, o.count, o.verdict(), fmt.Sprintf("%.2f", o.SnapshotsPerSecond), onTime, int(o.BytesPerSecond),
			percent(o.server), percent(o.spare), percent(o.bots))
		s.points = append(s.points, point{o.count, o.server, o.held()})
	}
	measure := func(s *series, transport string, count int) {
		once(b, transport+"/"+strconv.Itoa(count), func(b *testing.B) {
			var o outcome
			once(b, "Waystone", func(b *testing.B) { o = newRig(b).run(count, "--transport", strings.ToLower(transport)) })
			if o.SnapshotsPerSecond == 0 {
				return
			}
			record(s, o, finePercent(o.onTime))
			bare := measureFloor(b, o, min(*duration, 15*time.Second))
			if min(bare.Received, bare.Sent) < 0.97 {
				b.Logf("the floor fell behind, so it is too low: %+v", bare)
			}
			if s == plain {
				floor.points = append(floor.points, point{count, bare.Share, true})
			}
			costs.add(transport, count, o.PlayersSeen, int(o.UpdatesPerSecond), perPlayerTick(o.server, count), perPlayerTick(bare.Share, count),
				fmt.Sprintf("%.2f", o.server/bare.Share), fmt.Sprintf("%.2f", o.allocations), o.kilobytes)
		})
	}

	for _, count := range *players {
		measure(plain, "ENet", count)
	}
	for _, count := range *dtlsPlayers {
		measure(dtls, "DTLS", count)
	}
	for _, count := range *godotPlayers {
		if n := len(godot.points); n > 0 && !godot.points[n-1].held {
			break
		}
		once(b, "Godot/"+strconv.Itoa(count), func(b *testing.B) { record(godot, measureGodot(b, count, *duration), "not known") })
	}

	if *chartFile != "" {
		if err := os.WriteFile(*chartFile, drawChart(godot, dtls, plain, floor), 0o644); err != nil {
			b.Fatal(err)
		}
	}
}
