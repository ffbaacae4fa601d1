package moderation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/catalog"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
)

// The most that an edit may set. A game's content may have lower limits, which
// its nodes apply.
const (
	MaxLevel      = 10_000
	MaxHealth     = 1_000_000_000
	MaxExperience = 1_000_000_000_000
)

// A Destination is a point in a zone, or its spawn point if X and Z are nil.
type Destination struct {
	// Zone is empty for the one that the character is in.
	Zone string   `json:"zone"`
	X    *float64 `json:"x"`
	Z    *float64 `json:"z"`
}

// Teleport moves a character, online or not.
func (s Staff) Teleport(ctx context.Context, content *catalog.Catalog, characterID int64, to Destination) (Receipt, error) {
	return s.actOnCharacter(ctx, account.Moderator, characterID, func(_ pgx.Tx, c directory.Character) (deed, error) {
		zone := content.Zone(c.Zone)
		if to.Zone != "" {
			if zone = content.Zone(to.Zone); zone.ID != to.Zone {
				return deed{}, refusal.Invalid("zone", "There is no such zone.")
			}
		}
		place := command.Place{Zone: to.Zone, Spawn: to.X == nil && to.Z == nil}
		detail := "to the spawn point of " + zone.ID
		if !place.Spawn {
			var err error
			if place.X, err = coordinate("x", to.X, zone); err != nil {
				return deed{}, err
			}
			if place.Z, err = coordinate("z", to.Z, zone); err != nil {
				return deed{}, err
			}
			detail = fmt.Sprintf("to %g, %g in %s", place.X, place.Z, zone.ID)
		}
		return deed{action: "teleport", detail: detail, command: command.Edit{CharacterID: c.ID, Place: &place}}, nil
	})
}

func coordinate(field string, value *float64, zone catalog.Zone) (float64, error) {
	if value != nil && *value >= 0 && *value <= zone.Size { // which NaN is not
		return *value, nil
	}
	return 0, refusal.Invalid(field, fmt.Sprintf("Give %s as a number from 0 to %g.", field, zone.Size))
}

// A Change is an edit of a character. Nil fields are left alone, so that what
// the character earned since the form was opened is not overwritten.
type Change struct {
	Level      *int32 `json:"level"`
	Experience *int64 `json:"experience"`
	Health     *int32 `json:"health"`
	// Grant gives items or gold by their id, or takes them if negative.
	Grant map[string]int64 `json:"grant"`
}

// Edit changes a character: through its node if it is online.
func (s Staff) Edit(ctx context.Context, content *catalog.Catalog, characterID int64, change Change) (Receipt, error) {
	return s.actOnCharacter(ctx, account.Admin, characterID, func(_ pgx.Tx, c directory.Character) (deed, error) {
		detail, err := change.describe(content)
		return deed{action: "character.edit", detail: detail, command: command.Edit{
			CharacterID: c.ID, Level: change.Level, Experience: change.Experience, Health: change.Health, Grant: change.Grant,
		}}, err
	})
}

// describe checks the change and puts it in words.
func (c Change) describe(content *catalog.Catalog) (string, error) {
	var parts []string
	for _, number := range []struct {
		field     string
		value     *int64
		low, high int64
	}{
		{"level", widen(c.Level), 1, MaxLevel},
		{"experience", c.Experience, 0, MaxExperience},
		{"health", widen(c.Health), 1, MaxHealth},
	} {
		if number.value == nil {
			continue
		}
		if *number.value < number.low || *number.value > number.high {
			return "", refusal.Invalid(number.field, fmt.Sprintf("Give the %s as a number from %d to %d.", number.field, number.low, number.high))
		}
		parts = append(parts, fmt.Sprintf("%s %d", number.field, *number.value))
	}
	for _, item := range slices.Sorted(maps.Keys(c.Grant)) {
		count := c.Grant[item]
		// An item that has left the content can still be taken away.
		if _, known := content.Items[item]; !known && item != "gold" && (count > 0 || item != text.Clean(item) || !ledger.Storable(item)) {
			return "", refusal.Invalid("item", fmt.Sprintf("There is no item %q.", item))
		}
		if count == 0 || count < -ledger.MaxCount || count > ledger.MaxCount {
			return "", refusal.Invalid("count", fmt.Sprintf("Give a count from 1 to %d, with a minus sign to take away.", int64(ledger.MaxCount)))
		}
		parts = append(parts, fmt.Sprintf("%+d %s", count, item))
	}
	if len(parts) == 0 {
		return "", refusal.Invalid("", "Give something to change.")
	}
	return strings.Join(parts, ", "), nil
}

func widen(n *int32) *int64 {
	if n == nil {
		return nil
	}
	return new(int64(*n))
}

// Rename changes a character's name, by the rules that its player would meet.
func (s Staff) Rename(ctx context.Context, characterID int64, name string) error {
	_, err := s.actOnCharacter(ctx, account.Moderator, characterID, func(tx pgx.Tx, c directory.Character) (deed, error) {
		return deed{action: "character.rename", detail: "to " + text.Clean(name)}, character.ForceRename(ctx, tx, c.AccountID, c.ID, name)
	})
	return err
}

func (s Staff) actOnCharacter(ctx context.Context, need account.Role, id int64, do func(pgx.Tx, directory.Character) (deed, error)) (Receipt, error) {
	return s.act(ctx, need, func(tx pgx.Tx) (deed, error) {
		c, err := directory.CharacterByID(ctx, tx, id)
		if err != nil {
			return deed{}, err
		}
		if _, err := s.subject(ctx, tx, c.AccountID); err != nil {
			return deed{}, err
		}
		if c.DeletedAt != nil {
			return deed{}, refusal.Conflict("", c.Name+" has been deleted.")
		}
		d, err := do(tx, c)
		d.target, d.accountID = c.Name, c.AccountID
		return d, err
	})
}
