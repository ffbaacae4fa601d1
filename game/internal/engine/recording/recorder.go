package recording

import (
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

const (
	// Each entity is looked at every sampleTicks, and a share of them at each tick.
	sampleTicks = 4
	// An entity is described in full this often, since the ring forgets the last description.
	describeEvery   = 20 * time.Second
	describeSamples = int(describeEvery / movement.Step / sampleTicks)

	// A block ends at whichever of these it reaches first.
	blockBytes  = 64 << 10
	blockLength = 10 * time.Second
	// A clock that is set back by more than this starts the reel afresh.
	maxSetBack = time.Second
)

// A Recorder writes one zone's [Reel]. Only the zone's goroutine may use it, except for Close.
// While the zone has no player it writes nothing.
type Recorder struct {
	library *Library
	reel    *Reel
	clock   func() time.Time

	tracks  []*Track // by slot, or nil
	free    []int
	fresh   []*Track // those added since the last Flush
	players int
	ticks   int

	// now is the time of what is being recorded, and written that of the last record.
	now, written int64
	full         []block
	fullSize     int
	start        int64 // of the open block
	characters   []character
	w            writer
}

// NewRecorder returns the recorder of a zone that has just opened. It must end in Close.
func (l *Library) NewRecorder(zone, instance string, clock func() time.Time) *Recorder {
	return &Recorder{library: l, reel: &Reel{Zone: zone, Instance: instance}, clock: clock}
}

// Close leaves the reel in the library for as long as a clip can reach it. Any goroutine may call it.
func (r *Recorder) Close() {
	if r.reel.footage.Load() != nil {
		r.library.retire(r.reel)
	}
}

// Advance reads the clock at the start of a tick, and forgets what is too old.
func (r *Recorder) Advance() {
	if r.players > 0 || len(r.full) > 0 {
		r.readClock()
	}
}

func (r *Recorder) readClock() {
	now := r.clock().UnixMilli()
	if now < r.now-maxSetBack.Milliseconds() {
		r.now = now
		r.endBlock()
		r.forget(len(r.full))
		r.voidDescriptions()
	}
	r.now = max(r.now, now)
	if len(r.w.data) >= blockBytes || len(r.w.data) > 0 && r.now-r.start >= blockLength.Milliseconds() {
		r.endBlock()
	}
	for len(r.full) > 0 && (r.full[0].end < r.now-kept.Milliseconds() || r.fullSize > maxReel) {
		r.forget(1)
	}
}

// endBlock gives the block a copy of just its size. Readers may hold the buffer, so it is not used again.
func (r *Recorder) endBlock() {
	b := block{r.start, r.now, slices.Clone(r.w.data), slices.Clone(r.characters)}
	r.full, r.fullSize = append(r.full, b), r.fullSize+b.size()
	r.w, r.characters = writer{}, nil
}

func (r *Recorder) forget(blocks int) {
	for _, b := range r.full[:blocks] {
		r.fullSize -= b.size()
	}
	r.full = append([]block(nil), r.full[blocks:]...) // a shorter slice would keep them in memory
	r.publish()
}

func (r *Recorder) voidDescriptions() {
	for _, t := range r.tracks {
		if t != nil {
			t.described = false
		}
	}
}

// record begins a record at the present time.
func (r *Recorder) record(tag, slot int) *writer {
	if len(r.w.data) == 0 {
		r.start, r.written, r.w.texts = r.now, r.now, map[string]uint64{}
	}
	if r.written != r.now {
		r.w.head(tagTime, int(r.now-r.written))
		r.written = r.now
	}
	r.w.head(tag, slot)
	return &r.w
}

// Add starts to record an entity on t, which must not move in memory. Only a track with
// isPlayer set keeps the zone from counting as empty.
func (r *Recorder) Add(t *Track, source Source, isPlayer bool) {
	*t = Track{recorder: r, source: source, slot: len(r.tracks), isPlayer: isPlayer}
	if last := len(r.free) - 1; last >= 0 {
		t.slot, r.free = r.free[last], r.free[:last]
		r.tracks[t.slot] = t
	} else {
		r.tracks = append(r.tracks, t)
	}
	if isPlayer {
		if r.players++; r.players == 1 {
			r.readClock()
		}
	}
	if r.players > 0 {
		r.fresh = append(r.fresh, t)
	}
}

// Remove records the last of t's entity.
func (r *Recorder) Remove(t *Track) {
	if r.players > 0 && t.described {
		t.sample(false)
		r.record(tagRemove, t.slot)
	}
	r.tracks[t.slot], r.free, t.recorder = nil, append(r.free, t.slot), nil
	if !t.isPlayer {
		return
	}
	if r.players--; r.players == 0 {
		r.record(tagPause, 0)
		r.endBlock()
		r.voidDescriptions()
		r.fresh = nil
		r.publish()
	}
}

// Say records a chat line. Its time is left out.
func (r *Recorder) Say(line clip.Line) {
	if r.players == 0 {
		return
	}
	w := r.record(tagLine, 0)
	w.text(shorten(line.Channel, maxNameBytes))
	w.text(shorten(line.Speaker, maxTextBytes))
	w.text(shorten(line.Text, maxLineBytes))
	w.int(line.CharacterID)
	w.int(line.AccountID)
	w.int(line.ListenerID)
	speaker := character{id: line.CharacterID, name: line.Speaker, heard: true}
	if last := len(r.characters) - 1; line.ListenerID != 0 && (last < 0 || r.characters[last] != speaker) {
		r.characters = append(r.characters, speaker)
	}
}

// Sample ends a tick: it records what has changed of the entities whose turn it is, and flushes.
func (r *Recorder) Sample() {
	if r.players == 0 {
		return
	}
	r.ticks++
	for slot := r.ticks % sampleTicks; slot < len(r.tracks); slot += sampleTicks {
		if t := r.tracks[slot]; t != nil {
			t.sample((r.ticks/sampleTicks+slot/sampleTicks)%describeSamples == 0)
		}
	}
	r.Flush()
}

// Flush lets other goroutines see all that has been recorded.
func (r *Recorder) Flush() {
	if r.players == 0 {
		return
	}
	for _, t := range r.fresh {
		if t.recorder != nil {
			t.sample(false)
		}
	}
	clear(r.fresh)
	r.fresh = r.fresh[:0]
	r.publish()
}

func (r *Recorder) publish() {
	open := block{r.start, r.now, r.w.data, r.characters}
	if r.reel.footage.Swap(&footage{r.full, open}) == nil {
		r.library.add(r.reel)
	}
}
