package leveltest

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// The body that a mesh is made for, and the grid that it is made on, in metres.
const (
	clearance, bodyHeight, stepHeight, wadeDepth = 0.45, 1.8, 0.5, 1.0
	gridSpacing                                  = 0.25
)

// longest is the most squares of the grid that are joined in a line.
const longest = 16

// Navigable gives the level a navigation mesh, so call it last. It samples the
// floors on a grid of 25 cm, which suits levels of up to about 100 m a side, with
// doorways at least 1.5 m wide.
func (b *Builder) Navigable() *Builder { return b.navigable(1) }

// NavigableInSquares is Navigable for a larger level. It covers open ground with squares
// of 4 m, which is nearer to what Godot bakes than strips are.
func (b *Builder) NavigableInSquares() *Builder { return b.navigable(longest) }

// navigable joins the flat strips of up to this many rows.
func (b *Builder) navigable(rows int) *Builder {
	l, err := level.Parse(b.Bytes())
	if err != nil {
		panic(err)
	}
	s := sampler{l, l.AllDoors()}
	var previous [][]geom.Vec
	var quads []quad
	ends := map[[2]geom.Vec]int{} // the flat quads that may grow, by their south edge
	for n, z := 0, l.Bounds.Min.Z; z <= l.Bounds.Max.Z; n, z = n+1, z+gridSpacing {
		var row [][]geom.Vec
		for x := l.Bounds.Min.X; x <= l.Bounds.Max.X; x += gridSpacing {
			row = append(row, s.floors(x, z))
		}
		for _, q := range navStrip(previous, row) {
			i, joins := ends[[2]geom.Vec{q[0], q[3]}]
			if joins && q.flat() {
				quads[i][1], quads[i][2] = q[1], q[2]
			} else {
				i, quads = len(quads), append(quads, q)
			}
			if q.flat() {
				ends[[2]geom.Vec{q[1], q[2]}] = i
			}
		}
		if previous = row; n%rows == 0 {
			clear(ends)
		}
	}
	for _, q := range quads {
		b.Nav(Quad(q[0], q[1], q[2], q[3])...)
	}
	return b
}

// A quad has its corners from the north-west, by the south.
type quad [4]geom.Vec

func (q quad) flat() bool { return geom.BoxOf(q[0], q[1:]...).Size().Y == 0 }

// navStrip returns the squares between two rows of samples. Flat ones are joined.
func navStrip(north, south [][]geom.Vec) (quads []quad) {
	ends := map[geom.Vec]int{} // the flat quads, by their north-east corner
	for column := range len(north) - 1 {
		for _, first := range north[column] {
			q, found := quad{first}, 1
			for i, floors := range [][]geom.Vec{south[column], south[column+1], north[column+1]} {
				for _, p := range floors {
					if math.Abs(p.Y-first.Y) <= stepHeight {
						q[i+1], found = p, found+1
					}
				}
			}
			if found != 4 {
				continue
			}
			i, joins := ends[first]
			if joins && q.flat() && column%longest != 0 {
				quads[i][2], quads[i][3] = q[2], q[3]
			} else {
				i, quads = len(quads), append(quads, q)
			}
			if q.flat() {
				ends[q[3]] = i
			}
		}
	}
	return quads
}

type sampler struct {
	level *level.Level
	open  level.DoorSet
}

// floors returns the points at X and Z where a body can stand.
func (s *sampler) floors(x, z float64) (floors []geom.Vec) {
	bottom := V(x, s.level.Bounds.Min.Y-1, z)
	for from := V(x, s.level.Bounds.Max.Y+1, z); ; {
		hit, ok := s.level.Ray(from, bottom, &s.open)
		if !ok {
			return floors
		}
		p := new(point(hit.Point)).Vec()
		from = p.Up(-0.01)
		for _, water := range s.level.Water {
			if water.Contains(p) {
				p.Y = max(p.Y, water.Box.Max.Y-wadeDepth)
			}
		}
		if hit.Normal.Y > 0.7 && s.roomy(p) {
			floors = append(floors, p)
		}
	}
}

func (s *sampler) roomy(p geom.Vec) bool {
	const directions, low = 16, stepHeight + 0.05
	box := geom.Box{Min: p.Add(V(-clearance, low, -clearance)), Max: p.Add(V(clearance, bodyHeight, clearance))}
	if len(s.level.Overlapping(nil, box, &s.open)) > 0 {
		for i := range directions {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / directions)
			rim := p.Add(V(clearance*cos, 0, clearance*sin))
			if !s.level.Visible(p.Up(low), rim.Up(low), &s.open) || !s.level.Visible(p.Up(1), rim.Up(1), &s.open) ||
				!s.level.Visible(rim.Up(low), rim.Up(bodyHeight), &s.open) {
				return false
			}
		}
	}
	// Only a point under something can be inside it.
	above := p.Up(0.01)
	return s.level.Visible(above, V(p.X, s.level.Bounds.Max.Y+1, p.Z), &s.open) ||
		s.level.Visible(above, p.Up(bodyHeight), &s.open) && !s.level.Inside(above, &s.open)
}
