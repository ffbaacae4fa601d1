//go:build linux

package bench

import (
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"
)

var townSides = counts("town-sides", "the sides of the Abilities scenario's town, in metres", 512)

// BenchmarkAbilities has 1,000 players use an ability each second on 2,000 monsters, who
// use theirs, among 256 houses. At 512 m they are as far apart as in BenchmarkBattle.
func BenchmarkAbilities(b *testing.B) {
	const blocks, count = 16, 1000
	results := newTable(b, "1,000 players using abilities on 2,000 monsters in a level", "Side, m", "Players in view", "Held", "Ticks on time (at least 99%)",
		"Mean tick, ms", "Effects at the start and the end", "Abilities a second", "Kills a second", "Bytes a second", "Server's CPU", "Bots' CPU")
	rules, err := os.ReadFile("testdata/abilities.toml")
	if err != nil {
		b.Fatal(err)
	}
	for _, side := range *townSides {
		once(b, strconv.Itoa(side), func(b *testing.B) {
			spawns := wolvesAtCrossings(blocks, side/blocks, 2*count, `, respawn = "1s"`)
			r := newRig(b, contentDir(b, spawns+string(rules), houses(blocks, side/blocks)))
			read := func() (effects, uses, kills float64) {
				m := r.server.Metric
				return m("waystone_effects_running"), m("waystone_abilities_uses_total"), m("waystone_combat_kills_total")
			}
			crowd := r.startBots(count, "--fight")
			time.Sleep(10 * time.Second) // for the effects to build up
			effects, uses, kills := read()
			var effectsNow, usesNow, killsNow float64
			o := r.observe(crowd, count, func() {
				r.wait(*duration)
				effectsNow, usesNow, killsNow = read()
			})
			results.add(side, o.PlayersSeen, o.verdict(), finePercent(o.onTime), o.tickMs, fmt.Sprintf("%.0f, %.0f", effects, effectsNow),
				int((usesNow-uses)/duration.Seconds()), (killsNow-kills)/duration.Seconds(), int(o.BytesPerSecond), percent(o.server), percent(o.bots))
		})
	}
}
