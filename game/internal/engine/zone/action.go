package zone

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// longestGap is the most ticks between the poses of something that moves, on a
// node past its capacity.
const longestGap = 2 * snapshot.FarInterval

type actionHandler struct {
	owner
	run func(game.Player, *game.InputAction) error
}

// HandleAction implements game.MovementSetup.
func (s *setup) HandleAction(name string, run func(game.Player, *game.InputAction) error) {
	switch other, taken := s.rt.actions[name]; {
	case name == "" || len(name) > movement.MaxActionName:
		s.failf("the action %q needs a name of 1 to %d bytes", name, movement.MaxActionName)
	case taken:
		s.failf("plugin %s handles the action %q already", other.plugin.ID, name)
	default:
		s.rt.actions[name] = actionHandler{s.owner("action " + name), run}
	}
}

// Act runs an action from p's client. If it is refused, Act tells the client so, and
// returns why.
func (p *Player) Act(a *movement.Action) error {
	z := p.zone
	h, known := z.rt.actions[a.Name]
	if !known || a.View.Epoch != p.epoch { // the second was aimed in another zone
		p.client.Refused(a.ID, "")
		return game.ErrRefused
	}
	z.sender, p.acting = p, a
	defer func() { z.sender, p.acting = nil, nil }()

	age := func(delay float64) time.Duration {
		return time.Duration((float64(z.tick) - z.bound(z.tickOf(a.View.Tick)-delay, game.MaxRewind)) * float64(game.Tick))
	}
	action := &game.InputAction{
		Player: p, Name: a.Name, ID: int64(a.ID), Aim: game.Vec3(a.Aim), Data: a.Data,
		Age: age(a.View.Near), FarAge: age(a.View.Far),
	}
	if target := z.Entity(game.EntityID(a.Target)); target != nil && !target.HiddenFrom(p) {
		action.Target = target
	}
	err := z.Allow(action)
	if err == nil {
		err = z.run(h.owner, func() error { return h.run(p, action) })
	}
	if err == nil {
		z.Emit(action)
		return nil
	}
	denial, denied := errors.AsType[game.Denial](err)
	if !denied || denial != game.ErrRefused {
		p.tellError(h.owner, err)
	}
	p.client.Refused(a.ID, game.CleanText(string(denial)))
	return err
}

// This fails to compile if the range that plugins are told is not the snapshots'.
var _ = [1]struct{}{}[game.NearRange-snapshot.NearRange]

// Saw implements game.Player.
func (p *Player) Saw(other game.Entity, limit time.Duration) game.Vec3 {
	z := p.zone
	e := baseOf(other)
	if p.acting == nil || !e.present || e.zone != z || e == &p.entity {
		return other.Position()
	}
	view := &p.acting.View
	newest := z.tickOf(view.Tick)
	moment := newest - view.Near
	if i := slices.IndexFunc(view.Drawn, func(d movement.Drawn) bool { return d.Entity == uint32(e.id) }); i >= 0 {
		// The client cuts the corners between the poses that it was sent, so this does too.
		drawn := view.Drawn[i]
		to := max(int64(newest)-int64(drawn.To), z.tick-trailLength+1)
		from := min(max(int64(newest)-int64(drawn.From), to-longestGap, z.tick-trailLength+1), to)
		for from+1 < to && e.positionAt(from+1) == e.positionAt(from) { // it stood still, so no pose came
			from++
		}
		if moment = float64(from) + drawn.Weight*float64(to-from); z.bound(moment, limit) == moment {
			return game.Vec3(e.positionAt(from).Lerp(e.positionAt(to), drawn.Weight))
		}
	} else if e.body.Position().Sub(p.body.Position()).Flat().Length() > snapshot.NearRange {
		moment = newest - view.Far
	}
	tick, part := math.Modf(z.bound(moment, limit))
	return game.Vec3(e.positionAt(int64(tick)).Lerp(e.positionAt(int64(tick)+1), part))
}

// tickOf returns the zone's tick for a snapshot's, which is no later than the last sent.
func (z *Zone) tickOf(snapshotTick uint32) float64 {
	return float64(min(snapshotTick, z.world.Tick())) + float64(trailLength)
}

// bound returns a moment that a client has named, or the earliest that it may name.
func (z *Zone) bound(moment float64, limit time.Duration) float64 {
	return max(moment, float64(z.tick)-float64(min(max(limit, 0), game.MaxRewind))/float64(game.Tick))
}

// positionAt returns where e was at the end of one of the ticks of its trail.
func (e *entity) positionAt(tick int64) geom.Vec {
	if tick >= e.movedAt {
		return e.body.Position()
	}
	at := e.trail[tick%trailLength]
	return geom.Vec{X: float64(at[0]), Y: float64(at[1]), Z: float64(at[2])}
}

// View returns that of a client which has drawn near and distant entities this long ago.
func (p *Player) View(near, far time.Duration) movement.View {
	const tick = float64(game.Tick)
	return movement.View{Epoch: p.epoch, Tick: p.zone.world.Tick(), Near: float64(near) / tick, Far: float64(far) / tick}
}
