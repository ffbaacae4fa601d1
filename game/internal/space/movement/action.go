package movement

import (
	"bytes"
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// Bounds on actions, which together keep a payload within one datagram.
const (
	// MaxPendingActions is the most that a client has sent and not seen applied.
	MaxPendingActions = 4
	// MaxActionName is in bytes.
	MaxActionName = 32
	// MaxActionData is in bytes.
	MaxActionData = 32
	// MaxDrawn is the most entities of which a [View] says how they were drawn.
	MaxDrawn = 12
)

// An Action is something that a player does between two steps, such as a swing.
type Action struct {
	// ID is the number of the input that it comes just before.
	ID     uint32
	Name   string
	Aim    geom.Vec
	Target uint32
	Data   []byte
	View   View
}

// A View says what a client had on its screen. Its ticks are those of snapshots.
type View struct {
	Epoch uint8
	// Tick is the newest that the client had. No other here is later.
	Tick uint32
	// Near and Far are how many ticks before that it drew near and distant entities.
	Near, Far float64
	// Drawn is exact, for the entities that the action is likeliest to touch.
	Drawn []Drawn
}

// Drawn says that an entity was drawn between its poses of two snapshots.
type Drawn struct {
	Entity uint32
	// From and To are ticks before [View.Tick].
	From, To uint8
	// Weight is 0 at From, and 1 at To.
	Weight float64
}

// partsOfTick is the unit of [View.Near] and [View.Far] on the wire.
const partsOfTick = 256

func (a *Action) append(dst []byte) []byte {
	dst = le.AppendUint32(dst, a.ID)
	dst = append(append(dst, byte(len(a.Name))), a.Name...)
	for _, axis := range [...]float64{a.Aim.X, a.Aim.Y, a.Aim.Z} {
		dst = le.AppendUint32(dst, math.Float32bits(float32(axis)))
	}
	dst = le.AppendUint32(dst, a.Target)
	dst = append(append(dst, byte(len(a.Data))), a.Data...)

	v := &a.View
	dst = le.AppendUint32(append(dst, v.Epoch), v.Tick)
	for _, ticks := range [...]float64{v.Near, v.Far} {
		dst = le.AppendUint16(dst, uint16(min(math.Round(ticks*partsOfTick), math.MaxUint16)))
	}
	dst = append(dst, byte(len(v.Drawn)))
	for _, d := range v.Drawn {
		dst = le.AppendUint16(append(le.AppendUint32(dst, d.Entity), d.From, d.To), uint16(math.Round(d.Weight*math.MaxUint16)))
	}
	return dst
}

// Valid reports whether a is within the bounds above.
func (a *Action) Valid() bool {
	return len(a.Name) <= MaxActionName && len(a.Data) <= MaxActionData && len(a.View.Drawn) <= MaxDrawn && a.Aim.Sane()
}

func (r *reader) action() *Action {
	a := &Action{
		ID: r.uint32(), Name: string(r.take(r.byte())), Aim: geom.Vec{X: r.float32(), Y: r.float32(), Z: r.float32()},
		Target: r.uint32(), Data: bytes.Clone(r.take(r.byte())),
		View: View{Epoch: r.byte(), Tick: r.uint32(), Near: float64(r.uint16()) / partsOfTick, Far: float64(r.uint16()) / partsOfTick},
	}
	for range min(r.byte(), MaxDrawn+1) {
		a.View.Drawn = append(a.View.Drawn, Drawn{r.uint32(), r.byte(), r.byte(), float64(r.uint16()) / math.MaxUint16})
	}
	r.bad = r.bad || !a.Valid()
	return a
}
