package game

import (
	"io/fs"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// Content is the game's TOML files, during [Plugin.Setup]. Mistakes in them are
// collected with their file and line, and stop start-up once every plugin has
// been set up, so a plugin need not stop at the first.
type Content interface {
	// Decode registers a kind of content and reads it into dst: a pointer to a
	// map[string]T for tables such as [monsters.wolf], or to a struct for a
	// single table. A field's tag gives its key and rules, as in
	//
	//	Loot string `content:"loot,required,client,ref=loot"`
	//	Size int    `content:"size,min=1,max=9,default=2"`
	//
	// Fields marked client are also sent to clients. An entry that the plugin adds to
	// the map before the game has loaded is a default: references may name it, and
	// clients get it.
	Decode(kind string, dst any)
	// Extend is Decode for keys that the plugin adds to a kind which is not its own,
	// such as a weight for items or a climate for zones.
	Extend(kind string, dst any)
	// Errorf reports a mistake at a path such as "spawns.wolves.count".
	Errorf(path, format string, args ...any)
	// Resolve returns the point on the floor that a place means in a zone, with
	// the yaw and radius of its marker, if it has one. It reports a mistake at
	// path unless one can stand there.
	Resolve(path, zone string, at Place) Marker
	// CheckPlace reports a mistake at path unless one can stand at [x, z] in
	// the zone.
	CheckPlace(path, zone string, at [2]float64)
	// CheckArea reports a mistake at path unless the zone's level has a trigger
	// area of this name.
	CheckArea(path, zone, area string)

	// Levels returns the level curve, which has one level if the content gives none.
	Levels() Levels
	// Files returns the content folder, for files that are not TOML. It may be
	// kept, and shows later edits to a folder on disk.
	Files() fs.FS

	backend.Sealed
}

// Levels is a level curve. Any goroutine may use it.
type Levels interface {
	// Level returns the level that this much experience earns.
	Level(experience int64) int
	// Experience returns the least experience that earns level.
	Experience(level int) int64
	// MaxHealth returns the health that the curve gives at level, or 100 if it gives
	// none. Class and equipment may add to that.
	MaxHealth(level int) int
	// Max returns the highest level.
	Max() int
}
