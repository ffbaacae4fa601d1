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

// A spawn is an entry of the content kind "spawns": monsters that live within
// Radius of a place.
type spawn struct {
	id      string
	Monster string     `content:"monster,required,ref=monsters"`
	Zone    string     `content:"zone,required,ref=zones"`
	At      game.Place `content:"at,required"`
	// Radius is by default that of the marker At, or else defaultSpawnRadius.
	Radius *float64 `content:"radius,min=0,max=2048"`
	Count  int      `content:"count,min=1,max=10000,default=1"`
	// Respawn is 0 only for a monster of [Service.Spawn].
	Respawn time.Duration `content:"respawn,min=1s,max=720h,default=30s"`
	// Patrol lists the places that it walks to in turn, and then home.
	Patrol []game.Place `content:"patrol"`

	place  game.Marker
	patrol []game.Vec3
}

const defaultSpawnRadius = 10

// maxMonsters is the most that content may put in one zone.
const maxMonsters = 10_000

func (s *spawn) key(n int) string { return fmt.Sprintf("spawns.%s.%d", s.id, n) }

func (v *Service) readSpawns(content game.Content) {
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
		for i, at := range s.Patrol {
			s.patrol = append(s.patrol, content.Resolve(fmt.Sprintf("spawns.%s.patrol.%d", id, i), s.Zone, at).Position)
		}
		if population[s.Zone] += s.Count; population[s.Zone] > maxMonsters {
			content.Errorf("spawns."+id+".count", "brings %s to more than %d monsters", s.Zone, maxMonsters)
		}
		v.spawns = append(v.spawns, s)
	}
}

// Spawn adds a monster of the content, whose home is at. It is not replaced when it dies.
func (v *Service) Spawn(z game.Zone, monster string, at game.Vec3) (game.Entity, error) {
	if v.species[monster] == nil {
		return nil, fmt.Errorf("the content has no [monsters.%.64s]", monster)
	}
	m, err := v.spawn(z, &spawn{Monster: monster, place: game.Marker{Position: at}}, "")
	if err != nil {
		return nil, err
	}
	v.wake(z, m)
	return m.entity, nil
}

// MonsterID returns a monster's id in the content, or "" for any other entity.
func (v *Service) MonsterID(e game.Entity) string {
	if m := game.Get[monster](e); m != nil {
		return m.species.id
	}
	return ""
}

func (v *Service) spawn(z game.Zone, s *spawn, key string) (*monster, error) {
	kind, home := v.species[s.Monster], s.place.Position
	if s.Respawn > 0 {
		home = randomPlace(z, home, home, s.place.Radius)
	}
	e, err := z.Spawn(game.Spawn{Name: kind.Name, Key: key, Position: home, Yaw: z.Rand().Float64() * 2 * math.Pi})
	if err != nil {
		return nil, err
	}
	f := &fighter{entity: e, sheet: v.attributes.Give(e, kind.template)}
	m := game.Set(e, monster{fighter: f, species: kind, spawn: s, key: key, home: e.Position()})
	f.monster = m
	game.Set(e, fighting{f})
	hitbox := game.Hitbox{Radius: kind.Size / 2, Height: kind.Size * heightPerSize}
	if err := errors.Join(rpc.MonsterComponent.Set(e, rpc.Monster{ID: kind.id}), e.SetHitbox(hitbox), e.SetSight(kind.SeenFrom)); err != nil {
		v.log.Error("show a monster", "monster", s.Monster, "error", err)
	}
	v.restore(f)
	v.showVitals(f)

	pop := game.Local[population](z)
	pop.fastest, pop.largest = max(pop.fastest, kind.Speed), max(pop.largest, kind.Size)
	if m.rest(z, pop); m.stance == sidestepping && e.Teleport(m.spot) == nil {
		m.stance, m.home = standing, e.Position()
	}
	return m, nil
}
