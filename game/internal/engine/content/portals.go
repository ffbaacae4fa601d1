package content

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	defaultPortalRadius = 1.5
	// portalHeight is how far above or below a portal in a level one may stand: more
	// than a jump, and less than a storey.
	portalHeight = 2
)

// A Portal takes whoever stays within Radius of it for Delay to another place.
type Portal struct {
	Name string     `content:"name,required,client"`
	At   game.Place `content:"at,required,client"`
	// Radius is by default that of the marker At.
	Radius float64       `content:"radius,client,min=0.5,max=32"`
	Delay  time.Duration `content:"delay,client,min=0,max=1m"`
	To     string        `content:"to,required,client,ref=zones"`
	Arrive *game.Place   `content:"arrive"`
	// Private leads each character to an instance of their own.
	Private bool `content:"private"`

	// Position and Arrival are what At and Arrive resolve to. Arrival is nil for
	// the spawn point of the zone To.
	Position game.Vec3
	Arrival  *game.Vec3
}

// PortalAt returns the portal in which a body at this position stands, or nil.
func (z *Zone) PortalAt(at game.Vec3) *Portal {
	for i := range z.Portals {
		portal := &z.Portals[i]
		d := at.Sub(portal.Position)
		if d.X*d.X+d.Z*d.Z <= portal.Radius*portal.Radius && (z.Level == nil || math.Abs(d.Y) <= portalHeight) {
			return portal
		}
	}
	return nil
}

func portalPath(zone *Zone, i int) string { return fmt.Sprintf("zones.%s.portals.%d", zone.ID, i) }

func (s *Set) placePortals(zone *Zone) {
	for i := range zone.Portals {
		portal := &zone.Portals[i]
		at := s.Resolve(portalPath(zone, i)+".at", zone.ID, portal.At)
		portal.Position, portal.Radius = at.Position, cmp.Or(portal.Radius, at.Radius, defaultPortalRadius)
	}
}

// placeArrivals needs the portals of every zone to be placed.
func (s *Set) placeArrivals(zone *Zone) {
	for i := range zone.Portals {
		if portal := &zone.Portals[i]; portal.Arrive != nil {
			portal.Arrival = new(s.resolveArrival(portalPath(zone, i)+".arrive", portal.To, *portal.Arrive).Position)
		}
	}
}

// resolveArrival also refuses a place from which a portal would send whoever
// arrives straight on.
func (s *Set) resolveArrival(path, zoneID string, at game.Place) game.Marker {
	point := s.Resolve(path, zoneID, at)
	if zone := s.zones[zoneID]; zone != nil && zone.Space != nil && s.valid("zones."+zoneID+".portals") {
		if portal := zone.PortalAt(point.Position); portal != nil {
			s.Reportf(path, "is inside the portal %q", portal.Name)
		}
	}
	return point
}
