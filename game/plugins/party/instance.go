package party

import (
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// moveAfter is the warning that a player gets who is in the wrong copy of a private zone.
const moveAfter = 10 * time.Second

// The keys of the private instances of parties, as the schema makes them, and of characters.
const partyPrefix = "party-"

var ownPrefix = strings.TrimSuffix(game.OwnInstance(0), "0")

// beforeTravel leads a member to the party's instance in place of their own.
func (v *Service) beforeTravel(_ game.Zone, t *game.Travel) error {
	view := game.Get[view](t.Player)
	switch {
	case view == nil || t.To.Instance != game.OwnInstance(t.Player.CharacterID()):
	case !view.known:
		return game.ErrUnavailable
	case view.party.ID != 0:
		t.To.Instance = view.party.Instance
	}
	return nil
}

// keepable returns the key of p's private instance, if a party that p founds may keep it.
func keepable(p game.Player) string {
	if key := p.Zone().Instance(); key == game.OwnInstance(p.CharacterID()) || strings.HasPrefix(key, partyPrefix) {
		return key
	}
	return ""
}

// watching reports whether p is an invisible moderator, who may be in anyone's instance.
func watching(p game.Player) bool { return p.Hidden() && p.Role().AtLeast(game.RoleModerator) }

// checkInstance moves a player who has joined or left a party inside a private instance.
// Instances with a key of another plugin's choosing are not its concern.
func (v *Service) checkInstance(p game.Player, view *view) {
	z := p.Zone()
	key, warning := z.Instance(), ""
	switch {
	case watching(p):
	case view.intruding:
		warning = "This place belongs to a party that you are not in. In a moment you go to one of your own."
	case view.party.ID != 0 && key != view.party.Instance && (strings.HasPrefix(key, partyPrefix) || strings.HasPrefix(key, ownPrefix)):
		warning = "Your party has another copy of this place. In a moment you go there."
	}
	switch {
	case warning == "" && view.stopMove != nil:
		view.stopMove()
		view.stopMove = nil
	case warning != "" && view.stopMove == nil:
		p.Tell(warning)
		var stop func()
		stop = z.Every(moveAfter, func() { // again and again, since the journey may be refused
			if !p.Present() {
				stop()
			} else if !watching(p) {
				p.TellError(p.Travel(game.Destination{Zone: z.ID(), Instance: game.OwnInstance(p.CharacterID())}))
			}
		})
		view.stopMove = stop
	}
}
