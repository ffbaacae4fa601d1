package combat

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// A species is an entry of the content kind "monsters".
type species struct {
	id       string
	template *attributes.Template

	Name string `content:"name,required,client,max=96"`
	// Shape, Color and Size say how clients draw it. Size is in metres.
	Shape string  `content:"shape,client"`
	Color string  `content:"color,client,color,default=#8a7060"`
	Size  float64 `content:"size,client,min=0.1,max=10,default=1"`

	Level      int                `content:"level,min=1,max=255,default=1"`
	Health     int                `content:"health,required,min=1,max=1000000000"`
	Damage     int                `content:"damage,min=0,max=1000000"`
	Attributes map[string]float64 `content:"attributes"`
	Reach      float64            `content:"reach,min=0.5,max=20,default=2"`
	Cooldown   time.Duration      `content:"cooldown,min=500ms,max=1m,default=1.6s"`
	Speed      float64            `content:"speed,min=0,max=20,default=4"`
	// Sight is how near a player must come to be attacked. At 0 it only fights back.
	Sight float64 `content:"sight,client,min=0,max=48"`
	// SeenFrom is how far away players see it from, if that is past the zone's sight.
	SeenFrom float64 `content:"seen_from,min=0,max=50000"`
	// Leash is how far it chases from where the chase began.
	Leash float64 `content:"leash,min=1,max=200,default=25"`
	// Help is how far its call for help carries. At 0 it neither calls nor answers.
	Help float64 `content:"help,min=0,max=48"`

	Abilities []string `content:"abilities,ref=abilities"`
	Phases    []phase  `content:"phases"`

	Experience int64  `content:"experience,min=0,max=1000000000"`
	Loot       string `content:"loot,ref=loot"`
}

// A phase gives a monster other abilities, once it has less than a part of its health.
type phase struct {
	Below     float64  `content:"below,required,min=0.01,max=1"`
	Abilities []string `content:"abilities,ref=abilities"`
}

func (v *Service) prepareSpecies(c game.Content, id string, kind *species) {
	kind.id = id
	path := "monsters." + id
	values := map[string]float64{attributes.Health: float64(kind.Health), v.damage.ID(): float64(kind.Damage)}
	for key := range values {
		if _, given := kind.Attributes[key]; given {
			c.Errorf(path+".attributes."+key, "belongs in %s.%s", path, key)
		}
	}
	values[v.armor.ID()] = 0 // and not what a player of its level would have
	maps.Copy(values, kind.Attributes)
	kind.template = v.attributes.Template(path+".attributes", kind.Level, values)

	for i := 1; i < len(kind.Phases); i++ {
		if kind.Phases[i].Below >= kind.Phases[i-1].Below {
			c.Errorf(fmt.Sprintf("%s.phases.%d.below", path, i), "must be less than that of the phase before")
		}
	}
}

// UsedByMonsters reports whether any monster has the ability, in any phase.
func (v *Service) UsedByMonsters(ability string) bool {
	for _, kind := range v.species {
		if slices.Contains(kind.Abilities, ability) ||
			slices.ContainsFunc(kind.Phases, func(p phase) bool { return slices.Contains(p.Abilities, ability) }) {
			return true
		}
	}
	return false
}

// updatePhase only goes forward, so that healing cannot repeat a phase's start.
func (v *Service) updatePhase(m *monster) {
	for phases := m.species.Phases; m.state == chasing && m.phase < len(phases) && v.share(m.fighter) < phases[m.phase].Below; {
		m.phase, m.lookAt = m.phase+1, 0
		m.entity.Zone().Emit(&PhaseChanged{Entity: m.entity, Monster: m.species.id, Phase: m.phase + 1})
	}
}

func (m *monster) abilities() []string {
	if m.phase == 0 {
		return m.species.Abilities
	}
	return m.species.Phases[m.phase-1].Abilities
}
