package effects

import (
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "effects"

// Apply is the action of putting an effect on a fighter. [game.Before] hooks may change Duration.
type Apply struct {
	// Source may be nil. Its attributes set the effect's strength, and it has the credit for ticks.
	Source, Target game.Entity
	// Effect is an id in the content.
	Effect string
	// Duration is by default the content's. 0 in a hook means no end.
	Duration time.Duration
}

// Ticked says that an effect's interval has passed, whether or not it hurts or heals.
type Ticked struct {
	// Source is nil if there was none, or it has left the zone.
	Source, Target game.Entity
	Effect         string
	Stacks         int
}

// Ended says that a fighter has an effect no more. It does not come when one leaves the zone.
type Ended struct {
	Target game.Entity
	Effect string
	// Expired is true if its time ran out.
	Expired bool
}

// A Service is what the plugin offers to others: see [game.Use]. Its methods belong on the
// goroutine of the entity's zone.
type Service struct {
	effects    map[string]*effect
	monsters   map[string]immunities
	attributes *attributes.Service
	combat     *combat.Service
	saved      game.State[game.Player, []savedEffect]
	running    game.Gauge
	log        *slog.Logger
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{
		ID: ID, Version: "1.0.0", Setup: setup,
		Requires: []string{combat.ID}, Includes: []game.Plugin{attributes.Plugin(), lua.LibraryPlugin()},
	}
}

func setup(s game.Setup) (err error) {
	v := &Service{
		saved:   game.PlayerState[[]savedEffect](s, "active"),
		running: s.Gauge("running", "Effects that players and monsters have."),
		log:     s.Log(),
	}
	if v.attributes, err = game.Use[*attributes.Service](s); err != nil {
		return err
	}
	if v.combat, err = game.Use[*combat.Service](s); err != nil {
		return err
	}
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	library.Define("apply_effect", v.Apply)
	library.Define("remove_effect", func(e game.Entity, id string) (bool, error) { return v.Remove(e, id), v.checkID(id) })
	library.Define("effect_stacks", func(e game.Entity, id string) (int, error) { return v.Stacks(e, id), v.checkID(id) })
	library.Define("effects_on", v.On)

	v.readContent(s.Content())
	game.Provide(s, v)
	s.Actions(new(Apply))
	s.Events(new(Ticked), new(Ended))
	s.Serve(rpc.Effects)
	rpc.AffectedComponent.Serve(s)

	v.combat.AddShield(v.absorb)
	game.On(s, func(_ game.Zone, e *combat.Death) { v.clear(e.Entity) })
	game.On(s, func(_ game.Zone, e *combat.GaveUp) { v.clear(e.Entity) })
	game.On(s, func(_ game.Zone, e *game.Joined) { v.bearerOf(e.Player) })
	game.On(s, func(_ game.Zone, e *game.Left) { v.save(e.Player) })
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) { z.Every(saveEvery, func() { v.saveAll(z) }) })
	game.On(s, func(z game.Zone, _ *game.ZoneClosing) { v.count(z, 0) })
	s.System("effects", v.step)
	return nil
}
