package lua

import (
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// movementMethods are those of every entity that say how it moves.
var movementMethods = map[string]any{
	"movement":     game.Entity.Movement,
	"speed":        game.Entity.Speed,
	"push":         game.Entity.Push,
	"set_movement": func(e game.Entity, profile *string) error { return e.SetMovement(orZero(profile)) },
	"restore_speed": func(e game.Entity, name string) {
		e.RestoreSpeed(name)
		noteModifier(e, name, false)
	},
	"modify_speed": func(e game.Entity, name string, factor float64, duration *time.Duration) error {
		err := e.ModifySpeed(name, factor, orZero(duration))
		if err == nil {
			noteModifier(e, name, orZero(duration) == 0)
		}
		return err
	},
}

func setSpeed(p game.Player, factor float64) {
	p.SetSpeed(factor)
	noteModifier(p, game.SetSpeedModifier, true)
}

// endless names the speed modifiers with no end that scripts have given an entity.
// They go when scripts reload, as does whatever timer was to remove them.
type endless []string

func noteModifier(e game.Entity, name string, isEndless bool) {
	names := slices.DeleteFunc(orZero(game.Get[endless](e)), func(other string) bool { return other == name })
	if isEndless {
		names = append(names, name)
	}
	game.Set(e, names)
}

func removeEndlessModifiers(z game.Zone) {
	for e, names := range game.All[endless](z) {
		for _, name := range *names {
			e.RestoreSpeed(name)
		}
		game.Unset[endless](e)
	}
}

// orZero returns an argument that a script may leave out.
func orZero[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}
