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

// A Change is an edit of a character. Nil fields are left alone, so that what
// the character earned since the form was opened is not overwritten.
type Change struct {
	Level      *int32 `json:"level"`
	Experience *int64 `json:"experience"`
	Health     *int32 `json:"health"`
	// Stats sets the game's other numbers, and Choices such things as the class, by id.
	Stats   map[string]float64 `json:"stats"`
	Choices map[string]string  `json:"choices"`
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
		CharacterID: c.ID, Level: change.Level, Experience: change.Experience, Health: change.Health,
		Stats: change.Stats, Choices: change.Choices, Grant: change.Grant,
	}}, err
}

// describe checks the change and puts it in words.
func (c Change) describe(content *gameinfo.Catalog) (string, error) {
	parts, err := c.describeStats(content)
	if err != nil {
		return "", err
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
