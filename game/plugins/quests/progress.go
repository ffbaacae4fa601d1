package quests

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// Credit adds amount to every goal in p's log that has this deed. It does nothing for a
// player who has none.
func (v *Service) Credit(p game.Player, name string, amount int64) error {
	if !v.deeds[name] {
		return fmt.Errorf("no quest has a goal with deed = %.64q", name)
	}
	v.advance(p, amount, func(g *goal) bool { return g.Deed == name })
	return nil
}

func (v *Service) killed(_ game.Zone, e *combat.Killed) {
	for _, p := range e.Credited {
		v.advance(p, 1, func(g *goal) bool { return g.Kill == e.Monster })
	}
}

// seeking is the component of a player who has goals to reach in this zone.
type seeking struct{ goals []*goal }

func (v *Service) creditArrivals(z game.Zone) {
	var arrived []game.Player
	for e, s := range game.All[seeking](z) {
		if p := e.(game.Player); slices.ContainsFunc(s.goals, func(g *goal) bool { return g.reached(p) }) {
			arrived = append(arrived, p)
		}
	}
	for _, p := range arrived {
		v.advance(p, 1, func(g *goal) bool { return g.reached(p) })
	}
}

// advance adds to each unmet goal of p's that matches, and returns those that it changed.
func (v *Service) advance(p game.Player, amount int64, matches func(*goal) bool) (advanced []*goal) {
	z := p.Zone()
	for _, q := range v.active(p) {
		for _, g := range q.Goals {
			if !matches(g) || !v.lacks(p, q, g) {
				continue
			}
			progress := &Progress{Player: p, Quest: q.id, Kind: g.kind, Target: g.target, Amount: amount}
			if z.Allow(progress) != nil || progress.Amount <= 0 || !v.lacks(p, q, g) { // a hook may have ended the quest
				continue
			}
			err := v.log.Update(p, func(log *map[string]counts) {
				saved := (*log)[q.id]
				progress.Amount = min(progress.Amount, g.Count-saved[g.key])
				saved[g.key] += progress.Amount
			})
			if p.TellError(err); err == nil {
				advanced = append(advanced, g)
				v.refresh(p)
				z.Emit(progress)
			}
		}
	}
	return advanced
}

func (v *Service) lacks(p game.Player, q *quest, g *goal) bool {
	saved, active := v.log.Get(p)[q.id]
	return active && g.have(p, saved) < g.Count
}
