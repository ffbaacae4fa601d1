package abilities

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
)

// The ways to aim.
const (
	aimSelf       = "self"
	aimTarget     = "target"
	aimCone       = "cone"
	aimGround     = "ground"
	aimProjectile = "projectile"
)

// Whom an ability affects.
const (
	enemies = "enemies"
	allies  = "allies"
)

// maxID is the room for an id in an action's data, in bytes.
const maxID = 32

// An ability is an entry of the content kind "abilities".
type ability struct {
	id string
	// A cost in health is kept apart from the others, since it is paid at another time.
	costs, healthCosts []cost
	bonus              effects.Bonus

	Name        string `content:"name,required,client,max=96"`
	Description string `content:"description,client"`
	Icon        string `content:"icon,client"`
	Color       string `content:"color,client,color,default=#b0b0b0"`

	Classes  []string `content:"classes,ref=classes"`
	Everyone bool     `content:"everyone"`
	Level    int      `content:"level,min=1,default=1"`
	// Granted says that a script, a quest or a plugin gives it or uses it.
	Granted bool `content:"granted"`

	Cost     map[string]float64 `content:"cost,client,min=0,max=1000000000"`
	Cooldown time.Duration      `content:"cooldown,client,min=200ms,max=720h,default=1s"`
	Cast     time.Duration      `content:"cast,client,min=0,max=1m"`
	// Moving lets it be cast on the move.
	Moving bool `content:"moving,client"`

	Aim     string  `content:"aim,required,client,oneof=self|target|cone|ground|projectile"`
	Affects string  `content:"affects,client,oneof=enemies|allies"`
	Range   float64 `content:"range,client,min=0,max=100"`
	Radius  float64 `content:"radius,client,min=0,max=48"`
	Angle   float64 `content:"angle,client,min=1,max=360,default=90"`
	Speed   float64 `content:"speed,client,min=5,max=150,default=25"`

	Damage     int                `content:"damage,min=0,max=1000000"`
	Heal       int                `content:"heal,min=0,max=1000000"`
	From       map[string]float64 `content:"from,min=0,max=1000"`
	Effects    []string           `content:"effects,ref=effects"`
	OwnEffects []string           `content:"own_effects,ref=effects"`
	Push       float64            `content:"push,min=-12,max=12"`
	Dash       float64            `content:"dash,client,min=-12,max=12"`
	Interrupts bool               `content:"interrupts"`
	Threat     float64            `content:"threat,min=-1000000000,max=1000000000"`
}

type cost struct {
	resource attributes.Attribute
	amount   float64
}

func (v *Service) readContent(c game.Content) {
	c.Decode("abilities", &v.abilities)
	for _, id := range slices.Sorted(maps.Keys(v.abilities)) {
		a, path := v.abilities[id], "abilities."+id
		a.id, a.bonus = id, effects.NewBonus(v.attributes, path+".from", a.From)
		for _, resource := range slices.Sorted(maps.Keys(a.Cost)) {
			due := cost{v.attributes.Resource(path+".cost."+resource, resource), a.Cost[resource]}
			if resource == attributes.Health {
				a.healthCosts = append(a.healthCosts, due)
			} else {
				a.costs = append(a.costs, due)
			}
		}
		if a.Heal > 0 || a.Aim == aimSelf && a.Radius == 0 {
			a.Affects = cmp.Or(a.Affects, allies)
		}
		a.Affects = cmp.Or(a.Affects, enemies)
		v.checkLearners(c, path, a)
		a.checkParts(c, path)
		v.inOrder = append(v.inOrder, a)
	}
	slices.SortStableFunc(v.inOrder, func(a, b *ability) int { return cmp.Compare(a.Level, b.Level) })
}

func (v *Service) checkLearners(c game.Content, path string, a *ability) {
	switch learned, highest := len(a.Classes) > 0 || a.Everyone, v.attributes.Levels().Max(); {
	case len(a.id) > maxID:
		c.Errorf(path, "has an id of more than %d characters", maxID)
	case learned && a.Level > highest:
		c.Errorf(path+".level", "is more than the highest level, %d, so nobody can learn it", highest)
	case !learned && !a.Granted && !v.combat.UsedByMonsters(a.id):
		c.Errorf(path, "is an ability that nobody can learn: give it classes, or everyone = true; list it in a monster's abilities; "+
			"or write granted = true if a script or a quest gives it")
	}
}

func (a *ability) checkParts(c game.Content, path string) {
	for _, rule := range []struct {
		broken     bool
		key, cause string
	}{
		{a.Aim != aimSelf && a.Range == 0, "range", `is needed unless aim is "self"`},
		{a.Aim == aimSelf && a.Range > 0, "range", `does nothing when aim is "self": for those around, give a radius`},
		{a.Aim == aimGround && a.Radius == 0, "radius", `is needed when aim is "ground"`},
		{a.Aim == aimCone && a.Radius > 0, "radius", `does nothing when aim is "cone": give a range and an angle`},
		{a.Aim == aimSelf && a.Radius == 0 && a.Affects == enemies, "radius", "is needed to affect enemies around the user"},
		{a.Damage > 0 && a.Affects == allies, "damage", "cannot be dealt by an ability that affects allies"},
		{a.Heal > 0 && a.Affects == enemies, "heal", "cannot be given by an ability that affects enemies: use own_effects"},
		{len(a.From) > 0 && a.Damage+a.Heal == 0, "from", "adds to damage or heal, so one of those must be at least 1"},
	} {
		if rule.broken && a.Aim != "" {
			c.Errorf(path+"."+rule.key, "%s", rule.cause)
		}
	}
}
