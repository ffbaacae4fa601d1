package leveltool

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Check writes what the level has and what is wrong with it. Its error counts the
// mistakes. A warning is for what may be meant, and is no error.
func (l *Level) Check(w io.Writer) error {
	var r report
	l.describe(&r)
	l.checkGeometry(&r)
	l.checkDetail(&r)
	l.checkMarkers(&r)
	if r.mistakes == 0 && r.warnings == 0 {
		r.line("No mistakes.")
	} else if r.mistakes == 0 {
		r.line("The level loads, but read the warnings.")
	}
	if _, err := io.WriteString(w, r.text.String()); err != nil {
		return err
	}
	if r.mistakes > 0 {
		return fmt.Errorf("mistakes in the level: %d", r.mistakes)
	}
	return nil
}

type report struct {
	text     strings.Builder
	mistakes int
	warnings int
}

func (r *report) line(format string, args ...any) { fmt.Fprintf(&r.text, format+"\n", args...) }

func (r *report) warning(format string, args ...any) {
	r.warnings++
	r.line("Warning: "+format, args...)
}

func (r *report) mistake(format string, args ...any) {
	r.mistakes++
	r.line("Mistake: "+format, args...)
}

func (l *Level) describe(r *report) {
	f := l.file
	if f.Is2D() {
		r.line("A 2D level with %d pixels to the metre, from %v to %v.", f.PixelsPerMetre, l.toScene(f.Bounds.Min), l.toScene(f.Bounds.Max))
	} else {
		r.line("A 3D level, from %v to %v.", l.toScene(f.Bounds.Min), l.toScene(f.Bounds.Max))
		r.line("Heights of storeys: %v", l.space.Storeys())
	}
	r.line("Checksum: %s", f.Hash)
	r.line("Triangles: %d solid, %d in the navigation mesh", len(f.Triangles), len(f.NavTriangles))
	r.line("Water volumes: %d", len(f.Water))
	r.line("Markers: %d", len(f.Markers))
	for _, m := range f.Markers {
		r.line("  %s %q at %v", m.Kind, m.Name, l.toScene(m.Position))
	}
	r.line("Areas: %d", len(f.Areas))
	for _, a := range f.Areas {
		r.line("  %q", a.Name)
	}
	r.line("Doors: %d", len(f.Doors))
	for _, d := range f.Doors {
		state := "closed"
		if d.Open {
			state = "open"
		}
		r.line("  %q, %s at the start", d.Name, state)
	}
}

func (l *Level) checkGeometry(r *report) {
	for _, s := range l.file.Skipped {
		r.warning("the node %q was not baked: %s", s.Node, s.Reason)
	}
	if len(l.file.Triangles) == 0 {
		r.mistake("nothing is solid, so there is nowhere to stand. Give the scene a static body with a collision shape.")
	} else if len(l.file.NavTriangles) == 0 {
		r.warning("there is no navigation mesh, so monsters find no paths.")
	}
	for _, d := range l.file.Doors {
		if d.Box == (geom.Box{}) {
			r.mistake("the door %q has no collision shape.", d.Name)
		}
	}
}

// checkDetail looks where the mesh's corners are, since those are beside things.
func (l *Level) checkDetail(r *report) {
	most, where := 500, geom.Vec{} // triangles within a body's reach
	var near []int32
	found := false
	for _, p := range l.file.NavVertices {
		box := geom.BoxOf(p, p.Up(movement.Default.Height)).Grow(2 * movement.Default.Radius)
		if near = l.file.Overlapping(near[:0], box, nil); len(near) > most {
			most, where, found = len(near), p, true
		}
	}
	if found {
		r.warning("a body near %v has %d triangles round it, which makes its steps slow. Use simpler collision shapes there.", l.toScene(where), most)
	}
}

func (l *Level) checkMarkers(r *report) {
	const near = 1.0 // metres
	open := l.space.WithDoors(l.file.AllDoors())
	first := slices.IndexFunc(l.file.Markers, func(m level.Marker) bool { return m.Kind == level.Spawn })
	if first < 0 {
		r.warning("no marker has the Kind spawn, so a zone with this level must give its own spawn.")
	}
	for _, m := range l.file.Markers {
		b, ok := l.space.Place(m.Position)
		switch {
		case !ok:
			r.mistake("there is nowhere to stand near the marker %q.", m.Name)
		case b.Position().Sub(m.Position).Flat().Length() > space.MaxPlaceShift || b.Y > m.Position.Y+near && l.space.Dry(b):
			r.warning("the marker %q is in a solid or over nothing. The nearest free place is %v.", m.Name, l.toScene(b.Position()))
		case first >= 0 && len(l.file.NavTriangles) > 0:
			spawn := l.file.Markers[first]
			if _, err := open.Path(spawn.Position, b.Position(), math.MaxInt); err != nil && m != spawn {
				r.warning("no path leads from %q to %q without a jump or a fall, even with every door open.", spawn.Name, m.Name)
			}
		}
	}
}
