//go:build linux

package bench

import (
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"
)

var abilityPlayers = counts("ability-players", "the crowds to try against twice as many monsters", 1000)

// BenchmarkAbilities has players use an ability each second on twice as many monsters, who
// use theirs, among 256 houses.
func BenchmarkAbilities(b *testing.B) {
	const blocks = 16
	results := newTable(b, "Players using abilities on monsters in a level", "Players", "Monsters", "Held", "Ticks on time (at least 99%)",
		"Mean tick, ms", "Effects at the start and the end", "Abilities a second", "Kills a second", "Bytes a second", "Server's CPU", "Bots' CPU")
	rules, err := os.ReadFile("testdata/abilities.toml")
	if err != nil {
		b.Fatal(err)
	}
	town := houses(blocks)
	for _, count := range *abilityPlayers {
		once(b, strconv.Itoa(count), func(b *testing.B) {
			r := newRig(b, contentDir(b, wolvesAtCrossings(blocks, 2*count, `, respawn = "1s"`)+string(rules), town))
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
			results.add(count, 2*count, o.verdict(), finePercent(o.onTime), o.tickMs, fmt.Sprintf("%.0f, %.0f", effects, effectsNow),
				int((usesNow-uses)/duration.Seconds()), (killsNow-kills)/duration.Seconds(), int(o.BytesPerSecond), percent(o.server), percent(o.bots))
		})
	}
}
