package leveltest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// Bytes returns the level file.
func (b *Builder) Bytes() []byte { return Seal(b.Sections()) }

// Sections returns the six sections of the file, for a test to damage.
func (b *Builder) Sections() [6][]byte {
	keys := sortKeys(b.triangles)
	sorted := make([]level.Triangle, len(keys))
	var vertices, navVertices vertexTable
	var triangles, nav []int32
	for i, key := range keys {
		t := b.triangles[key&(1<<numberBits-1)]
		sorted[i] = t
		shape := t.Shape + int32(len(b.doors))
		if t.Shape < 0 {
			shape = -1 - t.Shape
		}
		triangles = append(triangles, vertices.number(t.A), vertices.number(t.B), vertices.number(t.C), shape)
	}
	for _, t := range b.nav {
		nav = append(nav, navVertices.number(t[0]), navVertices.number(t[1]), navVertices.number(t[2]))
	}

	index := indexBuilder{keys: keys, triangles: sorted}
	var all box
	if len(keys) > 0 {
		all = index.add(0, len(keys))
	}
	description, err := json.Marshal(object{
		"bounds": object{"min": all.min, "max": all.max}, "pixels_per_metre": b.PixelsPerMetre,
		"markers": orEmpty(b.markers), "areas": orEmpty(b.areas), "water": orEmpty(b.water), "doors": orEmpty(b.doors),
	})
	if err != nil {
		panic(err)
	}
	return [6][]byte{description, pack(vertices.flat), pack(triangles), pack(index.nodes), pack(navVertices.flat), pack(nav)}
}

// Seal returns the file that has these sections, under a correct header.
func Seal(sections [6][]byte) []byte {
	var rest []byte
	for _, section := range sections {
		rest = binary.LittleEndian.AppendUint32(rest, uint32(len(section)))
	}
	rest = append(rest, slices.Concat(sections[:]...)...)
	sum := sha256.Sum256(rest)
	return slices.Concat([]byte(level.Magic), pack([]int32{level.Version}), sum[:], rest)
}

func orEmpty(list []object) []object { return append([]object{}, list...) }

func pack(numbers []int32) []byte {
	data := make([]byte, 0, 4*len(numbers))
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint32(data, uint32(n))
	}
	return data
}

type vertexTable struct {
	numbers map[level.Point]int32
	flat    []int32
}

func (v *vertexTable) number(p level.Point) int32 {
	n, seen := v.numbers[p]
	if !seen {
		if v.numbers == nil {
			v.numbers = map[level.Point]int32{}
		}
		n = int32(len(v.numbers))
		v.numbers[p] = n
		v.flat = append(v.flat, p[:]...)
	}
	return n
}

type box struct{ min, max level.Point }

func boxOf(t level.Triangle) box { return box{t.A, t.A}.join(box{t.B, t.B}).join(box{t.C, t.C}) }

func (b box) join(c box) box {
	for axis := range 3 {
		b.min[axis], b.max[axis] = min(b.min[axis], c.min[axis]), max(b.max[axis], c.max[axis])
	}
	return b
}

func (b box) longestSide() int32 {
	return max(b.max[0]-b.min[0], b.max[1]-b.min[1], b.max[2]-b.min[2])
}

func (b box) centre() box {
	c := level.Point{(b.min[0] + b.max[0]) / 2, (b.min[1] + b.max[1]) / 2, (b.min[2] + b.max[2]) / 2}
	return box{c, c}
}

const (
	numberBits = 22
	mortonBits = 13
	leafSize   = 4
)

// sortKeys returns the keys that docs/level-format.md describes, in order.
func sortKeys(triangles []level.Triangle) []uint64 {
	if len(triangles) == 0 {
		return nil
	}
	centres := boxOf(triangles[0]).centre()
	for _, t := range triangles {
		centres = centres.join(boxOf(t).centre())
	}
	shift := max(bits.Len32(uint32(centres.longestSide()))-mortonBits, 0)

	keys := make([]uint64, len(triangles))
	for i, t := range triangles {
		b := boxOf(t)
		var key uint64
		for size := int32(4 * level.UnitsPerMetre); key < 3 && b.longestSide() >= size; size *= 4 {
			key++
		}
		centre := b.centre().min
		for bit := mortonBits - 1; bit >= 0; bit-- {
			for _, axis := range [3]int{0, 2, 1} {
				key = key<<1 | uint64((centre[axis]-centres.min[axis])>>(shift+bit)&1)
			}
		}
		keys[i] = key<<numberBits | uint64(i)
	}
	slices.Sort(keys)
	return keys
}

type indexBuilder struct {
	keys      []uint64
	triangles []level.Triangle
	nodes     []int32
}

// add appends the nodes over a run of triangles, and returns their box.
func (x *indexBuilder) add(first, end int) box {
	at := len(x.nodes)
	x.nodes = append(x.nodes, make([]int32, 8)...)
	b, count, link := boxOf(x.triangles[first]), end-first, first
	if count <= leafSize {
		for _, t := range x.triangles[first:end] {
			b = b.join(boxOf(t))
		}
	} else {
		bit := bits.Len64(x.keys[first]^x.keys[end-1]) - 1
		middle, _ := slices.BinarySearch(x.keys, x.keys[end-1]>>bit<<bit)
		b = x.add(first, middle).join(x.add(middle, end))
		count, link = 0, len(x.nodes)/8
	}
	copy(x.nodes[at:], []int32{b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2], int32(count), int32(link)})
	return b
}
