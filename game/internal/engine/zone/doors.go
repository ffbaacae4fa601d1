package zone

import (
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// doors is the state of a level's doors in one copy of a zone.
type doors struct {
	open level.DoorSet
	// sent is what the clients were last told.
	sent level.DoorSet
}

func (z *Zone) door(name string) (index int, ok bool) {
	if z.def.Level == nil {
		return 0, false
	}
	return z.def.Level.Door(name)
}

// DoorOpen implements game.Space.
func (z *Zone) DoorOpen(name string) bool {
	index, ok := z.door(name)
	return ok && z.doors.open.Has(index)
}

// SetDoor implements game.Space.
func (z *Zone) SetDoor(name string, open bool) error {
	index, ok := z.door(name)
	if !ok {
		return fmt.Errorf("the zone %s has no door %q", z.ID(), name)
	}
	if z.doors.open.Has(index) == open {
		return nil
	}
	z.doors.open.Set(index, open)
	z.space = z.def.Level.WithDoors(z.doors.open)
	z.clearDoorway(z.def.Level.Doors[index].Box, open)
	z.Emit(&game.DoorChanged{Door: name, Open: open})
	return nil
}

// clearDoorway moves aside the bodies in a door that has closed, and lets fall
// those that stood on one that has opened.
func (z *Zone) clearDoorway(door geom.Box, open bool) {
	widest := 0.0
	for _, p := range z.rt.content.Movement.Profiles {
		widest = max(widest, p.Radius)
	}
	for _, near := range z.Near(game.Vec3(door.Centre()), door.Grow(widest).Size().Flat().Length()/2, nil) {
		e := z.entities[near.ID()]
		reach := door.Grow(e.profileOfMovement().Radius)
		reach.Min.Y -= e.profileOfMovement().Height
		switch at := e.Position(); {
		case !reach.Contains(geom.Vec(at)):
		case open:
			e.startFalling()
		default:
			_ = e.Teleport(at) // with nowhere to stand, it stays
		}
	}
}

// sendDoors tells the clients of changes once a tick, however many there were.
func (z *Zone) sendDoors() {
	if z.doors.sent != z.doors.open {
		z.doors.sent = z.doors.open
		for _, p := range z.players {
			p.(*Player).sendDoors()
		}
	}
}

func (p *Player) sendDoors() {
	if l := p.zone.def.Level; l != nil {
		open := p.zone.doors.sent
		p.client.Doors(open[:(len(l.Doors)+7)/8])
	}
}
