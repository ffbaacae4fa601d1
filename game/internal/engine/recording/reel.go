package recording

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// These are stated in docs/limits.md.
const (
	// Span is how far back a clip reaches.
	Span = 5 * time.Minute
	// Growth is for how long a clip can be cut again from the same start, for another report.
	Growth = time.Minute
	// kept leaves time for every entity to have been described before a clip begins.
	kept = Span + Growth + describeEvery
	// maxReel is how many bytes one zone keeps. Beyond it the oldest go early.
	maxReel = 256 << 20
)

// A block is a run of records that needs no other block's strings or times.
type block struct {
	// start and end are in Unix milliseconds.
	start, end int64
	data       []byte
	// characters has the players whom it describes, and those who were heard in private.
	characters []character
}

type character struct {
	id   int64
	name string
	// heard is set for one who may have been in another zone.
	heard bool
}

// footage is the blocks of a reel at one moment. Nothing that it refers to changes.
type footage struct {
	full []block
	open block
}

func (f *footage) blocks() []block { return append(slices.Clip(f.full), f.open) }

// A Reel is the recording of one copy of a zone. Any goroutine may use it.
type Reel struct {
	Zone, Instance string
	footage        atomic.Pointer[footage]
}

// Has reports whether any of the characters has been in the zone for as long as the reel remembers.
func (r *Reel) Has(characterIDs ...int64) bool {
	return slices.ContainsFunc(r.footage.Load().blocks(), func(b block) bool {
		return slices.ContainsFunc(b.characters, func(c character) bool { return !c.heard && slices.Contains(characterIDs, c.id) })
	})
}

// Named returns the character that last had a name in the zone, or when it was heard there.
func (r *Reel) Named(name string) (characterID int64, found bool) {
	for _, b := range slices.Backward(r.footage.Load().blocks()) {
		if at := slices.IndexFunc(b.characters, func(c character) bool { return strings.EqualFold(c.name, name) }); at >= 0 {
			return b.characters[at].id, true
		}
	}
	return 0, false
}

// Size returns how many bytes of memory the reel's blocks take.
func (r *Reel) Size() (bytes int) {
	for _, b := range r.footage.Load().blocks() {
		bytes += b.size()
	}
	return bytes
}

func (b *block) size() int { return cap(b.data) + int(unsafe.Sizeof(character{}))*cap(b.characters) }

// A Library has the reels of a process's zones, also for a while after those have closed.
// The zero value is ready, and any goroutine may use it.
type Library struct {
	mu    sync.Mutex
	reels []*Reel
}

// Reels returns the reel of each zone that has had a player.
func (l *Library) Reels() []*Reel {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.reels)
}

func (l *Library) add(reel *Reel) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reels = append(l.reels, reel)
}

// retire forgets a closed zone's reel once no clip can reach back to it.
func (l *Library) retire(reel *Reel) {
	time.AfterFunc(Span, func() {
		reel.footage.Store(new(footage)) // whoever still has the reel must not keep its memory
		l.mu.Lock()
		defer l.mu.Unlock()
		l.reels = slices.DeleteFunc(l.reels, func(other *Reel) bool { return other == reel })
	})
}
