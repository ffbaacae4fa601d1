package snapshot

import (
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/movement"
)

const (
	// ackWindow is how many snapshots before its newest an Ack speaks of.
	ackWindow = 32
	// A snapshot that nothing has been said of for this many ticks is lost.
	ackTimeout = 64
	// With this many notices awaiting acknowledgement, further entries and
	// changes wait.
	maxInFlight = 1024
)

// A notice records what one snapshot said of a slot, in case it is lost.
type notice struct {
	tick       uint32
	toldBefore uint32
	slot       uint16
	leave      bool
}

// settle learns the fate of the snapshots that ack speaks of, and marks whatever
// the lost ones carried as unsent. A false ack spoils only its sender's view.
func (v *Viewer) settle(ack movement.Ack) {
	if ack.Epoch != v.epoch || ack.Tick >= v.tick {
		ack = movement.Ack{}
	}
	from, through := v.settled+1, max(ack.Tick, v.tick-min(v.tick, ackTimeout))
	if through < from {
		return
	}
	v.settled = through

	// Usually every one has arrived, and the poses need no look.
	earlier := uint64(1)<<min(through-from, ackWindow+1) - 1
	if ack.Tick != through || uint64(ack.Earlier)&earlier != earlier {
		for i := range v.slots {
			if s := &v.slots[i]; s.posed >= from && s.posed <= through && !arrived(ack, s.posed) {
				s.posed = min(s.posed, v.world.records[s.index].moved-1) // so that it looks to have moved since
			}
		}
	}

	done := 0
	for ; done < len(v.inFlight) && v.inFlight[done].tick <= through; done++ {
		switch n := v.inFlight[done]; {
		case n.leave && arrived(ack, n.tick):
			v.release(int(n.slot))
		case n.leave:
			m, own := v.mark(int(n.slot))
			m.leaving |= own
		case !arrived(ack, n.tick):
			v.slots[n.slot].told = min(v.slots[n.slot].told, n.toldBefore)
		}
	}
	v.inFlight = slices.Delete(v.inFlight, 0, done)
}

func arrived(ack movement.Ack, tick uint32) bool {
	return tick == ack.Tick || tick < ack.Tick && ack.Earlier>>(ack.Tick-1-tick)&1 != 0
}
