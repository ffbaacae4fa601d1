package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/waystone-mmo/waystone/cli/scaffold"
)

type newCommand struct {
	Dir    string `arg:"" help:"The folder to write, which must be empty or absent."`
	Source string `placeholder:"DIR" help:"A clone of Waystone to build against."`
	Is2D   bool   `name:"2d" help:"Start from the 2D starter, in place of the 3D example."`
}

func (c *newCommand) Run(_ context.Context, app *app) error {
	if err := scaffold.Write(c.Dir, scaffold.Options{Source: c.Source, Is2D: c.Is2D}); err != nil {
		return err
	}
	steps := []string{"cd " + shellWord(c.Dir)}
	if c.Source == "" {
		clone, err := os.Getwd()
		if err != nil || !scaffold.IsClone(clone) {
			clone = "/path/to/your/clone/of/waystone"
		}
		steps = append(steps, "go mod edit -replace "+shellWord(scaffold.Module+"="+clone), "go mod tidy")
	}
	steps = append(steps, "godot --editor --path client")
	fmt.Fprintf(app.stdout, "Wrote a server and its Godot project in %s. Next:\n\n  %s\n\n", c.Dir, strings.Join(steps, "\n  "))
	fmt.Fprintln(app.stdout, `Press Start in the Waystone dock, and then F5. To run the server from a terminal: "go run . dev".`)
	return nil
}

// shellWord quotes s if a shell would otherwise change it. PowerShell reads
// single quotes as the Unix shells do.
func shellWord(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-=:", r)
	}
	if !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
