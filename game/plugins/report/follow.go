package report

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// A target who is not in the zone is asked for at each askEvery, at most maxAsks times.
	askEvery = 3 * time.Second
	maxAsks  = 10
)

// above is where a moderator rides: straight up, so that the target's turning does not swing them round.
var above = game.Vec3{Y: 2.2}

// A search is for a target who is somewhere else.
type search struct {
	asks    int
	nextAsk time.Duration
}

// A question goes to a target's zone, which alone knows its instance and copy. Presence would also miss
// a target who appears offline.
type question struct{ ModeratorID int64 }

// A sighting answers it.
type sighting struct {
	TargetID       int64
	Zone, Instance string
	Copy           int
}

func (w *watching) watch(p game.Player, name string) error {
	if name == "" {
		return game.Deny("Give the name of the player to follow.")
	}
	p.Zone().Locate(name, func(target game.Whereabouts, err error) {
		if err == nil && target.CharacterID == p.CharacterID() {
			err = game.Deny("You cannot follow yourself.")
		}
		if err == nil {
			err = w.disguises.Set(p, disguise{Invisible: true, TargetID: target.CharacterID})
		}
		if err != nil {
			p.TellError(err)
			return
		}
		hide(p).search = search{}
		p.Tell("You are invisible, and follow " + target.Name + ". /unwatch ends that.")
	})
	return nil
}

func (w *watching) unwatch(p game.Player, _ string) error {
	if w.disguises.Get(p).TargetID == 0 {
		return game.Deny("You are following nobody.")
	}
	return w.stopFollowing(p, "You follow nobody, and are still invisible.")
}

func (w *watching) stopFollowing(p game.Player, why string) error {
	p.Detach()
	p.Tell(why)
	return w.disguises.Set(p, disguise{Invisible: true})
}

func (w *watching) follow(p game.Player, g *ghost, targetID int64) {
	z := p.Zone()
	switch target := z.Player(targetID); {
	case target != nil && p.Parent() == target:
	case target != nil:
		g.search = search{}
		if err := p.AttachTo(target, above); err != nil {
			p.TellError(w.stopFollowing(p, "You cannot follow "+target.Name()+". "+err.Error()))
		}
	case z.Now() < g.search.nextAsk:
	case g.search.asks == maxAsks:
		p.TellError(w.stopFollowing(p, "The player is offline, or cannot be reached. You are still invisible."))
	default:
		p.Detach() // from an earlier target
		g.search = search{g.search.asks + 1, z.Now() + askEvery}
		w.where.SendFrom(z, question{p.CharacterID()}, nil, targetID)
	}
}

func (w *watching) asked(target game.Player, q question) {
	z := target.Zone()
	w.here.SendFrom(z, sighting{target.CharacterID(), z.ID(), z.Instance(), z.Copy()}, nil, q.ModeratorID)
}

func (w *watching) sighted(p game.Player, s sighting) {
	if w.disguises.Get(p).TargetID == s.TargetID && p.Zone().Player(s.TargetID) == nil {
		p.TellError(p.Travel(game.Destination{Zone: s.Zone, Instance: s.Instance, Copy: s.Copy}))
	}
}
