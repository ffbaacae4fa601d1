package snapshot

import (
	"math"
	"math/bits"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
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

// applyAck learns the fate of the snapshots that ack speaks of, and marks whatever
// the lost ones carried as unsent. A false ack spoils only its sender's view.
func (v *Viewer) applyAck(ack movement.Ack) {
	if ack.Epoch != v.epoch || ack.Tick >= v.tick {
		ack = movement.Ack{}
	}
	v.arrived = max(v.arrived, ack.Tick)
	from, through := v.ackedThrough+1, max(ack.Tick, v.tick-min(v.tick, ackTimeout))
	if through < from {
		return
	}
	v.ackedThrough = through

	earlier := uint64(1)<<min(through-from, ackWindow+1) - 1
	lost := ack.Tick != through || uint64(ack.Earlier)&earlier != earlier

	done := 0
	for ; done < len(v.inFlight) && v.inFlight[done].tick <= through; done++ {
		switch n := v.inFlight[done]; {
		case n.leave && arrived(ack, n.tick):
			v.release(n.slot)
		case n.leave:
			v.leaving = append(v.leaving, n.slot)
		case !arrived(ack, n.tick):
			lost = true
		}
	}
	if lost { // usually every one has arrived, and the slots need no look
		v.markLost(ack, from, v.inFlight[:done])
	}
	if done > 0 {
		v.inFlight = slices.Delete(v.inFlight, 0, done)
	}
}

// markLost marks as unsent what was lost of the snapshots in the ticks from through
// v.ackedThrough. The notices are those that were sent in them.
func (v *Viewer) markLost(ack movement.Ack, from uint32, notices []notice) {
	var told [MaxVisible]uint32
	for i := range told {
		told[i] = math.MaxUint32
	}
	for _, n := range notices {
		if !n.leave && !arrived(ack, n.tick) {
			told[n.slot] = min(told[n.slot], n.toldBefore)
		}
	}
	// Bit n stands for the tick v.ackedThrough-n.
	var lost uint64
	for n := range min(v.ackedThrough-from+1, 64) {
		lost |= uint64(bit(!arrived(ack, v.ackedThrough-n))) << n
	}
	mark := func(s *slot) {
		s.told = min(s.told, told[s.number])
		switch {
		case s.posed < from:
		case s.posed >= v.ackedThrough:
			v.forgetPoses(s, uint16(lost<<(s.posed-v.ackedThrough)))
		case v.ackedThrough-s.posed <= ackWindow:
			v.forgetPoses(s, uint16(lost>>(v.ackedThrough-s.posed)))
		default:
			v.forgetPoses(s, math.MaxUint16)
		}
	}
	mark(&v.own)
	for list := range v.lists() {
		for i := range *list {
			mark(&(*list)[i])
		}
	}
}

// forgetPoses takes the lost bits out of the history of s. If that loses its last
// pose, the one before becomes the last, so that it looks to have moved since.
func (v *Viewer) forgetPoses(s *slot, lost uint16) {
	if s.history &^= lost; s.history == 0 {
		s.posed = min(s.posed, v.world.records[s.index].moved-1)
		return
	}
	back := bits.TrailingZeros16(s.history)
	s.posed, s.history = s.posed-uint32(back), s.history>>back
}

func arrived(ack movement.Ack, tick uint32) bool {
	return tick == ack.Tick || tick < ack.Tick && ack.Earlier>>(ack.Tick-1-tick)&1 != 0
}
