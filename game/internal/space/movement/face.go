package movement

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// A face is a triangle in metres, turned so that its normal does not point down.
type face struct {
	a, b, c    geom.Vec
	nx, ny, nz float64
	minY, maxY float64
	// A body dropped on the face stops with its feet at one height, and touches
	// the face at the other. See [capsule.findFloor].
	feet, touch float64
}

// load reports false for a triangle with no area.
func (f *face) load(t *level.Triangle) bool {
	// The units are whole numbers, so the cross product is exact.
	ux, uy, uz := int64(t.B[0]-t.A[0]), int64(t.B[1]-t.A[1]), int64(t.B[2]-t.A[2])
	vx, vy, vz := int64(t.C[0]-t.A[0]), int64(t.C[1]-t.A[1]), int64(t.C[2]-t.A[2])
	nx, ny, nz := float64(uy*vz-uz*vy), float64(uz*vx-ux*vz), float64(ux*vy-uy*vx)
	length := math.Sqrt(dot(nx, ny, nz, nx, ny, nz))
	if length == 0 {
		return false
	}
	b, c := &t.B, &t.C
	if ny < 0 {
		b, c, length = c, b, -length
	}
	f.a, f.b, f.c = t.A.Vec(), b.Vec(), c.Vec()
	scale := 1 / length
	f.nx, f.ny, f.nz = float64(nx*scale), float64(ny*scale), float64(nz*scale)
	f.minY, f.maxY = level.Metres(min(t.A[1], t.B[1], t.C[1])), level.Metres(max(t.A[1], t.B[1], t.C[1]))
	return true
}

func dot(ax, ay, az, bx, by, bz float64) float64 {
	return float64(ax*bx) + float64(ay*by) + float64(az*bz)
}

func clampUnit(t float64) float64 {
	if t < 0 {
		return 0
	} else if t > 1 {
		return 1
	}
	return t
}

// sweep brings a sphere to f along the upright line at X and
// Z: from above if side is 1, and from below if it is -1. It returns the heights of
// the sphere's centre and of the point that it touches. If it misses, both are
// infinitely far on the other side.
func (f *face) sweep(x, z, side, radius float64) (centre, touch float64) {
	// This is where the sphere would touch f's plane. If that is outside f, the
	// sphere stops on one of the edges that it is outside of.
	offset := float64(side * radius)
	px, pz := x-float64(offset*f.nx), z-float64(offset*f.nz)
	upright := f.ny == 0
	ab, bc, ca := upright || outside(&f.a, &f.b, px, pz), upright || outside(&f.b, &f.c, px, pz), upright || outside(&f.c, &f.a, px, pz)
	if !ab && !bc && !ca {
		touch = f.a.Y - (float64(f.nx*(px-f.a.X))+float64(f.nz*(pz-f.a.Z)))/f.ny
		return touch + float64(offset*f.ny), touch
	}
	centre = math.Inf(-int(side))
	touch = centre
	if ab {
		centre, touch = sweepEdge(&f.a, &f.b, x, z, side, radius, centre, touch)
	}
	if bc {
		centre, touch = sweepEdge(&f.b, &f.c, x, z, side, radius, centre, touch)
	}
	if ca {
		centre, touch = sweepEdge(&f.c, &f.a, x, z, side, radius, centre, touch)
	}
	return centre, touch
}

// outside reports whether a point, seen from above, is beyond the edge from a to b.
func outside(a, b *geom.Vec, x, z float64) bool {
	return (b.Z-a.Z)*(x-a.X) < (b.X-a.X)*(z-a.Z)
}

// sweepEdge is [face.sweep] for one edge. It returns the centre and the touch that
// it is given, unless the sphere meets this edge sooner.
func sweepEdge(a, b *geom.Vec, x, z, side, radius, centre, touch float64) (float64, float64) {
	ex, ey, ez := b.X-a.X, b.Y-a.Y, b.Z-a.Z
	wx, wz := x-a.X, z-a.Z
	run := float64(ex*ex) + float64(ez*ez)
	cross := float64(ex*wz) - float64(ez*wx)
	// The edge's upright plane cuts the sphere in a circle, of this squared radius.
	circle := float64(radius*radius*run) - float64(cross*cross)
	if circle <= 0 {
		return centre, touch
	}
	circle /= run
	nearest := (float64(wx*ex) + float64(wz*ez)) / run
	t := nearest
	if ey != 0 {
		t += float64(side * ey * math.Sqrt(circle/(run*(run+float64(ey*ey)))))
	}
	t = clampUnit(t)
	rise := circle - float64((t-nearest)*(t-nearest)*run)
	if rise <= 0 {
		return centre, touch
	}
	y := a.Y + float64(t*ey)
	if stop := y + float64(side*math.Sqrt(rise)); side*stop > side*centre {
		return stop, y
	}
	return centre, touch
}

