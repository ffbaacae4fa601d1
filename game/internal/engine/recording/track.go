package recording

import (
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

// These are stated in docs/limits.md.
const (
	maxValues = 8
	// maxEvents is how many events plugins may record of one entity in a second.
	maxEvents = 40

	maxNameBytes, maxTextBytes, maxLineBytes = 40, 120, 2000
)

// A Source is an entity, as a recorder sees it.
type Source interface {
	Identity() Identity
	Pose() Pose
}

// An Identity says which entity a [Track] is of.
type Identity struct {
	ID                     uint32
	Kind                   clip.Kind
	Name                   string
	CharacterID, AccountID int64
}

// A Track is what a [Recorder] knows of one entity. After its removal it ignores calls.
type Track struct {
	recorder *Recorder
	source   Source
	slot     int
	// pose is the last that was recorded, if described.
	pose                               packedPose
	described, valuesChanged, isPlayer bool

	values []value
	// events counts those of one second.
	events, second int64
}

type value struct {
	name         string
	value, limit int64
	changed      bool
}

// SetValue notes a number that the entity has from now on. It is recorded with the next pose.
func (t *Track) SetValue(name string, number, limit float64) {
	if t.recorder == nil || math.IsNaN(number) || math.IsNaN(limit) {
		return
	}
	scale := func(x float64) int64 { return int64(min(max(math.Round(x*valueScale), -maxValue), maxValue)) }
	now := value{shorten(name, maxNameBytes), scale(number), max(scale(limit), 0), true}
	switch at := slices.IndexFunc(t.values, func(v value) bool { return v.name == now.name }); {
	case at < 0 && len(t.values) < maxValues:
		t.values, t.valuesChanged = append(t.values, now), true
	case at >= 0 && (t.values[at].value != now.value || t.values[at].limit != now.limit):
		t.values[at], t.valuesChanged = now, true
	}
}

// Spend reports whether the entity has not yet had its share of plugins' events, and counts one.
func (t *Track) Spend() bool {
	if t.recorder == nil {
		return false
	}
	if second := t.recorder.now / time.Second.Milliseconds(); second != t.second {
		t.second, t.events = second, 0
	}
	t.events++
	return t.events <= maxEvents
}

// Event records that the entity did something. target may be nil.
func (t *Track) Event(kind string, target *Track, text string) {
	r := t.recorder
	if r == nil || r.players == 0 {
		return
	}
	t.introduce()
	other := 0
	if target != nil && target.recorder == r {
		target.introduce()
		other = target.slot + 1
	}
	w := r.record(tagEvent, t.slot)
	w.text(shorten(kind, maxNameBytes))
	w.uint(uint64(other))
	w.text(shorten(text, maxTextBytes))
}

func (t *Track) introduce() {
	if !t.described {
		t.sample(true)
	}
}

// sample records what has changed, or with inFull all that there is to know.
func (t *Track) sample(inFull bool) {
	pose := t.source.Pose().pack()
	if inFull = inFull || !t.described; inFull {
		t.describe(pose)
	} else if pose != t.pose {
		t.recorder.record(tagMove, t.slot).pose(t.pose, pose)
	}
	if t.pose = pose; !inFull && !t.valuesChanged {
		return
	}
	for i := range t.values {
		if v := &t.values[i]; inFull || v.changed {
			w := t.recorder.record(tagValue, t.slot)
			w.text(v.name)
			w.int(v.value)
			w.int(v.limit)
			v.changed = false
		}
	}
	t.valuesChanged = false
}

func (t *Track) describe(pose packedPose) {
	r, who := t.recorder, t.source.Identity()
	w := r.record(tagDescribe, t.slot)
	w.uint(uint64(who.ID))
	w.text(string(who.Kind))
	w.text(who.Name)
	w.int(who.CharacterID)
	w.int(who.AccountID)
	w.pose(packedPose{}, pose)
	if t.described = true; t.isPlayer {
		r.characters = append(r.characters, character{id: who.CharacterID, name: who.Name})
	}
}

// shorten may cut a letter in two, which the reader's cleaning makes good.
func shorten(s string, bytes int) string { return s[:min(len(s), bytes)] }
