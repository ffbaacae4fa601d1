package combat

import (
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "combat"

// rules is the content table "combat".
type rules struct {
	// Damage is that of a level 1 player's bare hands.
	Damage         int           `content:"damage,min=0,max=1000000,default=6"`
	DamagePerLevel int           `content:"damage_per_level,min=0,max=1000,default=1"`
	Spread         float64       `content:"spread,min=0,max=1,default=0.2"`
	Reach          float64       `content:"reach,client,min=0.5,max=20,default=2.8"`
	Cooldown       time.Duration `content:"cooldown,client,min=200ms,max=1m,default=700ms"`
	Respawn        time.Duration `content:"respawn,client,min=0,max=1h,default=5s"`
	// A player who has been unhurt for Rest regains Recovery of their full health
	// each second.
	Rest     time.Duration `content:"rest,min=0,max=1h,default=10s"`
	Recovery float64       `content:"recovery,min=0,max=1,default=0.04"`
	// Linger is how long a character stays in a fight that its player has quit.
	Linger time.Duration `content:"linger,min=0,max=1m,default=10s"`
}

// zoneRules are the plugin's keys of the content kind "zones".
type zoneRules struct {
	PvP bool `content:"pvp,client"`
}

// A Service is what the plugin offers to others: see [game.Use]. Methods that take an
// entity or a zone belong on that zone's goroutine.
type Service struct {
	rules   rules
	zones   map[string]zoneRules
	species map[string]*species
	spawns  []*spawn // in order of id

	items                 *inventory.Service
	attributes            *attributes.Service
	health, damage, armor attributes.Attribute
	savedRespawns         game.State[game.Zone, respawnTimes]

	shields []func(*Hit) int
	tactics []Tactic

	kills, deaths  game.Counter
	awake, chasing game.Gauge
	log            *slog.Logger
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{
		ID: ID, Version: "1.1.0", Setup: setup,
		Requires: []string{inventory.ID}, Includes: []game.Plugin{attributes.Plugin(), lua.LibraryPlugin()},
	}
}

func setup(s game.Setup) (err error) {
	v := &Service{
		savedRespawns: game.ZoneState[respawnTimes](s, "respawns"),
		kills:         s.Counter("kills_total", "Monsters killed."),
		deaths:        s.Counter("deaths_total", "Deaths of players."),
		awake:         s.Gauge("awake_monsters", "Monsters that have a player near, and so are being simulated."),
		chasing:       s.Gauge("chasing_monsters", "Monsters that are chasing or fighting a player."),
		log:           s.Log(),
	}
	if v.items, err = game.Use[*inventory.Service](s); err != nil {
		return err
	}
	if v.attributes, err = game.Use[*attributes.Service](s); err != nil {
		return err
	}
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	v.readContent(s.Content())
	v.defineScripts(library)
	game.Provide(s, v)
	s.Actions(new(Hit), new(Heal), new(Hostility), new(Reward))
	s.Events(new(Killed), new(Died), new(Revived), new(Death), new(Engaged), new(PhaseChanged), new(GaveUp))

	s.Serve(rpc.Combat)
	rpc.VitalsComponent.Serve(s)
	game.On(s, v.attributeChanged)
	v.setUpPlayers(s)
	v.setUpMonsters(s)
	return nil
}

func (v *Service) readContent(c game.Content) {
	c.Decode("combat", &v.rules)
	c.Extend("zones", &v.zones)
	c.Decode("monsters", &v.species)

	peaceful := len(v.species) == 0
	for _, zone := range v.zones {
		peaceful = peaceful && !zone.PvP
	}
	v.health = v.attributes.Default(attributes.Health, attributes.Definition{Name: "Health", Base: 100, Resource: true, Hidden: peaceful})
	v.damage = v.attributes.Default("damage", attributes.Definition{
		Name: "Damage", Base: float64(v.rules.Damage), PerLevel: float64(v.rules.DamagePerLevel), Hidden: peaceful,
	})
	v.armor = v.attributes.Default("armor", attributes.Definition{Name: "Armor", Hidden: peaceful})

	for id, kind := range v.species {
		v.prepareSpecies(c, id, kind)
	}
	v.readSpawns(c)
}

func (v *Service) setUpPlayers(s game.Setup) {
	game.On(s, v.joined)
	game.On(s, v.left)
	game.On(s, func(_ game.Zone, e *game.StatsChanged) { v.sendStats(v.fighterOf(e.Player)) })
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) { z.Every(time.Second, func() { v.tendPlayers(z) }) })
	game.Before(s, v.beforeUse)
	game.On(s, v.used)
	game.Before(s, func(_ game.Zone, a *inventory.PickUp) error { return v.CanAct(a.Player) })
	game.Before(s, v.beforeTravel)
	game.Before(s, v.beforeAction)
	s.HandleAction(AttackAction, v.attack)
}

func (v *Service) setUpMonsters(s game.Setup) {
	rpc.MonsterComponent.Serve(s)
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) {
		v.populate(z)
		z.Every(time.Second, func() { v.updateAwake(z) })
	})
	game.On(s, v.removed)
	game.On(s, v.saveRespawns)
	game.On(s, func(z game.Zone, _ *game.ZoneClosing) {
		pop := game.Local[population](z)
		v.awake.Add(-float64(len(pop.awake)))
		v.chasing.Add(-float64(pop.chasing))
	})
	s.System("monsters", v.stepMonsters)
}