// An overlap is the shortest line from a face to the capsule's axis.
type overlap struct {
	// x and z are the line's run, and squared is the square of its whole length.
	x, z, squared float64
	// along is the square of the part of that run that lies along the face, or the
	// edge, and so takes the body no further from it.
	along float64
}

// push returns the level direction and the distance that end the overlap. The
// distance is infinite if no such move would.
func (o *overlap) push(radius float64) (x, z, distance float64) {
	free := float64((radius + skin) * (radius + skin))
	flat := float64(o.x*o.x) + float64(o.z*o.z)
	if flat < 1.0/(1<<40) {
		return 0, 0, math.Inf(1)
	}
	run, missing := math.Sqrt(flat), free-o.squared
	return o.x / run, o.z / run, missing / (run + math.Sqrt(flat+float64((1-o.along/flat)*missing)))
}

// approach replaces o, and reports true, if f is nearer than that to the axis that
// rises by axisLength from (x, y, z).
func (f *face) approach(x, y, z, axisLength float64, o *overlap) bool {
	// Find the point of the axis that is nearest to f's plane.
	wx, wy, wz := x-f.a.X, y-f.a.Y, z-f.a.Z
	distance := dot(wx, wy, wz, f.nx, f.ny, f.nz)
	if distance < 0 && f.ny > 0 {
		rise := min(-distance/f.ny, axisLength)
		wy, distance = wy+rise, distance+float64(rise*f.ny)
	}
	squared := float64(distance * distance)
	if squared >= o.squared {
		return false
	}

	ux, uy, uz := f.b.X-f.a.X, f.b.Y-f.a.Y, f.b.Z-f.a.Z
	vx, vy, vz := f.c.X-f.a.X, f.c.Y-f.a.Y, f.c.Z-f.a.Z
	uu, uv, vv := dot(ux, uy, uz, ux, uy, uz), dot(ux, uy, uz, vx, vy, vz), dot(vx, vy, vz, vx, vy, vz)
	wu, wv := dot(wx, wy, wz, ux, uy, uz), dot(wx, wy, wz, vx, vy, vz)
	s, t := float64(vv*wu)-float64(uv*wv), float64(uu*wv)-float64(uv*wu)
	if s > 0 && t > 0 && s+t < float64(uu*vv)-float64(uv*uv) {
		runX, runZ := float64(distance*f.nx), float64(distance*f.nz)
		*o = overlap{runX, runZ, squared, float64((float64(runX*runX) + float64(runZ*runZ)) * f.ny * f.ny)}
		return true
	}
	before := o.squared
	approachEdge(&f.a, &f.b, x, y, z, axisLength, o)
	approachEdge(&f.b, &f.c, x, y, z, axisLength, o)
	approachEdge(&f.c, &f.a, x, y, z, axisLength, o)
	return o.squared < before
}

// approachEdge is [face.approach] for one edge.
func approachEdge(a, b *geom.Vec, x, y, z, axisLength float64, o *overlap) {
	ex, ey, ez := b.X-a.X, b.Y-a.Y, b.Z-a.Z
	wx, wy, wz := x-a.X, y-a.Y, z-a.Z
	run := float64(ex*ex) + float64(ez*ez)
	length := run + float64(ey*ey)
	t := 0.0
	if run > 0 {
		t = clampUnit((float64(wx*ex) + float64(wz*ez)) / run)
	}
	// If the point that is nearest from above is not level with the axis, an end
	// of the axis is nearest.
	if over := float64(t*ey) - wy; over < 0 || over > axisLength {
		end := wy
		if over > 0 {
			end += axisLength
		}
		t = clampUnit(dot(wx, end, wz, ex, ey, ez) / length)
	}
	over := float64(t*ey) - wy
	dx, dy, dz := wx-float64(t*ex), over-min(max(over, 0), axisLength), wz-float64(t*ez)
	if squared := dot(dx, dy, dz, dx, dy, dz); squared < o.squared {
		*o = overlap{dx, dz, squared, 0}
		if t > 0 && t < 1 {
			along := float64(dx*ex) + float64(dz*ez)
			o.along = along * along / length
		}
	}
}
