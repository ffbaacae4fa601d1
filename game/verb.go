package game

import (
	"errors"
	"slices"
	"strings"
)

// ErrUsage is for a [Verb] to return when its arguments are wrong. The player is shown its usage.
const ErrUsage Denial = "That is not how this command is used."

// A Verb is one thing that may follow a command's name.
type Verb struct {
	// Usage has the verb and its arguments, as in "kick NAME [REASON]". Run is not called
	// without any if the first has no brackets. The empty usage is the command by itself.
	Usage string
	Run   func(p Player, args string) error
}

// VerbCommand returns a command, such as "/party kick NAME", that runs the verb which its
// first word names, in any case and from any keyboard.
func VerbCommand(name, help string, verbs ...Verb) Command {
	var names []string
	for _, v := range verbs {
		if verb, _, _ := strings.Cut(v.Usage, " "); verb != "" {
			names = append(names, verb)
		}
	}
	return Command{Name: name, Usage: "[" + strings.Join(names, " | ") + "]", Help: help, Run: func(p Player, line string) error {
		typed, args, _ := strings.Cut(line, " ")
		at := slices.IndexFunc(verbs, func(v Verb) bool {
			verb, _, _ := strings.Cut(v.Usage, " ")
			return verb == typed || SameName(verb, typed)
		})
		if at < 0 {
			return Deny("After /%s comes one of: %s.", name, strings.Join(names, ", "))
		}
		err := verbs[at].run(p, strings.TrimSpace(args))
		if errors.Is(err, ErrUsage) {
			return Deny("Use /%s %s.", name, verbs[at].Usage)
		}
		return err
	}}
}

func (v Verb) run(p Player, args string) error {
	if _, needs, _ := strings.Cut(v.Usage, " "); args == "" && needs != "" && needs[0] != '[' {
		return ErrUsage
	}
	return v.Run(p, args)
}

// WithNumber makes the Run of a [Verb] whose argument is a number, such as an id.
func WithNumber(run func(p Player, n int64) error) func(Player, string) error {
	return func(p Player, args string) error {
		n, ok := ParseNumber(args)
		if !ok {
			return ErrUsage
		}
		return run(p, n)
	}
}
