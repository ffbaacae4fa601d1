package zone

import (
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// These are stated in docs/limits.md.
const (
	// A client is reported if its inputs are too many in hastyPeriods periods running.
	pacePeriod   = 5 * time.Second
	hastyPeriods = 3
	// paceSlack allows for a clock that runs fast.
	paceSlack = 1.1
	// maxPaceCredit is how late inputs may be, as after a stall, and not count as too many.
	maxPaceCredit = 30 * time.Second
)

// A pace compares how many inputs a client makes with the time of day. It goes by their numbers
// and not by those that the inbox drops, which it also does when the network or the tick stalls.
type pace struct {
	at     time.Time // of the last look, or zero
	newest uint32
	// credit is how many inputs the client has made fewer than it might.
	credit float64
	hasty  int
	// made and over are of the hasty periods so far.
	made float64
	over time.Duration
}

// look takes the number of the newest input. If the client has kept making too many, it returns
// how many a second, and starts over. Otherwise it returns 0.
func (p *pace) look(now time.Time, newest uint32) (rate float64) {
	first, elapsed, made := p.at.IsZero(), now.Sub(p.at), float64(newest-p.newest)
	if p.at, p.newest = now, newest; first || elapsed <= 0 {
		return 0
	}
	due := elapsed.Seconds() * movement.TickRate
	if made <= due*paceSlack+movement.Allowance+p.credit {
		p.credit = min(max(p.credit+due-made, 0), maxPaceCredit.Seconds()*movement.TickRate)
		p.hasty, p.made, p.over = 0, 0, 0
		return 0
	}
	p.credit, p.hasty, p.made, p.over = 0, p.hasty+1, p.made+made, p.over+elapsed
	if p.hasty < hastyPeriods {
		return 0
	}
	rate = p.made / p.over.Seconds()
	*p = pace{at: now, newest: newest}
	return rate
}

// checkPaces looks at a share of the players at each tick.
func (z *Zone) checkPaces() {
	const ticks = int64(pacePeriod / game.Tick)
	for i := z.tick % ticks; i < int64(len(z.players)); i += ticks {
		p := z.players[i].(*Player)
		newest, started := p.inputs.Newest()
		// A player's index changes as others leave, which can bring their turn early.
		if now := z.Time(); !started || now.Sub(p.pace.at).Abs() < pacePeriod/2 {
			continue
		} else if rate := p.pace.look(now, newest); rate > 0 {
			z.Report(game.Report{Name: p.name, Text: fmt.Sprintf(
				"The client keeps making %.0f inputs a second, where %d are allowed. It gains no speed by that, but it has probably been modified.",
				rate, movement.TickRate)}, nil)
		}
	}
}
