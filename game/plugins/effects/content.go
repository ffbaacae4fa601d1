package effects

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// maxDuration is the longest that an effect with an end can have left.
const maxDuration = 720 * time.Hour

// What applying an effect again does to its time, other than to start it afresh.
const (
	againExtend = "extend"
	againKeep   = "keep"
)

// An effect is an entry of the content kind "effects".
type effect struct {
	id string
	// modifier is the name of its modifiers of speed and of attributes.
	modifier  string
	modifiers []attributes.Modifier
	bonus     Bonus

	Name        string `content:"name,required,client,max=96"`
	Description string `content:"description,client"`
	Icon        string `content:"icon,client"`
	Color       string `content:"color,client,color,default=#b0b0b0"`

	// Duration is 0 for an effect that lasts until it is removed.
	Duration time.Duration `content:"duration,min=50ms,max=720h"`
	Stacks   int           `content:"stacks,min=1,max=1000,default=1"`
	Again    string        `content:"again,oneof=refresh|extend|keep,default=refresh"`

	// The rest count once for each stack. Damage and Heal come at each tick.
	Every  time.Duration      `content:"every,min=100ms,max=1h,default=1s"`
	Damage int                `content:"damage,min=0,max=1000000"`
	Heal   int                `content:"heal,min=0,max=1000000"`
	Absorb int                `content:"absorb,min=0,max=1000000"`
	From   map[string]float64 `content:"from,min=0,max=1000"`
	Speed  float64            `content:"speed,min=0,max=4,default=1"`
	Stun   bool               `content:"stun,client"`
	Add    map[string]float64 `content:"add"`
	Scale  map[string]float64 `content:"scale"`
}

// immunities are the plugin's keys of the content kind "monsters".
type immunities struct {
	Immune []string `content:"immune,ref=effects"`
}

func (v *Service) readContent(c game.Content) {
	c.Decode("effects", &v.effects)
	c.Extend("monsters", &v.monsters)
	for id, e := range v.effects {
		path := "effects." + id
		e.id, e.modifier = id, "effect."+id
		e.modifiers = v.attributes.Modifiers(path, e.Add, e.Scale)
		e.bonus = NewBonus(v.attributes, path+".from", e.From)
		switch {
		case len(e.From) > 0 && e.Damage+e.Heal+e.Absorb == 0:
			c.Errorf(path+".from", "adds to damage, heal or absorb, so one of those must be at least 1")
		case e.Damage+e.Heal > 0 && e.Duration > 0 && e.Duration < e.Every:
			c.Errorf(path+".every", "is longer than the duration, so the effect would never tick")
		}
	}
}
