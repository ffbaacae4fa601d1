package party

import (
	"cmp"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// A Loot is a rule for whose a monster's loot is, among the members who are near.
type Loot string

// The loot rules. A new party has the first.
const (
	LootTurns  Loot = "turns"
	LootRandom Loot = "random"
	LootKiller Loot = "killer"
	LootLeader Loot = "leader"
)

var lootRules = map[Loot]string{
	LootTurns:  "Loot goes to each in turn.",
	LootRandom: "Loot goes to a member at random.",
	LootKiller: "Loot goes to whoever earns the kill.",
	LootLeader: "Loot goes to the leader.",
}

// lootCount is how many piles a zone has given out in turn.
type lootCount int64

// spareMembers keeps a party's members allies where players may fight.
func (v *Service) spareMembers(_ game.Zone, h *combat.Hostility) error {
	a, attackerPlays := h.Attacker.(game.Player)
	b, targetPlays := h.Target.(game.Player)
	if attackerPlays && targetPlays && v.Together(a, b) {
		h.Hostile = false
	}
	return nil
}

// shareReward splits a kill among the members who are near.
func (v *Service) shareReward(_ game.Zone, r *combat.Reward) error {
	near := v.Near(r.Player, r.Entity.Position())
	own := slices.IndexFunc(r.Shares, func(s combat.Share) bool { return s.Player == r.Player })
	if len(near) == 1 {
		return nil
	}
	if r.Looter == r.Player {
		r.Looter = v.Looter(near)
	}
	if own >= 0 {
		amounts := v.Split(r.Shares[own].Experience, len(near))
		r.Shares[own].Experience = amounts[0]
		for i, p := range near[1:] {
			r.Shares = append(r.Shares, combat.Share{Player: p, Experience: amounts[i+1]})
		}
	}
	return nil
}

// Split divides experience, with the content's bonus, among count members. What does not
// divide goes to the first few.
func (v *Service) Split(experience int64, count int) []int64 {
	bonus := math.Round(float64(experience) * v.rules.Bonus * float64(count-1))
	total := experience + int64(min(bonus, float64(math.MaxInt64/2-experience/2)))
	amounts := make([]int64, count)
	for i := range amounts {
		if amounts[i] = total / int64(count); int64(i) < total%int64(count) {
			amounts[i]++
		}
	}
	return amounts
}

// Looter chooses among the result of [Service.Near] by their party's rule.
func (v *Service) Looter(near []game.Player) game.Player {
	z, party := near[0].Zone(), v.Of(near[0])
	switch party.Loot {
	case LootTurns:
		next := slices.MinFunc(near, func(a, b game.Player) int { return cmp.Compare(game.Get[view](a).lootedAt, game.Get[view](b).lootedAt) })
		count := game.Local[lootCount](z)
		*count++
		game.Get[view](next).lootedAt = int64(*count)
		return next
	case LootRandom:
		return near[z.Rand().IntN(len(near))]
	case LootLeader:
		if leader := z.Player(party.Leader()); slices.Contains(near, leader) {
			return leader
		}
	case LootKiller:
	}
	return near[0]
}
