package snapshot

import (
	"iter"
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Seen is an entity in a [View].
type Seen struct {
	ID uint32
	// Tick is that of the snapshot that last gave its position.
	Tick uint32
	// X, Y and Z are whole 64ths of a metre, which a float32 holds exactly.
	X, Y, Z  float32
	Airborne bool

	yaw, pitch uint16
	*traits
}

// A place is the part of a [Seen] that changes in most ticks.
type place struct {
	pose
	id, tick uint32
	present  bool
}

func (p *place) seen(t *traits) Seen {
	metres := func(units int32) float32 { return float32(units) / unitsPerMetre }
	return Seen{p.id, p.tick, metres(p.x), metres(p.y), metres(p.z), p.airborne, p.yaw, p.pitch, t}
}

// traits are an entity's components. They stay as they are on the wire, because
// thousands of bots each hold hundreds of entities and read few of them.
type traits struct {
	components []byte
	kinds      uint32 // a bit for each of the first 32 that it has
}

// Yaw returns the way the entity faces, in radians.
func (s *Seen) Yaw() float64 { return movement.UnpackYaw(s.yaw << (16 - angleBits)) }

// Pitch returns how far the entity is tilted up, from -π to π.
func (s *Seen) Pitch() float64 { return float64(int16(s.pitch<<(16-angleBits))) * math.Pi / (1 << 15) }

// Has reports whether the entity has a component of this kind.
func (t *traits) Has(kind uint8) bool {
	return t.kinds>>kind&1 != 0 || kind >= 32 && t.Component(kind) != nil
}

// Component returns the entity's component of this kind, or nil.
func (t *traits) Component(kind uint8) []byte {
	for k, data := range t.Components() {
		if k == kind {
			return data
		}
	}
	return nil
}

// Components yields each kind with its bytes, which never change afterwards.
func (t *traits) Components() iter.Seq2[uint8, []byte] {
	return func(yield func(uint8, []byte) bool) {
		for rest := t.components; len(rest) > 0; {
			n := componentLength(rest)
			if !yield(rest[0], rest[2:n:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// componentLength returns the length of the component that data begins with, its
// kind and length included.
func componentLength(data []byte) int {
	if len(data) < 2 || data[1] == removedLength {
		return 2
	}
	return 2 + int(data[1])
}

// update merges in the components of a notice, unless they are malformed.
func (t *traits) update(data []byte) bool {
	var replaced [256]bool
	merged := make([]byte, 0, len(data)+len(t.components))
	for len(data) > 0 {
		n := componentLength(data)
		if n > len(data) || replaced[data[0]] {
			return false
		}
		if replaced[data[0]] = true; data[1] != removedLength {
			merged = append(merged, data[:n]...)
		}
		data = data[n:]
	}
	for kind, old := range t.Components() {
		if !replaced[kind] {
			merged = append(append(merged, kind, byte(len(old))), old...)
		}
	}
	t.components, t.kinds = merged, 0
	for kind := range t.Components() {
		t.kinds |= 1 << kind
	}
	return true
}
