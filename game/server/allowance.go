package server

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// An allowance holds one client to the rate of one method. The zero value has the
// whole burst. It is for every input of every player, so unlike a rate.Limiter it
// has no lock, reads no clock and takes 16 bytes.
type allowance struct {
	spent float64
	at    time.Duration
}

// take reports whether a call is allowed at now, which must not go back.
func (a *allowance) take(now time.Duration, m *game.Method) bool {
	if now > a.at {
		a.spent, a.at = max(a.spent-(now-a.at).Seconds()*m.Rate, 0), now
	}
	if a.spent+1 > float64(m.Burst) {
		return false
	}
	a.spent++
	return true
}
