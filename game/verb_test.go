package game_test

import (
	"fmt"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

func TestACommandRunsTheVerbThatWasTyped(t *testing.T) {
	echo := func(_ game.Player, args string) error { return game.Deny("ran with %q", args) }
	command := game.VerbCommand("pet", "",
		game.Verb{Run: echo}, game.Verb{Usage: "call [NAME]", Run: echo}, game.Verb{Usage: "name TEXT", Run: echo},
		game.Verb{Usage: "feed N", Run: game.WithNumber(func(_ game.Player, n int64) error { return game.Deny("fed %d", n) })},
	)
	equal(t, command.Usage, "[call | name | feed]")
	for line, want := range map[string]string{
		"":              `ran with ""`,
		"call":          `ran with ""`,
		"NAME  Old Rex": `ran with "Old Rex"`,
		"ｆｅｅｄ １２":       "fed 12",
		"name":          "Use /pet name TEXT.",
		"feed many":     "Use /pet feed N.",
		"sell":          "After /pet comes one of: call, name, feed.",
	} {
		equal(t, fmt.Sprint(command.Run(nil, line)), want)
	}
}
