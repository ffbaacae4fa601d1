package lua

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// movementMethods are those of every entity that say how it moves.
var movementMethods = map[string]any{
	"movement":      game.Entity.Movement,
	"speed":         game.Entity.Speed,
	"restore_speed": game.Entity.RestoreSpeed,
	"push":          game.Entity.Push,
	"set_movement":  func(e game.Entity, profile *string) error { return e.SetMovement(orZero(profile)) },
	"modify_speed": func(e game.Entity, name string, factor float64, duration *time.Duration) error {
		return e.ModifySpeed(name, factor, orZero(duration))
	},
}

// orZero returns an argument that a script may leave out.
func orZero[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}
