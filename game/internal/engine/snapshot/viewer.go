package snapshot

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	// A client that has been silent for this many ticks, perhaps loading a scene, is
	// told only of itself, and only this often, so that no flood awaits it.
	quietTicks = movement.TickRate

	// ownSlot always holds the viewer's own entity.
	ownSlot = 0

	// The low 16 bits of the tick and of the last input applied are enough for a
	// client that had a snapshot within recentTicks, if the input's number has risen
	// by no more than usualInputs in any since.
	recentTicks, usualInputs = 1000, 16
)

// A Viewer encodes the snapshots of one player in one [World]. Only one goroutine
// may use it at a time.
type Viewer struct {
	world    *World
	entity   *Entity
	epoch    uint8
	slotBits uint8  // enough for every slot that is taken
	cramped  bool   // the last snapshot's poses took more room than was planned
	phase    uint32 // spreads the viewers' searches over the ticks
	tick     uint32 // of the last call of Append
	scanned  uint32 // the last tick in which it looked at the world
	quiet    uint32 // ticks since the client was heard
	sight    float32

	applied      uint32 // as the last snapshot had it
	renumbered   uint32 // the last tick in which that leapt
	arrived      uint32 // the newest snapshot that is known to have arrived
	ackedThrough uint32 // the fate of every snapshot up to this tick is known

	own        slot   // with index 0 once the entity has been removed
	ownChanged uint32 // as record.changed, but for the owner's components too

	inFlight []notice // oldest first

	// Each other entity in sight has a slot in one of these, so a tick reads two short
	// runs of memory. The watched are near, or have a notice to send, and are looked
	// at in every tick. The distant are listed by their turn.
	watched []slot
	distant [FarInterval][]slot

	known   bitset   // the records that have a slot
	leaving []uint16 // the client has yet to be told that these slots are empty

	// taken has a bit for each slot that the client does not know to be empty.
	taken [MaxVisible / 64]uint64

	// The slices above begin in here, so that all of a viewer is on one page of memory.
	// To find a page costs the processor more than to read from it.
	room struct {
		inFlight [8]notice
		leaving  [16]uint16
		known    [64]uint64
		slots    [1 + FarInterval][36]slot
	}
}

// NewViewer starts the snapshots of the player whose entity is own. The client
// ignores those of any epoch but the one it was last told, so give each viewer on
// a connection the next number.
func (w *World) NewViewer(own *Entity, epoch uint8) *Viewer {
	w.viewers++
	v := &Viewer{
		world: w, epoch: epoch, phase: w.viewers, sight: w.enterRange, scanned: math.MaxUint32, ackedThrough: w.tick,
		entity: own, own: slot{index: own.index, number: ownSlot}, ownChanged: own.born,
	}
	v.inFlight, v.leaving, v.known, v.watched = v.room.inFlight[:0], v.room.leaving[:0], v.room.known[:0], v.room.slots[FarInterval][:0]
	for i := range v.distant {
		v.distant[i] = v.room.slots[i][:0]
	}
	v.taken[0] = 1 << ownSlot
	v.known.add(own.index)
	own.viewer = v
	return v
}

// Arrived returns the tick of the newest snapshot that the client has acknowledged,
// as of the last [Viewer.Append], or 0.
func (v *Viewer) Arrived() uint32 { return v.arrived }

// Prefetch starts to load what PrefetchSlots will need.
func (v *Viewer) Prefetch() { prefetch.Part(v, 0, unsafe.Offsetof(v.taken)) }

// PrefetchSlots starts to load what Append will need.
func (v *Viewer) PrefetchSlots() {
	prefetch.Slice(v.watched)
	prefetch.Slice(v.distant[v.world.tick%FarInterval])
	prefetch.Slice(v.inFlight)
	prefetch.Part(unsafe.SliceData(v.leaving), 0, 1)
	if v.searchesAt(v.world.tick) {
		prefetch.Slice(v.known)
		prefetch.Value(&v.taken[0])
	}
}

