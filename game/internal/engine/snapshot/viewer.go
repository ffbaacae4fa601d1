package snapshot

import (
	"math"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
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
	world   *World
	epoch   uint8
	phase   uint32 // spreads the viewers' searches over the ticks
	tick    uint32 // of the last call of Append
	scanned uint32 // the last tick in which it looked at the world
	quiet   uint32 // ticks since the client was heard
	sight   float32

	ackedThrough uint32   // the fate of every snapshot up to this tick is known
	inFlight     []notice // oldest first

	// Each entity in sight has a slot in one of these, so a tick reads two short
	// runs of memory. The watched are near, or have a notice to send, and are looked
	// at in every tick. The distant are listed by their turn.
	watched []slot
	distant [FarInterval][]slot

	known   bitset   // the records that have a slot
	leaving []uint16 // the client has yet to be told that these slots are empty

	// taken has a bit for each slot that the client does not know to be empty.
	taken [MaxVisible / 64]uint64
}

// NewViewer starts the snapshots of the player whose entity is own. The client
// ignores those of any epoch but the one it was last told, so give each viewer on
// a connection the next number.
func (w *World) NewViewer(own *Entity, epoch uint8) *Viewer {
	w.viewers++
	v := &Viewer{world: w, epoch: epoch, phase: w.viewers, sight: enterRange, scanned: math.MaxUint32, ackedThrough: w.tick}
	v.assignSlot(own.index) // to ownSlot, which is the lowest
	return v
}

// Prefetch starts to load what Append will need.
func (v *Viewer) Prefetch() {
	prefetch.Slice(v.watched)
	prefetch.Slice(v.distant[v.world.tick%FarInterval])
	prefetch.Slice(v.inFlight)
	if v.searchesAt(v.world.tick) {
		prefetch.Slice(v.known)
	}
}

// scratch is the memory that encoding needs only while it runs. Viewers share
// it, which keeps it in the processor's cache.
type scratch struct {
	scan
	ranks [MaxVisible]uint8  // by slot
	sizes [MaxVisible]uint16 // of each slot's notice; 0 between snapshots
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Append appends this tick's snapshot to dst. It appends nothing when there is
// none to send: to a silent client, or twice in a tick.
//
// The snapshot takes at most budget bytes, which must leave room for an entity of
// [MaxEntitySize]. On an overloaded node, distant entities are refreshed half as often.
func (v *Viewer) Append(dst []byte, own movement.Body, receipt movement.Receipt, budget int, overloaded bool) []byte {
	if v.tick == v.world.tick {
		return dst
	}
	v.tick = v.world.tick
	v.applyAck(receipt.Ack)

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
	v.scan(&s.scan, x, z, v.discover(x, z), overloaded)

	start := len(dst)
	dst = v.appendHeader(dst, &own, receipt.Applied)
	dst = v.appendLeaves(dst)
	room := min(budget-(len(dst)-start), math.MaxUint8*poseSize)
	due, noticed := v.fit(s, room)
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
	for _, number := range v.leaving[:count] {
		dst = le.AppendUint16(dst, number|noticeLeave)
		v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: number, leave: true})
	}
	v.leaving = slices.Delete(v.leaving, 0, count)
	return dst
}

func (v *Viewer) appendNotices(dst []byte, noticed []*slot) []byte {
	for _, s := range noticed {
		if len(v.inFlight) >= maxInFlight {
			break
		}
		dst = v.world.appendNotice(dst, s)
		v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: s.number, toldBefore: s.told})
		s.told = v.tick
	}
	return dst
}

// appendPoses ends the snapshot that begins at dst[start].
func (v *Viewer) appendPoses(dst []byte, start int, due []*slot) []byte {
	before, records, tick := len(dst), v.world.records, v.tick
	for _, s := range due {
		s.posed = tick
		if s.number != ownSlot { // the header has it, exactly
			dst = le.AppendUint64(dst, records[s.index].pose|uint64(s.number))
		}
	}
	dst[start+atPoses] = byte((len(dst) - before) / poseSize)
	return dst
}
