package combat

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

func (v *Service) defineScripts(library *lua.Library) {
	library.Define("deal_damage", v.Damage)
	library.Define("restore_health", v.Heal)
	library.Define("spawn_monster", v.Spawn)
	library.Define("add_threat", v.AddThreat)
	library.Define("target_of", v.Target)
	library.Define("is_alive", v.Alive)
	library.Define("is_hostile", v.Hostile)
	library.Define("in_fight", v.InFight)
	library.Define("fighters_near", func(z game.Zone, at game.Vec3, radius float64) []game.Entity {
		return v.Within(z, Area{Centre: at, Radius: radius})
	})
	library.Define("monster_id", func(e game.Entity) *string {
		if id := v.MonsterID(e); id != "" {
			return &id
		}
		return nil
	})
}
