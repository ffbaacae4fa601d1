package action

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/text"
)

// The most that an edit may set. A game's content may have lower limits, which
// its nodes apply.
const (
	maxLevel      = 10_000
	maxHealth     = 1_000_000_000
	maxExperience = 1_000_000_000_000
)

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
var Edit = define(Action[Change]{
	Name: "character.edit", Role: rules.Admin,
	API: "PATCH /characters/{id}", Form: "/characters/{id}/edit", FormID: "edit",
	Do: edit,
})

type grantInput struct {
	Item  string
	Count int64
}

// The form "Give or take" is an [Edit] of one item.
var _ = define(Action[grantInput]{
	Name: Edit.Name, Role: Edit.Role, Form: "/characters/{id}/grant", FormID: "grant",
	Do: func(ctx context.Context, tx *Tx, in grantInput) (Result, error) {
		return edit(ctx, tx, Change{Grant: map[string]int64{in.Item: in.Count}})
	},
})

func edit(ctx context.Context, tx *Tx, change Change) (Result, error) {
	c, err := tx.targetCharacter(ctx, tx.ID)
	if err != nil {
		return Result{}, err
	}
	detail, err := change.describe(tx.Staff.Content)
	return Result{Detail: detail, Command: command.Edit{
		CharacterID: c.ID, Level: change.Level, Experience: change.Experience, Health: change.Health, Grant: change.Grant,
	}}, err
}

// describe checks the change and puts it in words.
func (c Change) describe(content *gameinfo.Catalog) (string, error) {
	var parts []string
	for _, number := range []struct {
		field     string
		value     *int64
		low, high int64
	}{
		{"level", widen(c.Level), 1, maxLevel},
		{"experience", c.Experience, 0, maxExperience},
		{"health", widen(c.Health), 1, maxHealth},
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
		if count == 0 || count < -rules.MaxCount || count > rules.MaxCount {
			return "", refusal.Invalid("count", fmt.Sprintf("Give a count from 1 to %d, with a minus sign to take away.", int64(rules.MaxCount)))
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
