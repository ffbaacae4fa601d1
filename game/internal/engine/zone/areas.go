package zone

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// touches reports whether a body at a position reaches into a trigger area.
func touches(area *level.Area, b movement.Body, height float64) bool {
	for i := range area.Parts {
		part := &area.Parts[i]
		if b.Y <= part.Box.Max.Y && b.Y+height >= part.Box.Min.Y && part.Covers(b.X, b.Z) {
			return true
		}
	}
	return false
}

// InArea implements game.Space.
func (z *Zone) InArea(e game.Entity, area string) bool {
	at, height := e.Position(), z.rt.content.Movement.Profile(e.Movement()).Height
	return z.def.Level != nil && slices.ContainsFunc(z.def.Level.Areas, func(a level.Area) bool {
		return a.Name == area && touches(&a, movement.Body{X: at.X, Y: at.Y, Z: at.Z}, height)
	})
}

// updateAreas emits the events for the areas that p has left and entered.
func (p *Player) updateAreas() {
	z, body, height := p.zone, p.body, p.state.Profile.Height
	if z.def.Level == nil || !p.moved {
		return
	}
	p.moved = false // a handler may move p again, which the next tick sees to
	p.leaveAreas(func(area *level.Area) bool { return !touches(area, body, height) })
	for i := range z.def.Level.Areas {
		if area := &z.def.Level.Areas[i]; touches(area, body, height) && !slices.Contains(p.areas, area) {
			p.areas = append(p.areas, area)
			z.Emit(&game.AreaEntered{Player: p, Area: area.Name})
		}
	}
}

func (p *Player) leaveAreas(left func(*level.Area) bool) {
	p.areas = slices.DeleteFunc(p.areas, func(area *level.Area) bool {
		if !left(area) {
			return false
		}
		p.zone.Emit(&game.AreaLeft{Player: p, Area: area.Name})
		return true
	})
}
