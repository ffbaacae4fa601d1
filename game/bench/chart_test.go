//go:build linux

package bench

import (
	"bytes"
	"fmt"
)

// A series is one line of the chart.
type series struct {
	name   string
	points []point
}

type point struct {
	players int
	share   float64 // of one core
	held    bool
}

// drawChart plots each server's use of its core against its players, as SVG.
func drawChart(lines ...*series) []byte {
	const width, height, left, right, top, bottom = 760, 420, 60, 730, 80, 365
	colours := []string{"#c2410c", "#7c3aed", "#0369a1", "#57534e"}
	most := 1000
	for _, line := range lines {
		for _, p := range line.points {
			most = max(most, (p.players+499)/500*500)
		}
	}
	x := func(players int) int { return left + (right-left)*players/most }
	y := func(share float64) int { return bottom - int((bottom-top)*min(share, 1)) }

	var svg bytes.Buffer
	put := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#292524" role="img">`, width, height)
	put(`<title>The share of one core that each server uses, by the number of players</title>`)
	put(`<rect width="%d" height="%d" rx="6" fill="#fff"/>`, width, height)
	put(`<text x="%d" y="28" font-size="17" font-weight="bold">Share of one core, on the island workload</text>`, left)
	for quarter := range 5 {
		at := y(float64(quarter) / 4)
		put(`<path d="M%d %dH%d" stroke="#e7e5e4"/><text x="%d" y="%d" text-anchor="end">%d%%</text>`, left, at, right, left-8, at+4, quarter*25)
	}
	for players := 0; players <= most; players += 500 {
		put(`<text x="%d" y="%d" text-anchor="middle">%d</text>`, x(players), bottom+20, players)
	}
	put(`<text x="%d" y="%d" text-anchor="middle">Players (a cross marks a crowd that was not held)</text>`, (left+right)/2, bottom+42)

	legend := left
	for i, line := range lines {
		if len(line.points) == 0 {
			continue
		}
		put(`<g stroke="%s" fill="%[1]s" stroke-width="2.5">`, colours[i%len(colours)])
		put(`<path d="M%d 50h20"/><text x="%d" y="54" stroke="none">%s</text>`, legend, legend+26, line.name)
		legend += 60 + 7*len(line.name)
		for n, p := range line.points {
			if n > 0 {
				put(`<path d="M%d %dL%d %d"/>`, x(line.points[n-1].players), y(line.points[n-1].share), x(p.players), y(p.share))
			}
			if p.held {
				put(`<circle cx="%d" cy="%d" r="3"/>`, x(p.players), y(p.share))
			} else {
				put(`<path d="M%d %dm-6-6l12 12m0-12l-12 12"/>`, x(p.players), y(p.share))
			}
		}
		put(`</g>`)
	}
	put(`</svg>`)
	return svg.Bytes()
}
