package zone

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
)

// A portalVisit is a player's stay within one portal.
type portalVisit struct {
	portal *content.Portal // nil outside any
	since  time.Duration
	// used keeps a portal from firing again until the player has stepped out of
	// it: after it has failed, or when they arrived in it.
	used bool
}

func (p *Player) usePortal() {
	z := p.zone
	portal := z.def.PortalAt(p.Position())
	if portal != p.portal.portal {
		p.portal = portalVisit{portal: portal, since: z.now}
	}
	if portal == nil || p.portal.used || z.now-p.portal.since < portal.Delay {
		return
	}
	p.portal.used = true
	to := game.Destination{Zone: portal.To}
	if portal.Arrival != nil {
		to.Position = new(*portal.Arrival) // a hook may change it
	}
	if portal.Private {
		to.Instance = game.OwnInstance(p.characterID)
	}
	p.TellError(p.Travel(to))
}

// Travel implements game.Player.
func (p *Player) Travel(to game.Destination) error { return p.travel(game.Travel{Player: p, To: to}) }

// TravelByStaff is Travel for a teleport from the admin panel.
func (p *Player) TravelByStaff(to game.Destination) error {
	return p.travel(game.Travel{Player: p, To: to, ByStaff: true})
}

func (p *Player) travel(action game.Travel) error {
	z, to := p.zone, action.To
	if err := p.canTravel(to); err != nil {
		return err
	}
	if err := z.Allow(&action); err != nil {
		return err
	}
	to = action.To
	if err := p.canTravel(to); err != nil {
		return err
	}
	if to.Position == nil && to.Marker != "" {
		marker, _ := z.rt.content.Zone(to.Zone).Marker(to.Marker)
		to.Position = &marker.Position
	}
	if to.Zone == z.ID() && to.Instance == z.instance && (to.Copy == 0 || to.Copy == z.number) {
		return p.arrive(to.Position)
	}

	p.pauseTransfers(func() {
		// Through the inbox, because the server may not act inside a handler.
		z.Deliver(func() {
			if !p.present {
				return
			}
			z.host.Travel(p, to, func(err error) {
				z.Deliver(func() {
					p.pauses--
					p.TellError(err)
				})
			})
		})
	})
	return nil
}

// Travelling reports whether the player is on the way out of the zone, and so can
// start no transfer or journey.
func (p *Player) Travelling() bool { return p.pauses > 0 }

func (p *Player) canTravel(to game.Destination) error {
	def := p.zone.rt.content.Zone(to.Zone)
	switch {
	case p.leaving:
		return game.ErrGone
	case p.Travelling():
		return game.Deny("You are already on your way somewhere.")
	case def == nil:
		return game.Deny("There is no zone %q.", to.Zone)
	case len(to.Instance) > maxNameLength || game.CleanText(to.Instance) != to.Instance:
		return game.Deny("An instance's key is one line of at most %d bytes.", maxNameLength)
	case to.Position != nil:
		_, err := place(def, def.Space, *to.Position)
		return err
	case to.Marker != "":
		if _, ok := def.Marker(to.Marker); !ok {
			return game.Deny("%s has no marker %q.", def.Name, to.Marker)
		}
	}
	return nil
}

// MoveTo sets where the character enters its next zone: nil is the spawn point.
func (s *Saved) MoveTo(position *game.Vec3) {
	if s.Placed = position != nil; s.Placed {
		s.Position = *position
	}
}

// arrive ends a journey that does not leave the zone.
func (p *Player) arrive(at *game.Vec3) error {
	if at == nil {
		at = new(p.zone.SpawnPoint())
	}
	err := p.Teleport(*at)
	p.portal = portalVisit{portal: p.zone.def.PortalAt(p.Position()), used: true}
	return err
}
