package recording

import (
	"math"
	"slices"
)

// These are stated in docs/limits.md.
const (
	maxValues    = 8
	maxNameBytes = 40
)

// A Track is what is being recorded of one entity.
type Track struct {
	values []value
	last   event
}

type value struct {
	name         string
	value, limit float64
}

type event struct {
	kind, text string
	target     *Track
}

// SetValue notes a number that the entity has from now on.
func (t *Track) SetValue(name string, number, limit float64) {
	if len(name) > maxNameBytes || math.IsNaN(number-number+limit-limit) {
		return
	}
	if at := slices.IndexFunc(t.values, func(v value) bool { return v.name == name }); at >= 0 {
		t.values[at] = value{name, number, limit}
	} else if len(t.values) < maxValues {
		t.values = append(t.values, value{name, number, limit})
	}
}

// Event notes that the entity did something. target may be nil.
func (t *Track) Event(kind string, target *Track, text string) { t.last = event{kind, text, target} }
