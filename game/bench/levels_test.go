//go:build linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var (
	townPlayers   = counts("town-players", "the crowds to compare in the town and on the island", 2500)
	chaseMonsters = counts("chase-monsters", "the numbers of chasing monsters to try", 2000)
)

// contentDir writes a content folder, and returns the setting that names it.
func contentDir(tb testing.TB, toml string, town *leveltest.Builder) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, data := range map[string][]byte{"world.toml": []byte(toml), "town.level": town.Bytes()} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return "WAYSTONE_CONTENT_DIR=" + dir
}

// BenchmarkTown compares the server's CPU for one crowd in a town of 100,000
// triangles and on an island. Both are 256 m square, so as many others are in view.
func BenchmarkTown(b *testing.B) {
	const zones = `
zones.island = { name = "Island", start = true, spawn = [128, 128], terrain = { seed = 7, size = 256, height = 24, water = 2, trees = 0.35 } }
zones.town = { name = "Town", level = "town.level", spawn = [0, 0, 0] }
`
	results := newTable(b, "A town of 100,000 triangles against an island", "Players", "Zone", "Held", "In view", "Mean tick, ms",
		"Server's CPU", "µs for a player's input", "Against the island (at most 1.5)")
	content := contentDir(b, zones, leveltest.Town(16))
	for _, count := range *townPlayers {
		island := 0.0
		for _, zone := range []string{"island", "town"} {
			once(b, fmt.Sprint(count, "/", zone), func(b *testing.B) {
				o := newRig(b, content).run(count, "--zone", zone)
				// By the input, since two servers that are both overloaded use the same CPU.
				cost, ratio := o.server*1e6/(o.InputsPerSecond*float64(count)), ""
				if zone == "island" {
					island = cost
				} else if island > 0 {
					ratio = fmt.Sprintf("%.2f", cost/island)
				}
				results.add(count, zone, o.verdict(), o.PlayersSeen, o.tickMs, percent(o.server), cost, ratio)
			})
		}
	}
}

// BenchmarkChase has monsters chase a tenth as many players, who never stop,
// among 64 houses with stairs.
func BenchmarkChase(b *testing.B) {
	const blocks, side = 8, 16
	results := newTable(b, "Monsters chasing players in a level", "Monsters", "Chasing", "Players", "Held",
		"Ticks on time (at least 99%)", "Mean tick, ms", "Server's CPU")
	town := houses(blocks, side)
	for _, count := range *chaseMonsters {
		toml := `
zones.town = { name = "Town", level = "town.level", spawn = [0, 0, 0] }
monsters.wolf = { name = "Wolf", health = 60, speed = 5.5, sight = 48, leash = 200 }
` + wolvesAtCrossings(blocks, side, count, "")
		once(b, strconv.Itoa(count), func(b *testing.B) {
			r, players, chasing := newRig(b, contentDir(b, toml, town)), max(count/10, 1), 0.0
			o := r.observe(r.startBots(players), players, func() {
				r.wait(*duration)
				chasing = r.server.Metric("waystone_combat_chasing_monsters")
			})
			results.add(count, int(chasing), players, o.verdict(), finePercent(o.onTime), o.tickMs, percent(o.server))
		})
	}
}

// houses returns a square town of houses with stairs, each in a square of blockSide metres.
func houses(blocks, blockSide int) *leveltest.Builder {
	town := new(leveltest.Builder).Floor(float64(blocks * blockSide / 2))
	centre := func(n int) float64 { return (float64(n-blocks/2) + 0.5) * float64(blockSide) }
	for i := range blocks * blocks {
		for _, shape := range leveltest.House()[1:] { // without its own floor
			town.Shape(leveltest.Transform(shape, 0, 0, leveltest.V(centre(i%blocks), 0, centre(i/blocks)))...)
		}
	}
	return town.NavigableInSquares()
}

// wolvesAtCrossings returns the spawns of count wolves in such a town, each with more keys.
func wolvesAtCrossings(blocks, blockSide, count int, more string) (toml string) {
	side := blocks - 1
	for i := range min(side*side, count) {
		toml += fmt.Sprintf("spawns.at%d = { monster = \"wolf\", zone = \"town\", at = [%d, 0, %d], radius = 8, count = %d%s }\n",
			i, (i%side-side/2)*blockSide, (i/side-side/2)*blockSide, (count+side*side-1-i)/(side*side), more)
	}
	return toml
}
