//go:build linux

package bench

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
)

// These keep the benchmark from rotting between runs. They judge no speed.

func TestTheRigAndTheFloorMeasure(t *testing.T) {
	r := newRig(t)
	o := r.observe(r.startBots(5), 5, func() { time.Sleep(time.Second) })
	if !o.allPlayed() || o.server <= 0 || o.bots <= 0 || !(o.tickMs > 0) || o.BytesPerSecond == 0 {
		t.Fatalf("measured %+v", o)
	}
	if floor := measureFloor(t, o, time.Second); floor.Share <= 0 || floor.Sent == 0 || floor.Received == 0 {
		t.Errorf("the floor is %+v", floor)
	}
}

func TestGodotBaselineServesItsClients(t *testing.T) {
	if o := measureGodot(t, 5, time.Second); !o.allPlayed() || o.SnapshotsPerSecond == 0 {
		t.Errorf("measured %+v", o)
	}
}

func TestVerdicts(t *testing.T) {
	for want, spoil := range map[string]func(*outcome){
		"yes":                         func(*outcome) {},
		"no":                          func(o *outcome) { o.onTime = 0.98 },
		"no: 1 dropped, 0 not joined": func(o *outcome) { o.Connected, o.Dropped = 9, 1 },
		"no; the bots' core filled first, with 30% of the server's spare": func(o *outcome) {
			o.InputsPerSecond, o.load = 17, load{server: 0.65, bots: 1, spare: 0.3}
		},
	} {
		o := outcome{count: 10, onTime: 1, Report: bots.Report{Connected: 10, SnapshotsPerSecond: 20, InputsPerSecond: 20}}
		if spoil(&o); o.verdict() != want {
			t.Errorf("got %q, want %q", o.verdict(), want)
		}
	}
}

func TestChartIsWellFormed(t *testing.T) {
	chart := drawChart(&series{name: "Waystone", points: []point{{250, 0.1, true}, {2500, 0.5, true}, {9000, 1, false}}}, &series{name: "Unmeasured"})
	var svg struct {
		Points []struct{} `xml:"g>circle"`
	}
	if err := xml.Unmarshal(chart, &svg); err != nil || len(svg.Points) != 2 || strings.Contains(string(chart), "Unmeasured") {
		t.Errorf("%v in:\n%s", err, chart)
	}
}
