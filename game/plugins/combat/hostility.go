package combat

import "github.com/waystone-mmo/waystone/game"

// Hostile reports whether attacker may hurt target: that is alive and is not going home,
// each sees the other, and [Hostility] says so.
func (v *Service) Hostile(attacker, target game.Entity) bool {
	a, t := v.fighterOf(attacker), v.fighterOf(target)
	return a != nil && a != t && v.vulnerable(t) && v.hostile(a, t)
}

// Allied reports whether helper may heal or strengthen target, who may be itself.
func (v *Service) Allied(helper, target game.Entity) bool {
	h, t := v.fighterOf(helper), v.fighterOf(target)
	return h != nil && v.alive(t) && (h == t || !hiddenFrom(t, h) && !v.opposed(h, t))
}

// CanAttack returns why attacker may not pick target for a blow, or nil. Beyond
// [Service.Hostile], a player may not hurt a monster that has no way to them.
func (v *Service) CanAttack(attacker, target game.Entity) error {
	if !v.Hostile(attacker, target) {
		return ErrNotHostile
	}
	a, t := v.fighterOf(attacker), v.fighterOf(target)
	if a != nil && t != nil && a.player != nil && t.monster != nil && !t.monster.canFightBack(attacker.Zone(), a) {
		return game.Deny("%s cannot get to you, so you cannot hurt it from here.", target.Name())
	}
	return nil
}

// vulnerable leaves out a monster on its way home, or it could be killed from its leash's end.
func (v *Service) vulnerable(f *fighter) bool {
	return v.alive(f) && f.entity.Present() && (f.monster == nil || f.monster.state != returning)
}

func (v *Service) hostile(a, b *fighter) bool { return !unaware(a, b) && v.opposed(a, b) }

func (v *Service) opposed(a, b *fighter) bool {
	z := a.entity.Zone()
	question := &Hostility{Attacker: a.entity, Target: b.entity, Hostile: (a.player == nil) != (b.player == nil)}
	if a.player != nil && b.player != nil {
		question.Hostile = v.zones[z.ID()].PvP
	}
	return z.Allow(question) == nil && question.Hostile
}

// unaware reports whether two must leave each other alone: a chase would give a hidden
// player away, and blows would come from nowhere to one who cannot see their foe.
func unaware(a, b *fighter) bool { return hiddenFrom(a, b) || hiddenFrom(b, a) }

func hiddenFrom(f, viewer *fighter) bool {
	if viewer.player != nil {
		return f.entity.HiddenFrom(viewer.player.Player)
	}
	return f.player != nil && f.entity.Hidden()
}
