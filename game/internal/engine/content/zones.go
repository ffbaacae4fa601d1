package content

import (
	"errors"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// maxZones bounds the memory that terrain takes: up to 2 MiB a zone.
const maxZones = 1000

// A Zone is one region of the world.
type Zone struct {
	ID   string
	Name string `content:"name,required,client"`
	// Start marks the zone where new characters enter.
	Start bool `content:"start,client"`
	// Cap is the most players in one copy of the zone, or 0 for the node's cap.
	Cap int `content:"cap,min=1,max=1000000"`
	// Sight is how far players see, in metres along the ground.
	Sight float64 `content:"sight,min=4,max=1000,default=64"`
	// Spawn is where characters enter and come back to life.
	Spawn game.Place `content:"spawn,client"`
	// LevelFile is the path of a baked level, which stands in for Terrain.
	LevelFile string   `content:"level"`
	Terrain   Terrain  `content:"terrain,client"`
	Look      Look     `content:"look,client"`
	Portals   []Portal `content:"portals,client"`

	// Space is the level or the island, and nil if that has a mistake.
	Space space.Space
	// One of Level and Island is nil.
	Level  *Level
	Island *terrain.Terrain
	// SpawnPoint is what Spawn resolves to.
	SpawnPoint game.Marker
}

// Terrain is [terrain.Params] as content. That package checks the ranges.
type Terrain struct {
	Seed   int64   `content:"seed,client,min=0,max=4294967295"`
	Size   int     `content:"size,client,default=512"`
	Height float64 `content:"height,client"`
	Water  float64 `content:"water,client"`
	Trees  float64 `content:"trees,client"`
}

// Look is how clients draw a zone. The server uses it for maps.
type Look struct {
	Sky        string  `content:"sky,client,color,default=#3f7fd0"`
	Horizon    string  `content:"horizon,client,color,default=#c4dcee"`
	Sun        string  `content:"sun,client,color,default=#fff2d8"`
	SunHeight  float64 `content:"sun_height,client,min=0,max=90,default=48"`
	Fog        string  `content:"fog,client,color,default=#c4dcee"`
	FogDensity float64 `content:"fog_density,client,min=0,max=1,default=0.003"`
	Water      string  `content:"water,client,color,default=#2a79a8"`
	Sand       string  `content:"sand,client,color,default=#d9c791"`
	Grass      string  `content:"grass,client,color,default=#5f9444"`
	Rock       string  `content:"rock,client,color,default=#7f7a72"`
	Peak       string  `content:"peak,client,color,default=#d8dcd8"`
	Leaves     string  `content:"leaves,client,color,default=#37752f"`
	Trunk      string  `content:"trunk,client,color,default=#654830"`
	Tree       string  `content:"tree,client,oneof=round|pine,default=round"`
}

// Zone returns the zone with this id, or nil.
func (s *Set) Zone(id string) *Zone { return s.zones[id] }

func (s *Set) readZones() {
	s.Decode("zones", &s.zones)
	switch {
	case len(s.zones) == 0:
		s.Reportf("zones", "is missing: no .toml file here defines a zone, such as [zones.island]")
		return
	case len(s.zones) > maxZones:
		s.Reportf("zones", "has more than %d entries", maxZones)
		return
	}
	for _, id := range slices.Sorted(maps.Keys(s.zones)) {
		zone := s.zones[id]
		zone.ID = id
		if zone.LevelFile == "" {
			s.growIsland(zone)
		} else {
			s.loadLevel(zone)
		}
		switch {
		case !zone.Start:
			s.Zones = append(s.Zones, zone)
		case len(s.Zones) > 0 && s.Zones[0].Start:
			s.Reportf("zones."+id+".start", "is true, but %s is the start zone already", s.Zones[0].ID)
			s.Zones = append(s.Zones, zone)
		default:
			s.Zones = slices.Insert(s.Zones, 0, zone)
		}
	}
	if len(s.Zones) == 1 {
		s.Zones[0].Start = true
	} else if !s.Zones[0].Start {
		s.Reportf("zones", "needs one zone with start = true, where new characters enter")
	}
	for _, zone := range s.Zones {
		s.placePortals(zone)
	}
	for _, zone := range s.Zones {
		s.placeSpawnPoint(zone)
		s.placeArrivals(zone)
	}
}

// placeSpawnPoint resolves the zone's spawn, which by default is its level's
// first spawn marker.
func (s *Set) placeSpawnPoint(zone *Zone) {
	path := "zones." + zone.ID + ".spawn"
	switch {
	case zone.Spawn.Marker != "" || zone.Spawn.Coordinates != nil:
	case zone.LevelFile == "":
		s.Reportf(path, "is missing")
	case zone.Level != nil:
		first := slices.IndexFunc(zone.Level.Markers, func(m level.Marker) bool { return m.Kind == level.Spawn })
		if first < 0 {
			s.Reportf(path, "is missing, and %s has no spawn point; set a marker's Kind to spawn and bake again, or give a place here", zone.LevelFile)
			return
		}
		zone.Spawn.Marker = zone.Level.Markers[first].Name
	}
	zone.SpawnPoint = s.resolveArrival(path, zone.ID, zone.Spawn)
}

func (s *Set) growIsland(zone *Zone) {
	path, t := "zones."+zone.ID+".terrain", zone.Terrain
	if !s.valid(path) {
		return
	}
	island, err := terrain.New(terrain.Params{
		Seed: uint32(t.Seed), Size: t.Size, Height: t.Height, Water: t.Water, Trees: t.Trees,
	})
	if bad, ok := errors.AsType[*terrain.ParamError](err); ok {
		s.Reportf(path+"."+bad.Field, "must be %s", bad.Want)
		return
	}
	zone.Island, zone.Space = island, space.NewIsland(island, s.Movement.Profiles[0])
}
