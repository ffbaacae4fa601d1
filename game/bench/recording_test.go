//go:build linux

package bench

import (
	"flag"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
)

var recordedPlayers = flag.Int("recorded-players", 2500, "the crowd of Recording")

// ringLength is how much a full ring holds, with its oldest block.
const ringLength = 6*time.Minute + 30*time.Second

// BenchmarkRecording finds what share of the server's CPU recording takes, and then has a clip cut
// every second. A -duration of 7m fills the ring. After a shorter one its size is projected.
func BenchmarkRecording(b *testing.B) {
	results := newTable(b, "What recording costs", "Players", "Share of the server's CPU (under 5%)", "KB a player in a full ring (under 40)",
		"Ticks on time", "While clips are cut", "ms a clip")
	const clips = 10
	count := *recordedPlayers
	once(b, strconv.Itoa(count), func(b *testing.B) {
		r := newRig(b)
		crowd := r.startBots(count)
		read := func() (recording, server, bytes float64) {
			spent, err := processTime(r.server.PID())
			if err != nil {
				b.Fatal(err)
			}
			return r.server.Metric(`waystone_tick_phase_seconds_total{phase="recording"}`), spent.Seconds(), r.server.Metric("waystone_recording_bytes")
		}
		onTime := func(during func()) string {
			ticks, late, _, _ := r.counters()
			during()
			ticksNow, lateNow, _, _ := r.counters()
			return finePercent(1 - (lateNow-late)/(ticksNow-ticks))
		}

		recording, server, bytes := read()
		before := onTime(func() { r.wait(*duration) })
		recordingNow, serverNow, ring := read()
		if *duration < ringLength {
			ring = (ring - bytes) * ringLength.Seconds() / duration.Seconds()
		}

		panel := apptest.NewAPI(b, r.server.Admin)
		panel.Token = r.token
		var online struct{ Items []struct{ Character string } }
		panel.Must("GET", fmt.Sprint("/players?limit=", clips), nil, &online)
		var cutting time.Duration
		while := onTime(func() {
			for _, p := range online.Items {
				began := time.Now()
				clipPlayer(b, panel, p.Character)
				cutting += time.Since(began)
				time.Sleep(time.Second - time.Since(began))
			}
		})
		finish(b, crowd)
		results.add(count, finePercent((recordingNow-recording)/(serverNow-server)), ring/float64(count)/1000, before, while, int(cutting.Milliseconds()/clips))
	})
}

// clipPlayer returns once the clip is stored.
func clipPlayer(b *testing.B, panel apptest.API, name string) {
	var reply struct {
		Command struct{ ID, Status, Result string }
	}
	panel.Must("POST", "/clips", apptest.JSON{"character": name, "reason": "benchmark"}, &reply)
	for reply.Command.Status == "queued" {
		time.Sleep(50 * time.Millisecond)
		panel.Must("GET", "/commands/"+reply.Command.ID, nil, &reply.Command)
	}
	if reply.Command.Result != "Stored 1 clip." {
		b.Fatalf("clip %s: %s", name, reply.Command.Result)
	}
}
