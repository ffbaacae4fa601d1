package action

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/text"
)

// GiveUnique makes a unique item in a character's bag, as an [Edit] gives others.
var GiveUnique = define(Action[command.NewUnique]{
	Name: "unique.give", Role: rules.Admin, API: "POST /characters/{id}/uniques", Do: giveUnique,
})

type uniqueForm struct{ Item, Properties string }

// The form has a line for each property.
var _ = define(Action[uniqueForm]{
	Name: GiveUnique.Name, Role: GiveUnique.Role, Form: "/characters/{id}/uniques", FormID: "unique",
	Do: func(ctx context.Context, tx *Tx, in uniqueForm) (Result, error) {
		properties, err := parseProperties(in.Properties)
		if err != nil {
			return Result{}, err
		}
		return giveUnique(ctx, tx, command.NewUnique{Item: in.Item, Properties: properties})
	},
})

// DestroyUnique takes a unique item from the character that carries it.
var DestroyUnique = define(Action[struct{}]{
	Name: "unique.destroy", Role: rules.Admin, API: "DELETE /uniques/{id}", Form: "/uniques/{id}/destroy",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		u, err := ledger.Locate(ctx, tx, tx.ID)
		if err != nil {
			return Result{}, err
		}
		if u.CharacterID == ledger.World {
			return Result{}, refusal.Conflict("", "No character carries that item.")
		}
		_, err = tx.targetCharacter(ctx, u.CharacterID)
		return Result{Detail: fmt.Sprintf("%s %d", u.Item, u.ID), Command: command.Edit{CharacterID: u.CharacterID, Destroy: u.ID}}, err
	},
})

func giveUnique(ctx context.Context, tx *Tx, in command.NewUnique) (Result, error) {
	c, err := tx.targetCharacter(ctx, tx.ID)
	if err != nil {
		return Result{}, err
	}
	if _, known := tx.Staff.Content.Items[in.Item]; !known || in.Item == "gold" {
		return Result{}, refusal.Invalid("item", fmt.Sprintf("There is no item %.200q that can be unique.", in.Item))
	}
	if in.Properties, err = rules.CheckProperties(in.Properties); err != nil {
		return Result{}, refusal.Invalid("properties", "That cannot be stored: "+err.Error()+".")
	}
	encoded, err := json.Marshal(in.Properties)
	return Result{Detail: text.Clean(in.Item + " " + string(encoded)), Command: command.Edit{CharacterID: c.ID, Make: &in}}, err
}

// parseProperties reads lines such as "damage = 3". A value is text unless it is true,
// false or a plain number, and quotes make it text even then.
func parseProperties(lines string) (map[string]any, error) {
	properties := map[string]any{}
	for line := range strings.Lines(lines) {
		name, value, found := strings.Cut(line, "=")
		name, value = text.Clean(name), text.Clean(value)
		if _, twice := properties[name]; twice || !found && name != "" {
			return nil, refusal.Invalid("properties", fmt.Sprintf("Write each property once, as name = value, and not as %.50q.", text.Clean(line)))
		} else if !found {
			continue
		}
		var parsed any
		_ = json.Unmarshal([]byte(value), &parsed) // what is not JSON is text
		switch parsed.(type) {
		case bool, float64, string:
			properties[name] = parsed
		default:
			properties[name] = value
		}
	}
	return properties, nil
}
