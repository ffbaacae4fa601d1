package effects

import (
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// saveEvery bounds what a crash loses. Leaving a zone loses nothing.
const saveEvery = 3 * time.Second

// A savedEffect is an [instance] as it is stored. Times are in milliseconds from now.
type savedEffect struct {
	ID     string `json:"id"`
	Stacks int    `json:"stacks"`
	// Left is 0 for an effect with no end.
	Left   int64   `json:"left,omitempty"`
	Tick   int64   `json:"tick"`
	Bonus  float64 `json:"bonus,omitempty"`
	Shield int     `json:"shield,omitempty"`
}

// load drops an effect that the content has no more.
func (v *Service) load(p game.Player, b *bearer) {
	now := p.Zone().Now()
	for _, saved := range v.saved.Get(p) {
		e := v.effects[saved.ID]
		if e == nil || !v.combat.Alive(p) {
			continue
		}
		on := &instance{effect: e, bonus: saved.Bonus, shield: saved.Shield, tickAt: now + min(time.Duration(saved.Tick)*time.Millisecond, e.Every)}
		on.prolong(now, time.Duration(saved.Left)*time.Millisecond)
		on.stacks = min(saved.Stacks, e.Stacks)
		b.instances = append(b.instances, on)
		v.impose(b, on)
	}
}

func (v *Service) saveAll(z game.Zone) {
	for _, p := range z.Players() {
		v.save(p)
	}
}

func (v *Service) save(p game.Player) {
	b, now := v.bearerOf(p), p.Zone().Now()
	if len(b.instances) == 0 && len(v.saved.Get(p)) == 0 {
		return
	}
	saved := make([]savedEffect, len(b.instances))
	for i, on := range b.instances {
		saved[i] = savedEffect{
			ID: on.id, Stacks: on.stacks, Left: on.left(now).Milliseconds(), Tick: (on.tickAt - now).Milliseconds(),
			Bonus: on.bonus, Shield: on.shield,
		}
	}
	if err := v.saved.Set(p, saved); err != nil && !errors.Is(err, game.ErrUnreadable) { // that was logged on loading
		v.log.Error("save effects", "character", p.Name(), "error", err)
	}
}
