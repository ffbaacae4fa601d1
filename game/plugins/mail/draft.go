package mail

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
)

// Bounds on a letter.
const (
	// MaxSubject and MaxText are in characters.
	MaxSubject = 80
	MaxText    = 2000
	// MaxEnclosed counts the kinds of item, gold among them, and the unique items.
	MaxEnclosed = 12
)

// maxName is longer, in bytes, than any character's name.
const maxName = 256

// A draft is a letter as its writer hands it in.
type draft struct {
	To, Subject, Text string
	Goods             game.Goods
	Price             int64
}

// clean makes a draft fit to store, or says which field is at fault.
func (d *draft) clean() error {
	if len(d.To) > maxName {
		return errNoRecipient
	}
	if d.To = game.CleanText(d.To); d.To == "" {
		return pages.Invalid("to", "Give the name of the recipient.")
	}
	return d.cleanContents()
}

func (d *draft) cleanContents() error {
	var fits bool
	if d.Subject, fits = cleanWithin(d.Subject, MaxSubject, game.CleanText); !fits || d.Subject == "" {
		return pages.Invalid("subject", fmt.Sprintf("Give a subject of 1 to %d characters.", MaxSubject))
	}
	if d.Text, fits = cleanWithin(d.Text, MaxText, cleanLines); !fits {
		return pages.Invalid("text", fmt.Sprintf("The text can have at most %d characters.", MaxText))
	}
	if len(d.Goods.Items)+len(d.Goods.Uniques) > MaxEnclosed {
		return pages.Invalid("items", fmt.Sprintf("A letter holds at most %d kinds of item.", MaxEnclosed))
	}
	for _, item := range slices.Sorted(maps.Keys(d.Goods.Items)) {
		if err := goods.CheckStack(item, d.Goods.Items[item]); err != nil {
			return pages.Invalid("items", err.Error())
		}
	}
	switch {
	case d.Price < 0 || d.Price > game.MaxCount:
		return pages.Invalid("price", fmt.Sprintf("The price must be from 0 to %d.", int64(game.MaxCount)))
	case d.Price > 0 && d.Goods.Empty():
		return pages.Invalid("price", "Enclose something for the recipient to pay for.")
	}
	return nil
}

// cleanWithin does not spend the tick on cleaning what is far too long.
func cleanWithin(s string, limit int, clean func(string) string) (cleaned string, fits bool) {
	if len(s) > limit*utf8.UTFMax {
		return "", false
	}
	cleaned = clean(s)
	return cleaned, utf8.RuneCountInString(cleaned) <= limit
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// cleanLines is [game.CleanText] for each line, and keeps one empty line of a run.
func cleanLines(s string) string {
	var lines []string
	for line := range strings.SplitSeq(lineBreaks.Replace(s), "\n") {
		if line = game.CleanText(line); line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), "\n")
}

// add puts more into sum. The counts have been checked, so no sum overflows.
func add(sum *game.Goods, more game.Goods) {
	if sum.Items == nil {
		sum.Items = map[string]int64{}
	}
	for item, count := range more.Items {
		sum.Items[item] += count
	}
	sum.Uniques = append(sum.Uniques, more.Uniques...)
}
