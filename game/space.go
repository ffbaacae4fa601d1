package game

// Space is the shape of a zone: its baked level, or its generated island. It is
// part of [Zone]. An island has no markers, areas or doors.
type Space interface {
	// HasLevel reports whether the zone is a baked level, and not an island.
	HasLevel() bool
	// Bounds returns the least and the greatest corner of the box round the zone.
	Bounds() (least, greatest Vec3)
	// Size returns the longer side of that box, along the ground. On an island,
	// X and Z run from 0 to Size.
	Size() float64
	// Sight returns how far players see, in metres along the ground.
	Sight() float64
	// PixelsPerMetre returns the scale of a 2D level, or 0 in 3D. The pixel
	// (x, y) is the position (x, 0, y) divided by the scale.
	PixelsPerMetre() float64
	// SpawnPoint returns where new players appear.
	SpawnPoint() Vec3
	// Ground returns the floor under at, and whether one can stand there: inside
	// the zone, out of deep water, and clear of walls and trees. On an island
	// the height of at does not matter.
	Ground(at Vec3) (ground Vec3, free bool)

	// Ray returns the first point at which the line from one position to another
	// enters something solid. Entities do not stop it.
	Ray(from, to Vec3) (hit Vec3, blocked bool)
	// LineOfSight reports whether nothing solid is between the eyes of two bodies
	// that stand at these positions.
	LineOfSight(from, to Vec3) bool
	// Path returns the corners of a way to walk, ending at to. It fails with
	// [ErrNoPath], or with [ErrBusy] once the zone has used this tick's budget
	// for path-finding. To move an entity, [Entity.Navigate] is simpler.
	Path(from, to Vec3) ([]Vec3, error)

	// Marker returns the level's marker with this name.
	Marker(name string) (Marker, bool)
	// Markers returns all the level's markers.
	Markers() []Marker
	// InArea reports whether e touches the trigger area with this name.
	InArea(e Entity, area string) bool
	// DoorOpen reports whether the door with this name is open.
	DoorOpen(name string) bool
	// SetDoor opens or closes a door in this copy of the zone, and emits
	// [DoorChanged] if that is a change. Whoever stands in a closing door is moved
	// aside. Doors are not saved: each copy starts with them as they were baked.
	SetDoor(name string, open bool) error
}

// ErrNoPath means that no way leads to a position.
const ErrNoPath Denial = "There is no way there."

// Progress is the result of one tick of [Entity.Navigate].
type Progress string

// The results of [Entity.Navigate].
const (
	// Moving means that the entity is on its way, or waits for its path.
	Moving Progress = "moving"
	// Arrived means that the entity is at the goal.
	Arrived Progress = "arrived"
	// Unreachable means that no way leads to the goal at present.
	Unreachable Progress = "unreachable"
)

// The events of a level.
type (
	// AreaEntered says that a player has come to touch a trigger area. Exactly one
	// [AreaLeft] follows, at the latest just before the player's [Left].
	AreaEntered struct {
		Player Player
		Area   string
	}

	// AreaLeft says that a player touches a trigger area no more.
	AreaLeft struct {
		Player Player
		Area   string
	}

	// DoorChanged says that [Space.SetDoor] has opened or closed a door.
	DoorChanged struct {
		Door string
		Open bool
	}

	// Fell says that an entity fell out of the world, and has been put back where
	// it last stood.
	Fell struct{ Entity Entity }
)