// scratch is the memory that encoding needs only while it runs. Viewers share
// it, which keeps it in the processor's cache.
type scratch struct {
	scan
	ranks [MaxVisible]uint8  // by slot
	sizes [MaxVisible]uint16 // of each slot's notice; 0 between snapshots
	poses bitWriter
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Append appends this tick's snapshot to dst. It appends nothing when there is
// none to send: to a silent client, or twice in a tick.
//
// A state that is not empty goes to the client as it is, in this snapshot alone. It
// has at most [MaxState] bytes. The snapshot takes at most budget bytes, which must
// be 1,100 or more. On an overloaded node, distant entities are refreshed half as often.
func (v *Viewer) Append(dst []byte, receipt movement.Receipt, state []byte, budget int, overloaded bool) []byte {
	w := v.world
	if v.tick == w.tick || v.own.index == 0 {
		return dst
	}
	v.tick = w.tick
	v.applyAck(receipt.Ack)
	if v.quiet++; receipt.Heard {
		v.quiet = 0
	}
	if v.quiet > quietTicks && v.quiet%quietTicks != 0 {
		return dst
	}

	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.dueCount, s.noticed = 0, s.noticed[:0]
	if v.quiet < quietTicks {
		own := &w.records[v.own.index]
		v.scan(&s.scan, own.x, own.z, v.discover(own.x, own.z), overloaded)
	}

	start, end := len(dst), len(dst)+min(budget, maxSnapshot)
	dst = v.appendHeader(dst, receipt.Applied, state)
	notices := len(dst) + 2
	s.poses.reset()
	dst = v.appendOwn(append(dst, 0, 0), &s.poses)
	dst = v.appendLeaves(dst, end-len(dst)-maxPoseSize)
	due, noticed := v.fit(s, end-len(dst)-len(s.poses.bytes()))
	for _, sent := range noticed[:min(len(noticed), max(maxInFlight-len(v.inFlight), 0))] {
		dst = v.appendNotice(dst, sent)
		v.writePose(&s.poses, sent)
	}
	if len(dst) == notices {
		dst = dst[:notices-2]
	} else {
		dst[start+atFlags] |= flagNotices
		le.PutUint16(dst[notices-2:], uint16(len(dst)-notices))
	}
	v.cramped = !v.writePoses(&s.poses, due, end-len(dst))
	return append(dst, s.poses.bytes()...)
}

func (v *Viewer) appendHeader(dst []byte, applied uint32, state []byte) []byte {
	if applied-v.applied > usualInputs {
		v.renumbered = v.tick
	}
	v.applied = applied
	highBits := v.arrived == 0 || v.arrived < v.renumbered || v.tick-v.arrived > recentTicks

	flags := v.slotBits | uint8(bit(highBits))*flagHighBits | uint8(bit(len(state) > 0))*flagState
	dst = le.AppendUint64(dst, uint64(v.epoch)<<(8*atEpoch)|uint64(flags)<<(8*atFlags)|uint64(v.world.made)<<(8*atMade)|
		uint64(uint16(v.tick))<<(8*atTick)|uint64(uint16(applied))<<(8*atApplied))
	if highBits {
		dst = le.AppendUint16(le.AppendUint16(dst, uint16(v.tick>>16)), uint16(applied>>16))
	}
	if len(state) > 0 {
		dst = append(le.AppendUint16(dst, uint16(len(state))), state...)
	}
	return dst
}

// appendOwn tells the client of its own entity, which never waits for room.
func (v *Viewer) appendOwn(dst []byte, poses *bitWriter) []byte {
	own := &v.own
	if v.arrived == 0 {
		own.told = 0 // so that whichever snapshot is the first to arrive has it
	}
	noticed := v.ownChanged > own.told && !v.skipEmptyNotice(own)
	if noticed {
		dst = v.appendNotice(dst, own)
	}
	if noticed || v.world.records[own.index].moved > own.posed {
		v.writePoses(poses, []*slot{own}, maxPoseSize)
	}
	return dst
}

func (v *Viewer) appendLeaves(dst []byte, room int) []byte {
	// Leave most of the datagram to those who stay.
	const maxLeaves = 128
	if len(v.leaving) == 0 {
		return dst
	}
	count := min(len(v.leaving), maxLeaves, room/2)
	for _, number := range v.leaving[:count] {
		dst = le.AppendUint16(dst, number|noticeLeave)
		v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: number, leave: true})
	}
	v.leaving = slices.Delete(v.leaving, 0, count)
	return dst
}
