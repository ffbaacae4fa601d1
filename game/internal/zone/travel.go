package zone

import (
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/content"
	"github.com/waystone-mmo/waystone/game/internal/movement"
)

// A portalVisit is a player's stay within one portal.
type portalVisit struct {
	portal *content.Portal // nil outside any
	since  time.Duration
	// used keeps a portal from firing again until the player has stepped out of
	// it: after it has failed, or when they arrived in it.
	used bool
}

func (z *Zone) portalAt(b movement.Body) *content.Portal {
	for i := range z.def.Portals {
		portal := &z.def.Portals[i]
		if dx, dz := b.X-portal.At[0], b.Z-portal.At[1]; dx*dx+dz*dz <= portal.Radius*portal.Radius {
			return portal
		}
	}
	return nil
}

func (p *Player) usePortal() {
	z := p.zone
	portal := z.portalAt(p.body)
	if portal != p.portal.portal {
		p.portal = portalVisit{portal: portal, since: z.now}
	}
	if portal == nil || p.portal.used || z.now-p.portal.since < portal.Delay {
		return
	}
	p.portal.used = true
	to := game.Destination{Zone: portal.To}
	if at := portal.Arrive; at != nil {
		to.Position = &game.Vec3{X: at[0], Z: at[1]}
	}
	if portal.Private {
		to.Instance = "character-" + strconv.FormatInt(p.characterID, 10)
	}
	p.TellError(p.Travel(to))
}

// Travel implements game.Player.
func (p *Player) Travel(to game.Destination) error {
	z := p.zone
	action := game.Travel{Player: p, To: to}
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
	if to.Zone == z.ID() && to.Instance == z.instance {
		return p.arrive(to.Position)
	}

	p.hold(func() {
		// Through the inbox, because the server may not act inside a handler.
		z.Deliver(func() {
			if !p.present {
				return
			}
			z.host.Travel(p, to, func(err error) {
				z.Deliver(func() {
					p.holds--
					p.TellError(err)
				})
			})
		})
	})
	return nil
}

func (p *Player) canTravel(to game.Destination) error {
	def := p.zone.rt.content.Zone(to.Zone)
	switch {
	case p.leaving:
		return game.ErrGone
	case p.holds > 0:
		return game.Deny("You are already on your way somewhere.")
	case def == nil:
		return game.Deny("There is no zone %q.", to.Zone)
	case len(to.Instance) > maxNameLength || game.CleanText(to.Instance) != to.Instance:
		return game.Deny("An instance's key is one line of at most %d bytes.", maxNameLength)
	case to.Position != nil:
		_, err := place(def, *to.Position)
		return err
	}
	return nil
}

// arrive ends a journey that does not leave the zone.
func (p *Player) arrive(at *game.Vec3) error {
	if at == nil {
		at = new(p.zone.SpawnPoint())
	}
	err := p.Teleport(*at)
	p.portal = portalVisit{portal: p.zone.portalAt(p.body), used: true}
	return err
}
