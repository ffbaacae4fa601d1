package clienttest

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/apptest"
	"github.com/waystone-mmo/waystone/internal/godottest"
)

func TestGodotInterpolatesOthersEvenly(t *testing.T) {
	t.Parallel()
	var walks map[string]struct{ Slowest, Fastest, Behind, Error float64 }
	if err := json.Unmarshal([]byte(godottest.Run(t, "res://tests/interpolation.gd")), &walks); err != nil {
		t.Fatal(err)
	}
	// The walker goes at 5 m/s. Speeds are of single frames, and Behind is in seconds.
	for name, want := range map[string]struct{ slowest, fastest, behind float64 }{
		"near":  {4.99, 5.01, 0.15},
		"lossy": {3.9, 6.1, 0.2},
		"far":   {4.7, 5.3, 0.3},
	} {
		got := walks[name]
		if got.Slowest < want.slowest || got.Fastest > want.fastest || got.Behind > want.behind || got.Error > 0.001 {
			t.Errorf("%s: got %+v, want within %+v and no error at rest", name, got, want)
		}
	}
}

func TestGodotEasesTowardTheServerUnlessToldNotTo(t *testing.T) {
	r := serve(t)
	alice, c := r.hero("Alice"), r.client()
	admin := r.site.Admin(r.server)
	moveTo := func(p place) {
		admin.Must("POST", "/characters/"+alice.ID+"/teleport", apptest.JSON{"zone": "island", "x": p[0], "z": p[2]}, nil)
	}
	c.paste(alice.pass())
	start := c.stand()
	near, far := place{start[0] + 2, 0, start[2]}, place{start[0] + 12, 0, start[2]}

	c.Press("F4")
	moveTo(near)
	c.Until("Waystone.player.offset.length() > 1.9")
	c.Shows("cm adrift")
	r.samePlace("with correction off", c.place(), start)
	c.Press("F4")
	r.samePlace("with correction on", c.stand(), near)
	if jumps := godottest.Eval[int](c.Puppet, `events.count("teleported")`); jumps != 1 {
		t.Errorf("it jumped %d times, want only on entering", jumps)
	}

	moveTo(far)
	c.await("teleported", 2)
	r.samePlace("after a teleport", c.stand(), far)
}

// probe runs the probe, and returns how it ended and the CSV by column.
func (r *realm) probe(options ...string) (apptest.Result, map[string][]string) {
	r.Helper()
	dir := r.TempDir()
	pass, err := json.Marshal(r.hero("Alice").pass())
	r.check(err)
	r.write(filepath.Join(dir, "play.json"), string(pass))
	result := apptest.Launch(r, godottest.Command(r, godottest.Project(), append([]string{
		"--headless", "--", "--probe", "--portal=" + r.server.Portal,
		"--play=" + filepath.Join(dir, "play.json"), "--csv=" + filepath.Join(dir, "probe.csv"),
	}, options...)...)).Wait()
	if errors := godottest.Errors(result.Stderr); len(errors) > 0 {
		r.Fatalf("Godot reported %q", errors)
	}
	rows, err := csv.NewReader(strings.NewReader(r.read(filepath.Join(dir, "probe.csv")))).ReadAll()
	r.check(err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return result, columns
}

func (r *realm) largest(column []string) (largest float64) {
	for _, cell := range column {
		value, err := strconv.ParseFloat(cell, 64)
		r.check(err)
		largest = max(largest, value)
	}
	return largest
}

func TestGodotProbeMeetsItsTarget(t *testing.T) {
	r := serve(t)
	result, columns := r.probe("--seconds=3")
	if result.Code != 0 {
		t.Fatalf("the probe ended with code %d", result.Code)
	}
	if got, want := slices.Compact(columns["scenario"]), []string{"straight", "zigzag", "jumps", "tree", "slope"}; !slices.Equal(got, want) {
		t.Errorf("the scenarios were %q, want %q", got, want)
	}
	if rtt, loss := r.largest(columns["round_trip_ms"]), r.largest(columns["loss_percent"]); rtt < 100 || loss < 2 {
		t.Errorf("the relay was too kind: at most %v ms and %v%% loss", rtt, loss)
	}
	manual := r.read(filepath.Join(apptest.Root(), "docs", "godot-client.md"))
	for name := range columns {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("the manual lacks the column %s", name)
		}
	}
}

// With more steps in flight than an input repeats, and most inputs lost, the
// server misses steps. A probe that still saw nothing would prove nothing.
func TestGodotProbeSeesCorrectionsOnAHopelessNetwork(t *testing.T) {
	r := serve(t)
	result, columns := r.probe("--seconds=3", "--rtt=600", "--jitter=290", "--loss=60", "--transport=enet")
	if largest := r.largest(columns["correction_cm"]); result.Code == 0 || largest < 5 {
		t.Errorf("the probe ended with code %d, and its largest correction was %v cm", result.Code, largest)
	}
}
