package lua

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// maxTimers is how many timers the scripts of one zone may have.
	maxTimers = 10_000
	// maxLogLine is the longest line that a script can log, in bytes.
	maxLogLine = 1000
)

// addRegistration gives scripts commands, timers and the log.
func (in *interpreter) addRegistration() {
	in.define(in.state.G.Global, map[string]any{
		"command": in.addCommand,
		"after": func(delay time.Duration, fn *glua.LFunction) (glua.LValue, error) {
			return in.addTimer(delay, fn, false)
		},
		"every": func(delay time.Duration, fn *glua.LFunction) (glua.LValue, error) {
			return in.addTimer(delay, fn, true)
		},
		"log":   in.log,
		"print": in.log,
	})
}

// loading fails once the top level has run. Registrations made later would pile
// up, and could not be checked before a version goes live.
func (in *interpreter) loading(function string) error {
	if in.zone != nil {
		return fmt.Errorf("%s works only at the top level of a script", function)
	}
	return nil
}

type commandSpec struct {
	Name, Usage, Help string
	Role              game.Role
	Run               *glua.LFunction
}

var commandName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

func (in *interpreter) addCommand(spec commandSpec) error {
	switch err := in.loading("command"); {
	case err != nil:
		return err
	case !commandName.MatchString(spec.Name):
		return errors.New("a command needs a name of lower-case letters, digits and underscores")
	case spec.Run == nil:
		return errors.New("a command needs a run function")
	case !game.RoleAdmin.AtLeast(spec.Role):
		return fmt.Errorf("there is no role %q", spec.Role)
	case in.commandAt[spec.Name] != "":
		return fmt.Errorf("the command /%s exists already", spec.Name)
	}
	in.commands = append(in.commands, game.Command{
		Name: spec.Name, Usage: spec.Usage, Help: spec.Help, Role: spec.Role,
		Run: func(p game.Player, args string) error { return in.ask(spec.Run, p, args) },
	})
	in.commandAt[spec.Name] = position(spec.Run)
	in.commandRuns = append(in.commandRuns, spec.Run)
	return nil
}

// checkCommands reports a command whose name a Go plugin has taken in z. Those of
// old, which may be nil, are about to go.
func (in *interpreter) checkCommands(z game.Zone, old *interpreter) error {
	for _, command := range in.commands {
		if old != nil && old.removeCommands[command.Name] != nil {
			continue
		}
		remove, err := z.Command(command)
		if err != nil {
			return fmt.Errorf("%s: %w", in.commandAt[command.Name], err)
		}
		remove()
	}
	return nil
}

type timer struct {
	fn   *glua.LFunction
	stop func()
}

// addTimer returns the Lua function that stops the timer.
func (in *interpreter) addTimer(delay time.Duration, fn *glua.LFunction, repeat bool) (glua.LValue, error) {
	if len(in.timers) >= maxTimers {
		return nil, fmt.Errorf("the scripts have %d timers in this zone, which is the limit", maxTimers)
	}
	t := &timer{fn: fn, stop: func() {}}
	stop := func() {
		t.stop()
		delete(in.timers, t)
	}
	fire := func() {
		if !repeat {
			stop()
		}
		// A loop that never ends would otherwise take its whole budget every time.
		if _, err := in.call(fn); err != nil && in.lastSpent >= callSteps {
			stop()
		}
	}
	start := func() {
		if _, wanted := in.timers[t]; wanted && repeat {
			t.stop = in.zone.Every(delay, fire)
		} else if wanted {
			t.stop = in.zone.After(delay, fire)
		}
	}

	if !in.retired {
		in.timers[t] = struct{}{}
	}
	if in.zone == nil {
		in.deferred = append(in.deferred, start)
	} else {
		start()
	}
	return in.state.NewFunction(func(*glua.LState) int {
		stop()
		return 0
	}), nil
}

func (in *interpreter) log(values ...glua.LValue) {
	if in.zone == nil {
		return // the top level runs again for every zone, and for every trial
	}
	var line strings.Builder
	for _, value := range values {
		text := in.state.ToStringMeta(value).String() + " "
		line.WriteString(text[:min(len(text), maxLogLine-line.Len())])
	}
	charge(in.state, callSteps/100) // so that a loop cannot fill the disk
	in.plugin.log.Info(game.CleanText(line.String()), "script", strings.TrimSuffix(in.state.Where(1), ":"), "zone", in.zone.ID())
}
