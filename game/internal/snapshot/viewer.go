package snapshot

import (
	"math"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/movement"
)

const (
	// A client that has been silent for this many ticks, perhaps loading a scene,
	// gets only a bare header this often, so that no flood awaits it.
	quietTicks = movement.TickRate

	// ownSlot always holds the viewer's own entity.
	ownSlot = 0
)

// A Viewer encodes the snapshots of one player in one [World]. Only one goroutine
// may use it at a time.
type Viewer struct {
	world    *World
	epoch    uint8
	phase    uint32 // spreads the viewers' searches over the ticks
	tick     uint32 // of the last call of Append
	surveyed uint32 // the last tick in which it looked at the world
	quiet    uint32 // ticks since the client was heard
	sight    float32

	slots   []slot
	free    []uint16 // slots that the client knows to be empty
	leaving []uint16 // slots that it has yet to be told are empty
	// These have a bit for each slot that holds an entity, and for each that is
	// looked at in every tick: the near ones, and those with a notice to send.
	used, watched [MaxVisible / 64]uint64

	settled  uint32   // the fate of every snapshot up to this tick is known
	inFlight []notice // oldest first
}

// A slot is what a client has been sent of one entity.
type slot struct {
	index int32  // of its record; 0 if the slot is empty
	posed uint32 // the tick of the last pose sent
	told  uint32 // the tick of the last components sent; 0 before it has entered
}

// NewViewer starts the snapshots of the player whose entity is own. The client
// ignores those of any epoch but the one it was last told, so give each viewer on
// a connection the next number.
func (w *World) NewViewer(own *Entity, epoch uint8) *Viewer {
	w.viewers++
	return &Viewer{
		world: w, epoch: epoch, phase: w.viewers, sight: enterRange, surveyed: math.MaxUint32,
		slots: []slot{ownSlot: {index: own.index}}, settled: w.tick,
		used: [MaxVisible / 64]uint64{1 << ownSlot},
	}
}

// scratch is the memory that encoding needs only while it runs. Viewers share
// it, which keeps it in the processor's cache.
type scratch struct {
	due     [MaxVisible]uint16 // slots that need a pose
	noticed [MaxVisible]uint16 // slots that need a notice
	known   []uint8            // 1 for each record that has a slot
	ranks   [MaxVisible]uint8  // by slot
	sizes   [MaxVisible]uint16 // of each slot's notice; 0 between snapshots
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Append appends this tick's snapshot to dst. It appends nothing when there is
// none to send: to a silent client, or twice in a tick.
//
// The snapshot takes at most budget bytes, which must leave room for an entity of
// [MaxEntitySize]. With thin, distant entities are refreshed half as often.
func (v *Viewer) Append(dst []byte, own movement.Body, receipt movement.Receipt, budget int, thin bool) []byte {
	if v.tick == v.world.tick {
		return dst
	}
	v.tick = v.world.tick
	v.settle(receipt.Ack)

	if v.quiet++; receipt.Heard {
		v.quiet = 0
	}
	if v.quiet >= quietTicks {
		if v.quiet%quietTicks == 0 {
			dst = v.appendHeader(dst, &own, receipt.Applied)
		}
		return dst
	}

	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	x, z := float32(own.X), float32(own.Z)
	due, noticed := v.survey(s, x, z, v.discover(s, x, z), thin)

	start := len(dst)
	dst = v.appendHeader(dst, &own, receipt.Applied)
	dst = v.appendLeaves(dst)
	room := min(budget-(len(dst)-start), math.MaxUint8*poseSize)
	due, noticed = v.fit(s, due, noticed, x, z, room)
	dst = v.appendNotices(dst, noticed)
	return v.appendPoses(dst, start, due)
}

func (v *Viewer) appendHeader(dst []byte, own *movement.Body, applied uint32) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, headerSize)...)
	header := dst[start:][:headerSize]
	header[atEpoch] = v.epoch
	le.PutUint32(header[atTick:], v.tick)
	le.PutUint16(header[atMade:], v.world.made)
	le.PutUint32(header[atApplied:], applied)
	header[atHaste] = byte(own.Haste)
	le.PutUint64(header[atPosition:], math.Float64bits(own.X))
	le.PutUint64(header[atPosition+8:], math.Float64bits(own.Y))
	le.PutUint64(header[atPosition+16:], math.Float64bits(own.Z))
	if own.Airborne {
		header[atFlags] = flagAirborne
		dst = le.AppendUint64(dst, math.Float64bits(own.VY))
	}
	return dst
}

func (v *Viewer) appendLeaves(dst []byte) []byte {
	// Leave most of the datagram to those who stay.
	const maxLeaves = 128
	count := min(len(v.leaving), maxLeaves)
	for _, i := range v.leaving[:count] {
		dst = le.AppendUint16(dst, i|noticeLeave)
		v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: i, leave: true})
	}
	v.leaving = slices.Delete(v.leaving, 0, count)
	return dst
}

func (v *Viewer) appendNotices(dst []byte, noticed []uint16) []byte {
	for _, i := range noticed {
		if len(v.inFlight) >= maxInFlight {
			break
		}
		s := &v.slots[i]
		dst = v.world.entities[s.index].appendNotice(dst, i, s.told)
		v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: i, toldBefore: s.told})
		s.told = v.tick
	}
	return dst
}

// appendPoses ends the snapshot that begins at dst[start].
func (v *Viewer) appendPoses(dst []byte, start int, due []uint16) []byte {
	before, records := len(dst), v.world.records
	for _, i := range due {
		s := &v.slots[i]
		s.posed = v.tick
		if i != ownSlot { // the header has it, exactly
			dst = le.AppendUint64(dst, records[s.index].pose|uint64(i))
		}
	}
	dst[start+atPoses] = byte((len(dst) - before) / poseSize)
	return dst
}
