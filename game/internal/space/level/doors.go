package level

import (
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// A Door is geometry that the server opens and closes.
type Door struct {
	Name string
	// Open is how the door starts.
	Open bool
	// Box holds the door's triangles.
	Box geom.Box
}

// Door returns the index in [Level.Doors] of the door that has a name.
func (l *Level) Door(name string) (int, bool) {
	i := slices.IndexFunc(l.Doors, func(d Door) bool { return d.Name == name })
	return i, i >= 0
}

// OpenAtStart returns the doors that are open in a new copy of the zone.
func (l *Level) OpenAtStart() DoorSet {
	var open DoorSet
	for i, door := range l.Doors {
		open.Set(i, door.Open)
	}
	return open
}

// AllDoors returns the set of every door.
func (l *Level) AllDoors() DoorSet {
	var all DoorSet
	for i := range l.Doors {
		all.Set(i, true)
	}
	return all
}

// A DoorSet holds doors by index: door n is bit n%8 of byte n/8. Where a function
// takes the set of open doors, nil means that all are closed.
type DoorSet [MaxDoors / 8]byte

// Has reports whether a door is in the set. Any shape's number may be asked.
func (s *DoorSet) Has(door int) bool {
	return uint(door) < MaxDoors && s != nil && s[door>>3]&(1<<(door&7)) != 0
}

// Set puts a door in the set, or takes it out.
func (s *DoorSet) Set(door int, in bool) {
	s[door>>3] &^= 1 << (door & 7)
	if in {
		s[door>>3] |= 1 << (door & 7)
	}
}
