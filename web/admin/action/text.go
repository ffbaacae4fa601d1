package action

import (
	"fmt"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Limits of what staff write, in characters.
const (
	// MaxReason also bounds broadcasts and console lines.
	MaxReason = 500
	MaxNote   = 2000
)

// cleanLine cleans something that staff wrote, and refuses it if empty or too long.
func cleanLine(field, s string, limit int) (string, error) {
	s = text.Clean(s)
	switch n := utf8.RuneCountInString(s); {
	case n == 0:
		return "", refusal.Invalid(field, fmt.Sprintf("The %s must not be empty.", field))
	case n > limit:
		return "", refusal.Invalid(field, fmt.Sprintf("The %s has %d characters, and may have %d.", field, n, limit))
	}
	return s, nil
}

// inField puts a refusal that names no field beside the one that caused it.
func inField(field string, err error) error {
	if no, ok := refusal.As(err); ok && no.Field == "" {
		placed := *no
		placed.Field = field
		return &placed
	}
	return err
}

// formatSeconds writes a length of time in the largest unit that divides it.
func formatSeconds(seconds int64) string {
	n, unit := seconds, "second"
	switch {
	case seconds%86400 == 0:
		n, unit = seconds/86400, "day"
	case seconds%3600 == 0:
		n, unit = seconds/3600, "hour"
	case seconds%60 == 0:
		n, unit = seconds/60, "minute"
	}
	if n != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", n, unit)
}
