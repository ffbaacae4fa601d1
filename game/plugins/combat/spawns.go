package combat

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A species is an entry of the content kind "monsters".
type species struct {
	id   string
	Name string `content:"name,required,client,max=96"`
	// Shape, Color and Size say how clients draw it. Size is in metres.
	Shape string  `content:"shape,client"`
	Color string  `content:"color,client,color,default=#8a7060"`
	Size  float64 `content:"size,client,min=0.1,max=10,default=1"`

	Level    int           `content:"level,min=1,max=255,default=1"`
	Health   int           `content:"health,required,min=1,max=1000000000"`
	Damage   int           `content:"damage,min=0,max=1000000"`
	Reach    float64       `content:"reach,min=0.5,max=20,default=2"`
	Cooldown time.Duration `content:"cooldown,min=500ms,max=1m,default=1.6s"`
	Speed    float64       `content:"speed,min=0,max=20,default=4"`
	// Sight is how near a player must come to be attacked. At 0 it only fights back.
	Sight float64 `content:"sight,client,min=0,max=48"`
	// SeenFrom is how far away players see it from, if that is past the zone's sight.
	SeenFrom float64 `content:"seen_from,min=0,max=50000"`
	// Leash is how far it chases from where the chase began.
	Leash float64 `content:"leash,min=1,max=200,default=25"`

	Experience int64  `content:"experience,min=0,max=1000000000"`
	Loot       string `content:"loot,ref=loot"`
}

// A spawn is an entry of the content kind "spawns": monsters that live within
// Radius of a place.
type spawn struct {
	id      string
	Monster string     `content:"monster,required,ref=monsters"`
	Zone    string     `content:"zone,required,ref=zones"`
	At      game.Place `content:"at,required"`
	// Radius is by default that of the marker At, or else defaultSpawnRadius.
	Radius  *float64      `content:"radius,min=0,max=2048"`
	Count   int           `content:"count,min=1,max=10000,default=1"`
	Respawn time.Duration `content:"respawn,min=1s,max=24h,default=30s"`

	place game.Marker
}

const defaultSpawnRadius = 10

// maxMonsters is the most that content may put in one zone.
const maxMonsters = 10_000

func (c *combat) readMonsters(content game.Content) {
	content.Decode("monsters", &c.species)
	for id, s := range c.species {
		s.id = id
	}
	var spawns map[string]*spawn
	content.Decode("spawns", &spawns)
	population := map[string]int{}
	for _, id := range slices.Sorted(maps.Keys(spawns)) {
		s := spawns[id]
		s.id = id
		s.place = content.Resolve("spawns."+id+".at", s.Zone, s.At)
		if s.Radius != nil {
			s.place.Radius = *s.Radius
		} else if s.At.Marker == "" {
			s.place.Radius = defaultSpawnRadius
		}
		if population[s.Zone] += s.Count; population[s.Zone] > maxMonsters {
			content.Errorf("spawns."+id+".count", "brings %s to more than %d monsters", s.Zone, maxMonsters)
		}
		c.spawns = append(c.spawns, s)
	}
}

func (c *combat) populate(z game.Zone) {
	for _, s := range c.spawns {
		if s.Zone == z.ID() {
			for n := range s.Count {
				c.spawnOne(z, s, fmt.Sprintf("spawns.%s.%d", s.id, n))
			}
		}
	}
}

// spawnOne adds one of a spawn's monsters, which has the same key on every node.
func (c *combat) spawnOne(z game.Zone, s *spawn, key string) {
	kind := c.species[s.Monster]
	home := randomPlace(z, s.place.Position, s.place.Position, s.place.Radius)
	e, err := z.Spawn(game.Spawn{Name: kind.Name, Key: key, Position: home, Yaw: z.Rand().Float64() * 2 * math.Pi})
	if err != nil {
		c.report("spawn a monster; trying again later", "monster", s.Monster, "zone", z.ID(), "error", err)
		z.After(s.Respawn, func() { c.spawnOne(z, s, key) })
		return
	}
	m := game.Set(e, monster{entity: e, species: kind, spawn: s, key: key, home: e.Position()})
	hitbox := game.Hitbox{Radius: kind.Size / 2, Height: kind.Size * heightPerSize}
	if err := errors.Join(rpc.MonsterComponent.Set(e, rpc.Monster{ID: kind.id}), e.SetHitbox(hitbox)); err != nil {
		c.report("show a monster", "monster", s.Monster, "error", err)
	}
	if err := e.SetSight(kind.SeenFrom); err != nil {
		c.report("show a monster from afar", "monster", s.Monster, "error", err)
	}
	m.setHealth(kind.Health)

	pop := game.Local[population](z)
	pop.fastest, pop.largest = max(pop.fastest, kind.Speed), max(pop.largest, kind.Size)
	if m.rest(z, pop); m.stance == sidestepping && e.Teleport(m.spot) == nil {
		m.stance, m.home = standing, e.Position()
	}
}

// removed replaces a monster, whether it died or another plugin took it away.
func (c *combat) removed(z game.Zone, e *game.Removed) {
	if m := game.Get[monster](e.Entity); m != nil {
		m.state = dead
		z.After(m.spawn.Respawn, func() { c.spawnOne(z, m.spawn, m.key) })
	}
}
