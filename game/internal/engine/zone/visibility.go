package zone

import (
	"fmt"

	"github.com/waystone-mmo/waystone/game"
)

// maxSight, in metres, reaches across the largest level.
const maxSight = 50_000

// Sight implements game.Space.
func (z *Zone) Sight() float64 { return z.def.Sight }

// Sight implements game.Visibility.
func (e *entity) Sight() float64 { return max(e.zone.Sight(), e.seen.Sight()) }

// SetSight implements game.Visibility.
func (e *entity) SetSight(metres float64) error {
	if !(metres >= 0 && metres <= maxSight) {
		return fmt.Errorf("a sight must be from 0 to %d metres, and not %g", maxSight, metres)
	}
	return e.seen.SetSight(metres)
}

// Hide implements game.Visibility.
func (e *entity) Hide() { e.seen.SetHidden(true) }

// Show implements game.Visibility.
func (e *entity) Show() { e.seen.SetHidden(false) }

// HideFrom implements game.Visibility.
func (e *entity) HideFrom(p game.Player) { e.seen.SetHiddenFrom(p.CharacterID(), true) }

// ShowTo implements game.Visibility.
func (e *entity) ShowTo(p game.Player) { e.seen.SetHiddenFrom(p.CharacterID(), false) }

// HiddenFrom implements game.Visibility.
func (e *entity) HiddenFrom(p game.Player) bool { return e.seen.HiddenFrom(p.(*Player).seen) }

// Hidden implements game.Visibility.
func (e *entity) Hidden() bool { return e.seen.HiddenFrom(nil) }
