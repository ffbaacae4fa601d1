package party

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// A Party is two or more characters, online or not.
type Party struct {
	// ID is 0 for no party.
	ID int64
	// Members begins with the leader. Do not change it.
	Members []Member
	Loot    Loot
	// Instance is the key of the private instances that the party enters.
	Instance string
}

// A Member is a character in a [Party].
type Member struct {
	CharacterID int64
	Name        string
}

// Leader returns the leader's character id, or 0 for no party.
func (p Party) Leader() int64 {
	if len(p.Members) == 0 {
		return 0
	}
	return p.Members[0].CharacterID
}

func (p Party) ids() []int64 {
	ids := make([]int64, len(p.Members))
	for i, m := range p.Members {
		ids[i] = m.CharacterID
	}
	return ids
}

func (p Party) equal(other Party) bool {
	return p.ID == other.ID && p.Loot == other.Loot && p.Instance == other.Instance && slices.Equal(p.Members, other.Members)
}

// Of returns p's party, or the zero Party. It is known a few ticks after p has joined
// the zone, when [Changed] is emitted.
func (v *Service) Of(p game.Player) Party {
	if view := game.Get[view](p); view != nil {
		return view.party
	}
	return Party{}
}

// Together reports whether two players are in one party.
func (v *Service) Together(a, b game.Player) bool {
	id := v.Of(a).ID
	return id != 0 && id == v.Of(b).ID
}

// Near returns those who share in what p does at a place: p, and then the members of
// p's party who are in the zone and within the content's range of it.
func (v *Service) Near(p game.Player, at game.Vec3) []game.Player {
	near := []game.Player{p}
	for _, m := range v.Of(p).Members {
		other := p.Zone().Player(m.CharacterID)
		if other != nil && other != p && v.Together(p, other) && other.Position().Distance(at) <= v.rules.Range {
			near = append(near, other)
		}
	}
	return near
}

func (v *Service) defineScripts(library *lua.Library) {
	library.Define("party_of", func(p game.Player) *Party {
		if party := v.Of(p); party.ID != 0 {
			return &party
		}
		return nil
	})
	library.Define("party_together", v.Together)
	library.Define("party_near", func(p game.Player) []game.Player { return v.Near(p, p.Position()) })
}
