package lua

import "github.com/waystone-mmo/waystone/game"

// spaceFunctions are those of the table zone that know its level or island.
var spaceFunctions = map[string]any{
	"size":             game.Zone.Size,
	"sight":            game.Zone.Sight,
	"bounds":           game.Zone.Bounds,
	"pixels_per_metre": game.Zone.PixelsPerMetre,
	"spawn_point":      game.Zone.SpawnPoint,
	"ground":           game.Zone.Ground,
	"line_of_sight":    game.Zone.LineOfSight,
	"path":             game.Zone.Path,
	"markers":          game.Zone.Markers,
	"in_area":          game.Zone.InArea,
	"door_open":        game.Zone.DoorOpen,
	"set_door":         game.Zone.SetDoor,
	"ray":              func(z game.Zone, from, to game.Vec3) *game.Vec3 { return orNil(z.Ray(from, to)) },
	"marker":           func(z game.Zone, name string) *game.Marker { return orNil(z.Marker(name)) },
}

func orNil[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}
