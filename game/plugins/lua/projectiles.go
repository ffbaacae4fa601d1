package lua

import (
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// A projectileSpec is a game.Projectile whose functions are a script's.
type projectileSpec struct {
	Name             string
	Owner            game.Entity
	From, Velocity   game.Vec3
	Gravity, Radius  float64
	Lifetime, Rewind time.Duration
	FarRewind        time.Duration
	HitsHidden       bool
	Hits, Done       *glua.LFunction
}

func (in *interpreter) launch(z game.Zone, spec projectileSpec) (game.Entity, error) {
	if in.retired {
		return nil, errReloaded
	}
	p := game.Projectile{
		Name: spec.Name, Owner: spec.Owner, From: spec.From, Velocity: spec.Velocity,
		Gravity: spec.Gravity, Radius: spec.Radius, Lifetime: spec.Lifetime, HitsHidden: spec.HitsHidden,
		Rewind: spec.Rewind, FarRewind: spec.FarRewind,
	}
	if spec.Hits != nil {
		p.Hits = func(target game.Entity) bool {
			answer, err := in.call(spec.Hits, target)
			return err == nil && glua.LVAsBool(answer)
		}
	}
	if spec.Done != nil {
		p.Done = func(impact *game.Impact) {
			_, _ = in.call(spec.Done, impact) // reported, and nobody else waits for it
		}
	}
	e, err := z.Launch(p)
	if err == nil {
		game.Set(e, spawnedBy{in})
	}
	return e, err
}
