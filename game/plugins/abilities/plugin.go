package abilities

import (
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "abilities"

// The input actions, whose data is an ability's id.
const (
	// UseAction uses the ability, or begins its cast.
	UseAction = "ability"
	// ReleaseAction ends the cast of a cone or a projectile, with the aim of that moment.
	ReleaseAction = "release"
)

// Use is the action of a fighter using an ability. [game.Before] hooks run before any cast, and
// it is emitted when the ability goes off.
type Use struct {
	User game.Entity
	// Ability is an id in the content.
	Ability string
	// Target may be nil, except for an ability that is aimed at an enemy.
	Target game.Entity
	// Aim is a direction, or for the ground the way from the user's feet to the place. If it
	// is zero, the user aims at Target, or else straight ahead.
	Aim game.Vec3
}

// Landed says that an ability has done its work, at a position. For a projectile that is when
// its flight ends.
type Landed struct {
	User     game.Entity
	Ability  string
	Position game.Vec3
	Targets  []game.Entity
}

// Interrupted says that a cast has ended with no result.
type Interrupted struct {
	User    game.Entity
	Ability string
}

// A Service is what the plugin offers to others: see [game.Use]. Its methods belong on the
// goroutine of the entity's zone.
type Service struct {
	abilities map[string]*ability
	inOrder   []*ability // by level, and then by id

	attributes *attributes.Service
	combat     *combat.Service
	effects    *effects.Service

	granted game.State[game.Player, []string]
	// cooldowns says when each ability is ready again, in Unix milliseconds.
	cooldowns game.State[game.Player, map[string]int64]
	uses      game.Counter
	log       *slog.Logger
}

// Plugin returns the plugin, which brings [effects.Plugin] with it. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{
		ID: ID, Version: "1.0.0", Setup: setup,
		Requires: []string{combat.ID}, Includes: []game.Plugin{attributes.Plugin(), effects.Plugin(), lua.LibraryPlugin()},
	}
}

func setup(s game.Setup) (err error) {
	v := &Service{
		granted:   game.PlayerState[[]string](s, "granted"),
		cooldowns: game.PlayerState[map[string]int64](s, "cooldowns"),
		uses:      s.Counter("uses_total", "Abilities that players and monsters have used."),
		log:       s.Log(),
	}
	if v.attributes, err = game.Use[*attributes.Service](s); err != nil {
		return err
	}
	if v.combat, err = game.Use[*combat.Service](s); err != nil {
		return err
	}
	if v.effects, err = game.Use[*effects.Service](s); err != nil {
		return err
	}
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	v.defineScripts(library)
	v.readContent(s.Content())
	game.Provide(s, v)
	game.ExportState(s, v.granted)
	s.Actions(new(Use))
	s.Events(new(Landed), new(Interrupted))
	s.Serve(rpc.Abilities)
	rpc.CastingComponent.Serve(s)
	rpc.MissileComponent.Serve(s)

	s.HandleAction(UseAction, v.pressed)
	s.HandleAction(ReleaseAction, v.released)
	game.Before(s, v.beforeAction)
	s.System("casts", v.stepCasts)
	v.combat.AddTactic(v.tactic)
	game.On(s, v.gaveUp)

	game.On(s, func(_ game.Zone, e *game.Joined) { v.sendKnown(v.userOf(e.Player)) })
	game.On(s, func(_ game.Zone, e *game.Left) { v.saveCooldowns(e.Player) })
	game.On(s, func(_ game.Zone, e *attributes.LevelChanged) { v.refresh(e.Player) })
	game.On(s, func(_ game.Zone, e *game.ChoiceChanged) { v.refresh(e.Player) })
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) { z.Every(time.Second, func() { v.noticeGrants(z) }) })
	return nil
}

func (v *Service) defineScripts(library *lua.Library) {
	library.Define("use_ability", v.Use)
	library.Define("interrupt_cast", v.Interrupt)
	library.Define("grant_ability", v.Grant)
	library.Define("revoke_ability", v.Revoke)
	library.Define("known_abilities", v.Known)
	library.Define("ability_cooldown", func(e game.Entity, id string) (time.Duration, error) {
		_, err := v.find(id)
		return v.Cooldown(e, id), err
	})
	library.Define("set_ability_cooldown", v.SetCooldown)
}
