package gameinfo

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Choice is something that a player picks for a new character.
type Choice struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Options []Option `json:"options"`
	// Default is empty if a character may have no option.
	Default string `json:"default"`
}

// An Option is one answer to a [Choice].
type Option struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Color       string `json:"color"`
}

// Option returns the option with this id, if there is one.
func (c Choice) Option(id string) (Option, bool) {
	if i := slices.IndexFunc(c.Options, func(o Option) bool { return o.ID == id }); i >= 0 {
		return c.Options[i], true
	}
	return Option{}, false
}

// Of returns the option that a character with these stored choices has, if any.
func (c Choice) Of(stored map[string]string) (Option, bool) {
	if option, ok := c.Option(stored[c.ID]); ok {
		return option, true
	}
	return c.Option(c.Default)
}

// A Stat is a number that characters have.
type Stat struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Min      float64 `json:"min"`
	Max      float64 `json:"max"`
	Resource bool    `json:"resource"`
	Editable bool    `json:"editable"`
	// Start returns a new character's value. It may be nil.
	Start func(choices map[string]string) rules.Reading `json:"-"`
}

// Choice returns the choice with this id, if there is one.
func (c *Catalog) Choice(id string) (Choice, bool) {
	if i := slices.IndexFunc(c.Choices, func(choice Choice) bool { return choice.ID == id }); i >= 0 {
		return c.Choices[i], true
	}
	return Choice{}, false
}

// Stat returns the stat with this id, if there is one.
func (c *Catalog) Stat(id string) (Stat, bool) {
	if i := slices.IndexFunc(c.Stats, func(s Stat) bool { return s.ID == id }); i >= 0 {
		return c.Stats[i], true
	}
	return Stat{}, false
}

// HasLevels reports whether the game's characters have a level to show.
func (c *Catalog) HasLevels() bool {
	_, has := c.Stat(rules.Level)
	return has
}

// ChoiceField returns the name, in forms and in refusals, of a choice's field.
func ChoiceField(id string) string { return "choices." + id }

// CheckChoices refuses a choice or an option that the game does not have.
func (c *Catalog) CheckChoices(picked map[string]string) error {
	for _, id := range slices.Sorted(maps.Keys(picked)) {
		choice, known := c.Choice(id)
		if !known {
			return refusal.Invalid("choices", fmt.Sprintf("This game has no choice %.64q.", id))
		}
		if _, known := choice.Option(picked[id]); !known {
			var ids []string
			for _, option := range choice.Options {
				ids = append(ids, option.ID)
			}
			return refusal.Invalid(ChoiceField(id), fmt.Sprintf("%s must be one of: %s.", choice.Name, strings.Join(ids, ", ")))
		}
	}
	return nil
}

// WithDefaults returns a copy of stored with the default of each choice that it lacks.
// Those are then saved, so that a later change of default changes nobody.
func (c *Catalog) WithDefaults(stored map[string]string) map[string]string {
	all := map[string]string{}
	for _, choice := range c.Choices {
		if choice.Default != "" {
			all[choice.ID] = choice.Default
		}
	}
	maps.Copy(all, stored)
	return all
}

// A Start is what a new character is stored with.
type Start struct {
	Choices  map[string]string
	Readings rules.Readings
	Health   int32
}

// startHealth is for a game that gives none.
const startHealth = 100

// NewCharacter checks what a player has picked, and returns what their character starts with.
func (c *Catalog) NewCharacter(picked map[string]string) (Start, error) {
	if err := c.CheckChoices(picked); err != nil {
		return Start{}, err
	}
	start := Start{Choices: c.WithDefaults(picked), Readings: rules.Readings{}, Health: startHealth}
	for _, stat := range c.Stats {
		if stat.Start != nil {
			start.Readings[stat.ID] = stat.Start(start.Choices)
		}
	}
	if health, has := start.Readings[rules.Health]; has {
		start.Health = int32(min(max(math.Ceil(health.Value), 0), math.MaxInt32))
	}
	return start, nil
}

// Chosen returns the options, by choice, that a character with these stored choices has.
func (c *Catalog) Chosen(stored map[string]string) map[string]string {
	chosen := map[string]string{}
	for _, choice := range c.Choices {
		if option, ok := choice.Of(stored); ok {
			chosen[choice.ID] = option.ID
		}
	}
	return chosen
}

// Shown returns those of a character's stored readings that pages show. health is from
// its own column, which a character has before it has any readings.
func (c *Catalog) Shown(stored rules.Readings, health int32) rules.Readings {
	shown := rules.Readings{}
	for _, stat := range c.Stats {
		reading, has := stored[stat.ID]
		if stat.ID == rules.Health {
			reading.Value, has = float64(health), true
		}
		if has && (reading.Max == nil || *reading.Max > 0) {
			shown[stat.ID] = reading
		}
	}
	return shown
}

// Rankable returns the stats that rankings can be by, the default first. Experience is
// part of the ranking by level.
func (c *Catalog) Rankable() []Stat {
	return slices.DeleteFunc(slices.Clone(c.Stats), func(s Stat) bool { return s.ID == rules.Experience && c.HasLevels() })
}
