package leveltest

import (
	"fmt"
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

const bodyRadius = 0.4

// CheckMove checks with rays, which share no code with the step, that a body whose
// feet went from one point to another passed through nothing and overlaps nothing.
func CheckMove(l *level.Level, open *level.DoorSet, before, after geom.Vec) error {
	low, high := after.Up(bodyRadius), after.Up(bodyHeight-bodyRadius)
	if l.Inside(after.Up(0.01), open) {
		return fmt.Errorf("%+v is inside a solid", after)
	}
	// A step goes sideways and then up or down, or over a stair.
	from, to := before.Up(bodyHeight/2), after.Up(bodyHeight/2)
	turn := V(to.X, from.Y, to.Z)
	if !l.Visible(from, to, open) && !(l.Visible(from, turn, open) && l.Visible(turn, to, open)) {
		return fmt.Errorf("%+v went through a triangle, to %+v", before, after)
	}
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		side, tilt := V(cos, 0, sin).Scale(bodyRadius-1e-4), float64(i%3)*math.Pi/4
		slant := side.Scale(math.Cos(tilt)).Up((bodyRadius - 1e-4) * math.Sin(tilt))
		if !l.Visible(low.Add(side), high.Add(side), open) || !l.Visible(low, low.Sub(slant), open) ||
			!l.Visible(high, high.Add(slant), open) {
			return fmt.Errorf("%+v went to %+v, which overlaps a triangle", before, after)
		}
	}
	return nil
}
