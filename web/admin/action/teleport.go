package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// maxHeight is over and under any level, in metres.
const maxHeight = 100_000

// A Destination is a marker or a point in a zone, or with neither its spawn point.
type Destination struct {
	// Zone is empty for the one that the character is in.
	Zone   string `json:"zone"`
	Marker string `json:"marker"`
	// The point is in metres, and Y is nil to find the floor. In a 2D level, X and Y
	// with no Z are in pixels.
	X *float64 `json:"x"`
	Y *float64 `json:"y"`
	Z *float64 `json:"z"`
}

// Teleport moves a character, online or not.
var Teleport = define(Action[Destination]{
	Name: "teleport", Role: rules.Moderator,
	API: "POST /characters/{id}/teleport", Form: "/characters/{id}/teleport", FormID: "teleport",
	Do: func(ctx context.Context, tx *Tx, to Destination) (Result, error) {
		c, err := tx.targetCharacter(ctx, tx.ID)
		if err != nil {
			return Result{}, err
		}
		zone := tx.Staff.Content.Zone(cmp.Or(to.Zone, c.Zone))
		if to.Zone != "" && zone.ID != to.Zone {
			return Result{}, refusal.Invalid("zone", "There is no such zone.")
		}
		place, detail, err := to.place(zone)
		if err != nil {
			return Result{}, err
		}
		return Result{Detail: detail, Command: command.Edit{CharacterID: c.ID, Place: &place}}, nil
	},
})

// place checks the destination, and returns it with its words for the audit log.
func (to Destination) place(zone gameinfo.Zone) (place command.Place, detail string, err error) {
	place = command.Place{Zone: to.Zone, Marker: strings.TrimSpace(to.Marker)}
	limits, hasPoint := zone.Limits, to.X != nil || to.Y != nil || to.Z != nil
	switch {
	case place.Marker != "" && hasPoint:
		return place, "", refusal.Invalid("marker", "Give a marker or coordinates, not both.")
	case place.Marker != "" && !slices.Contains(zone.Markers, place.Marker):
		return place, "", refusal.Invalid("marker", zone.Name+" has no such marker.")
	case place.Marker != "":
		return place, fmt.Sprintf("to the marker %s in %s", place.Marker, zone.ID), nil
	case !hasPoint:
		place.Spawn = true
		return place, "to the spawn point of " + zone.ID, nil
	case zone.PixelsPerMetre > 0 && to.Z == nil:
		scale := float64(zone.PixelsPerMetre)
		if err := cmp.Or(within("x", to.X, limits.MinX*scale, limits.MaxX*scale), within("y", to.Y, limits.MinZ*scale, limits.MaxZ*scale)); err != nil {
			return place, "", err
		}
		place.X, place.Z = *to.X/scale, *to.Y/scale
		return place, fmt.Sprintf("to %g, %g px in %s", *to.X, *to.Y, zone.ID), nil
	}
	if err := cmp.Or(within("x", to.X, limits.MinX, limits.MaxX), within("z", to.Z, limits.MinZ, limits.MaxZ)); err != nil {
		return place, "", err
	}
	place.X, place.Y, place.Z = *to.X, to.Y, *to.Z
	if to.Y == nil {
		return place, fmt.Sprintf("to %g, %g in %s", place.X, place.Z, zone.ID), nil
	}
	return place, fmt.Sprintf("to %g, %g, %g in %s", place.X, *place.Y, place.Z, zone.ID), within("y", to.Y, -maxHeight, maxHeight)
}

func within(field string, value *float64, least, most float64) error {
	if value != nil && *value >= least && *value <= most { // which NaN is not
		return nil
	}
	return refusal.Invalid(field, fmt.Sprintf("Give %s as a number from %.6g to %.6g.", field, least, most))
}
