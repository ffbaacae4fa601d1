package attributes

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "attributes"

// Health is the id of the resource that is a player's [game.Stats.Health]. Nothing
// regenerates on a sheet that has none left.
const Health = "health"

// Changed says that an attribute has another value, or a resource another value or
// maximum, whoever changed it. Max is 0 for what is not a resource.
type Changed struct {
	Entity        game.Entity
	Attribute     string
	Old, New, Max float64
}

// LevelChanged says that a player has another level.
type LevelChanged struct {
	Player   game.Player
	Old, New int
}

// ExperienceGained is the action of [Sheet.AddExperience]. [game.Before] hooks may
// change Amount.
type ExperienceGained struct {
	Player game.Player
	Amount int64 `lua:"round"`
}

// A Service is what the plugin offers to others: see [game.Use]. Methods that take a
// path are for [game.Plugin.Setup], and report mistakes at that path of the content.
type Service struct {
	content game.Content
	levels  game.Levels
	saved   game.State[game.Player, saved]

	definitions map[string]Definition
	// byID has every attribute that was named during set-up, and all is the same by index.
	byID map[string]*attribute
	all  []*attribute
	// checks run once every plugin has had its say, and so does the rest of [Service.load].
	checks    []func()
	templates []*Template
	loaded    bool

	// computed has each attribute after those that it is derived from.
	computed     []*attribute
	regenerating []*attribute
	// health is nil in a game that has none. healthByLevel says that the level curve gives its base.
	health        *attribute
	healthByLevel bool
	classes       map[string]*class
	classIDs      []string
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Includes: []game.Plugin{lua.LibraryPlugin()}, Setup: setup}
}

func setup(s game.Setup) error {
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	v := &Service{
		content: s.Content(), levels: s.Content().Levels(), byID: map[string]*attribute{},
		saved: game.PlayerState[saved](s, "sheet"),
	}
	v.readAttributes()
	v.readClasses(s)
	s.OnLoaded(func(game.Loaded) error {
		v.load()
		v.addStats(s)
		return nil
	})
	game.Provide(s, v)
	game.ExportState(s, v.saved)
	v.defineScripts(library)
	s.Events(new(Changed), new(LevelChanged))
	s.Actions(new(ExperienceGained))
	s.Serve(rpc.Attributes)
	rpc.ClassComponent.Serve(s)

	game.On(s, func(_ game.Zone, e *game.Joined) { v.Of(e.Player) })
	game.On(s, func(_ game.Zone, e *game.StatsChanged) { v.Of(e.Player).followStats() })
	game.On(s, v.choiceChanged)
	game.On(s, func(_ game.Zone, e *game.Left) { v.Of(e.Player).leave() })
	return nil
}

// Levels returns the level curve.
func (v *Service) Levels() game.Levels { return v.levels }

// Of returns e's sheet. Every player in a zone has one. Any other entity has none until
// [Service.Give]. The pointer may be kept.
func (v *Service) Of(e game.Entity) *Sheet {
	if sheet := game.Get[Sheet](e); sheet != nil {
		return sheet
	}
	if p, isPlayer := e.(game.Player); isPlayer && p.Present() {
		return v.enter(p)
	}
	return nil
}
