package combat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "combat"

// Hit is the action of a blow landing. [game.Before] hooks may change Damage.
type Hit struct {
	Attacker, Target game.Entity
	Damage           int
}

// Killed says that a monster has died. Player has the credit: the first who
// struck it, if they are still near, and otherwise the last.
type Killed struct {
	Player game.Player
	// Monster is its id in the content.
	Monster string
	Entity  game.Entity
}

// Died says that a player's health has reached 0.
type Died struct{ Player game.Player }

// Revived says that a dead player is alive again.
type Revived struct{ Player game.Player }

// rules is the content table "combat".
type rules struct {
	// Damage is that of a level 1 player's bare hands.
	Damage         int           `content:"damage,min=0,max=1000000,default=6"`
	DamagePerLevel int           `content:"damage_per_level,min=0,max=1000,default=1"`
	Reach          float64       `content:"reach,client,min=0.5,max=20,default=2.8"`
	Cooldown       time.Duration `content:"cooldown,client,min=200ms,max=1m,default=700ms"`
	Respawn        time.Duration `content:"respawn,client,min=0,max=1h,default=5s"`
	// A player who has been unhurt for Rest regains Recovery of their full health
	// each second.
	Rest     time.Duration `content:"rest,min=0,max=1h,default=10s"`
	Recovery float64       `content:"recovery,min=0,max=1,default=0.04"`
}

// combat is the plugin. It does not change after set-up, so all zones share it.
type combat struct {
	rules   rules
	species map[string]*species
	spawns  []*spawn // in order of id
	levels  game.Levels
	items   *inventory.Service
	// knownLevel is the level that the plugin last saw, less one, by which it
	// tells a level that was edited from one that experience has left behind.
	knownLevel game.State[game.Player, int]

	kills, deaths  game.Counter
	awake, chasing game.Gauge
	report         func(msg string, args ...any)
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{inventory.ID}, Setup: setup}
}

func setup(s game.Setup) error {
	items, err := game.Use[*inventory.Service](s)
	if err != nil {
		return err
	}
	s.Actions(new(Hit), new(Reward))
	s.Events(new(Killed), new(Died), new(Revived))
	c := &combat{
		items:      items,
		levels:     s.Content().Levels(),
		knownLevel: game.PlayerState[int](s, "levels_gained"),
		kills:      s.Counter("kills_total", "Monsters killed."),
		deaths:     s.Counter("deaths_total", "Deaths of players."),
		awake:      s.Gauge("awake_monsters", "Monsters that have a player near, and so are being simulated."),
		chasing:    s.Gauge("chasing_monsters", "Monsters that are chasing or fighting a player."),
		report:     s.Log().Error,
	}
	s.Content().Decode("combat", &c.rules)
	c.readMonsters(s.Content())

	rpc.VitalsComponent.Serve(s)
	game.On(s, c.joined)
	game.On(s, c.statsChanged)
	game.Before(s, c.beforeUse)
	game.On(s, c.used)
	game.Before(s, func(_ game.Zone, a *inventory.PickUp) error { return checkAlive(a.Player) })
	game.Before(s, func(_ game.Zone, a *game.Travel) error { return checkAlive(a.Player) })
	s.Serve(rpc.Combat)
	s.HandleAction(AttackAction, c.attack)

	rpc.MonsterComponent.Serve(s)
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) {
		c.populate(z)
		z.Every(time.Second, func() {
			c.updateAwake(z)
			c.recoverHealth(z)
		})
	})
	game.On(s, c.removed)
	game.On(s, func(z game.Zone, _ *game.ZoneClosing) {
		pop := game.Local[population](z)
		c.awake.Add(-float64(len(pop.awake)))
		c.chasing.Add(-float64(pop.chasing))
	})
	s.System("monsters", c.stepMonsters)
	return nil
}
