package content

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/terrain"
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
	// Spawn is the x and z where characters enter and come back to life.
	Spawn   [2]float64 `content:"spawn,required,client"`
	Terrain Terrain    `content:"terrain,client"`
	Look    Look       `content:"look,client"`
	Portals []Portal   `content:"portals,client"`

	// Ground is grown from Terrain. It is nil if that has a mistake.
	Ground *terrain.Terrain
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

// A Portal takes whoever stays within Radius of it for Delay to another place.
type Portal struct {
	Name   string        `content:"name,required,client"`
	At     [2]float64    `content:"at,required,client"`
	Radius float64       `content:"radius,client,min=0.5,max=32,default=1.5"`
	Delay  time.Duration `content:"delay,client,min=0,max=1m"`
	To     string        `content:"to,required,client,ref=zones"`
	// Arrive is nil for the spawn point of the zone To.
	Arrive *[2]float64 `content:"arrive"`
	// Private leads each character to an instance of their own.
	Private bool `content:"private"`
}

// Zone returns the zone with this id, or nil.
func (s *Set) Zone(id string) *Zone { return s.zones[id] }

// Map draws the zone from above as a PNG, x to the right and z down.
func (z *Zone) Map() []byte {
	const side = 512
	l := z.Look
	picture := z.Ground.Image(side, terrain.Palette{
		Water: rgb(l.Water), Sand: rgb(l.Sand), Grass: rgb(l.Grass),
		Rock: rgb(l.Rock), Peak: rgb(l.Peak), Leaves: rgb(l.Leaves),
	})
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes every write.
	return file.Bytes()
}

// rgb converts a colour that the decoder has checked.
func rgb(text string) color.RGBA {
	v, _ := strconv.ParseUint(text[1:], 16, 24)
	return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255}
}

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
		s.grow(zone)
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
		s.checkArrival("zones."+zone.ID+".spawn", zone.ID, zone.Spawn)
		for i, portal := range zone.Portals {
			path := fmt.Sprintf("zones.%s.portals.%d", zone.ID, i)
			s.CheckPlace(path+".at", zone.ID, portal.At)
			if portal.Arrive != nil {
				s.checkArrival(path+".arrive", portal.To, *portal.Arrive)
			}
		}
	}
}

func (s *Set) grow(zone *Zone) {
	path, t := "zones."+zone.ID+".terrain", zone.Terrain
	if !s.sound(path) {
		return
	}
	var err error
	zone.Ground, err = terrain.New(terrain.Params{
		Seed: uint32(t.Seed), Size: t.Size, Height: t.Height, Water: t.Water, Trees: t.Trees,
	})
	if bad, ok := errors.AsType[*terrain.ParamError](err); ok {
		s.Reportf(path+"."+bad.Field, "must be %s", bad.Want)
	}
}

// CheckPlace reports the value at path unless the point at, an x and a z, is
// somewhere that a character can stand in a zone. An unknown zone is left for
// the check of references.
func (s *Set) CheckPlace(path, zoneID string, at [2]float64) {
	zone := s.zones[zoneID]
	if zone == nil || zone.Ground == nil {
		return
	}
	ground, x, z := zone.Ground, at[0], at[1]
	switch tree, near := ground.TreeNear(x, z); {
	case !ground.Contains(x, z):
		s.Reportf(path, "is outside %s, whose x and z run from 0 to %g", zoneID, ground.Size())
	case ground.Height(x, z) < ground.Water():
		s.Reportf(path, "is under water in %s", zoneID)
	case near && math.Hypot(x-tree.X, z-tree.Z) < tree.Radius+0.5:
		s.Reportf(path, "is inside a tree in %s; move it a metre or two", zoneID)
	}
}

// checkArrival also refuses a place from which a portal would send whoever
// arrives straight on.
func (s *Set) checkArrival(path, zoneID string, at [2]float64) {
	s.CheckPlace(path, zoneID, at)
	if zone := s.zones[zoneID]; zone != nil && s.sound("zones."+zoneID+".portals") {
		for _, portal := range zone.Portals {
			if math.Hypot(at[0]-portal.At[0], at[1]-portal.At[1]) <= portal.Radius {
				s.Reportf(path, "is inside the portal %q", portal.Name)
			}
		}
	}
}
