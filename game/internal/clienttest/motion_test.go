package clienttest

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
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

var probeSeconds = flag.String("probe-seconds", "3", "how long the probe plays each scenario on the island")

// startProbe returns the running probe, and the path of its CSV.
func (r *realm) startProbe(h hero, options ...string) (*apptest.Process, string) {
	r.Helper()
	dir := r.TempDir()
	pass, err := json.Marshal(h.pass())
	r.check(err)
	r.write(filepath.Join(dir, "play.json"), string(pass))
	file := filepath.Join(dir, "probe.csv")
	return apptest.Launch(r, godottest.Command(r, godottest.Project(), append([]string{
		"--headless", "--", "--probe", "--portal=" + r.server.Portal,
		"--play=" + filepath.Join(dir, "play.json"), "--csv=" + file,
	}, options...)...)), file
}

// finishProbe returns the probe's exit code, and its CSV by column.
func (r *realm) finishProbe(probe *apptest.Process, file string) (int, map[string][]string) {
	r.Helper()
	result := probe.Wait()
	if errors := godottest.Errors(result.Stderr); len(errors) > 0 {
		r.Fatalf("Godot reported %q", errors)
	}
	rows, err := csv.NewReader(strings.NewReader(r.read(file))).ReadAll()
	r.check(err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return result.Code, columns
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
	probe, file := r.startProbe(r.hero("Alice"), "--seconds="+*probeSeconds)
	for _, scenario := range []string{"jumps", "slope", "double_jump"} {
		apptest.Eventually(t, "the probe has played "+scenario, func() bool {
			text, _ := os.ReadFile(file)
			return strings.Contains(string(text), scenario) || probe.Exited()
		})
	}
	code, columns := r.finishProbe(probe, file)
	if t.Log("\n" + probe.Wait().Stdout); code != 0 {
		t.Fatalf("the probe ended with code %d", code)
	}
	if got, want := slices.Compact(columns["scenario"]), []string{"straight", "zigzag", "jumps", "tree", "slope", "dash", "double_jump"}; !slices.Equal(got, want) {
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

func TestGodotProbeMeetsItsTargetInALevel(t *testing.T) {
	r := serve(t, startInVillage(t))
	probe, file := r.startProbe(r.hero("Alice"), "--seconds=3")
	for _, scenario := range []string{"corner", "doorway", "stairs", "ledge"} {
		apptest.Eventually(t, "the probe has played "+scenario, func() bool {
			text, _ := os.ReadFile(file)
			return strings.Contains(string(text), scenario) || probe.Exited()
		})
	}
	code, columns := r.finishProbe(probe, file)
	t.Log("\n" + probe.Wait().Stdout)
	if height := r.largest(columns["y"]); code != 0 || height < 3.4 {
		t.Errorf("the probe ended with code %d, and climbed to %v m", code, height)
	}
}

// A probe that could not see a snap would prove nothing.
func TestGodotProbeFailsWhenTheCharacterSnaps(t *testing.T) {
	r := serve(t)
	alice, admin := r.hero("Alice"), r.site.Admin(r.server)
	probe, file := r.startProbe(alice, "--seconds=3", "--transport=enet")
	apptest.Eventually(t, "the probe is recording", func() bool {
		text, _ := os.ReadFile(file)
		return strings.Contains(string(text), "straight")
	})
	admin.Must("POST", "/characters/"+alice.ID+"/teleport", apptest.JSON{"zone": "island", "x": 240, "z": 280}, nil)
	code, columns := r.finishProbe(probe, file)
	if correction, snaps := r.largest(columns["correction_cm"]), r.largest(columns["snaps"]); code != 1 || correction < 400 || snaps != 1 {
		t.Errorf("the probe ended with code %d, a correction of %v cm and %v snaps", code, correction, snaps)
	}
}
