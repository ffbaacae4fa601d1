package abilities

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// Known returns the ids of p's abilities: those of their class by level, and then those that
// they have been granted, oldest first.
func (v *Service) Known(p game.Player) (ids []string) {
	for _, a := range v.inOrder {
		if v.hasLearned(p, a) {
			ids = append(ids, a.id)
		}
	}
	for _, id := range v.granted.Get(p) {
		if a := v.abilities[id]; a != nil && !v.hasLearned(p, a) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (v *Service) hasLearned(p game.Player, a *ability) bool {
	sheet := v.attributes.Of(p)
	return sheet.Level() >= a.Level && (a.Everyone || slices.Contains(a.Classes, sheet.Class()))
}

// Name returns what players know an ability as, or "" if the content lacks it. Any goroutine
// may call it.
func (v *Service) Name(id string) string {
	if a := v.abilities[id]; a != nil {
		return a.Name
	}
	return ""
}

// Grant gives p an ability for good, whatever their class and level.
func (v *Service) Grant(p game.Player, id string) error {
	if _, err := v.find(id); err != nil {
		return err
	}
	defer v.refresh(p)
	return v.granted.Update(p, adding(id))
}

// Granting is [Service.Grant] for [game.Transfer.Changes], so that an ability commits with
// the rest of a reward.
func (v *Service) Granting(p game.Player, id string) game.Change {
	return v.granted.Change(p, adding(id))
}

func adding(id string) func(*[]string) {
	return func(ids *[]string) {
		if !slices.Contains(*ids, id) {
			*ids = append(*ids, id)
		}
	}
}

// Revoke takes back a grant.
func (v *Service) Revoke(p game.Player, id string) error {
	if _, err := v.find(id); err != nil && !slices.Contains(v.granted.Get(p), id) {
		return err
	}
	defer v.refresh(p)
	return v.granted.Update(p, func(ids *[]string) { *ids = slices.DeleteFunc(*ids, func(other string) bool { return other == id }) })
}

// noticeGrants finds those that transfers have committed.
func (v *Service) noticeGrants(z game.Zone) {
	for _, p := range z.Players() {
		if len(v.granted.Get(p)) != v.userOf(p).grants {
			v.refresh(p)
		}
	}
}

// refresh tells p of a change in what they know.
func (v *Service) refresh(p game.Player) {
	u := v.userOf(p)
	before := u.known
	u.known = v.Known(p)
	if c := u.cast; c != nil && slices.Contains(before, c.ability.id) && !slices.Contains(u.known, c.ability.id) {
		v.stop(c, ErrUnknown)
	}
	for _, id := range u.known {
		if !slices.Contains(before, id) {
			p.Tell("You have learned " + v.abilities[id].Name + ".")
		}
	}
	v.sendKnown(u)
}

func (v *Service) sendKnown(u *user) {
	if u.player == nil {
		return
	}
	if u.grants = len(v.granted.Get(u.player)); u.player.Has(rpc.Abilities) {
		waits := make([]int64, len(u.known))
		for i, id := range u.known {
			waits[i] = u.wait(v.abilities[id]).Milliseconds()
		}
		rpc.AbilitiesKnown(u.player, u.known, waits)
	}
}
