package lua

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// errScript stands for a script's error, which has been reported already.
const errScript game.Denial = "Something went wrong in a script, and it has been logged."

// An interpreter runs one version of the scripts in one zone.
//
// Loading runs the scripts' top level with no zone, so they can only register
// things. That is what makes a failed load harmless, and lets a version be tried
// before any zone gets it.
type interpreter struct {
	*sandbox
	plugin  *plugin
	program *program

	zone    game.Zone // nil until activate
	retired bool

	// What the top level registered.
	hooks, guards map[string][]*glua.LFunction
	commands      []game.Command
	commandAt     map[string]string // each command's file and line
	deferred      []func()          // timers to start
	commandRuns   []glua.LValue     // each command's function

	// What retire undoes.
	timers         map[*timer]struct{}
	removeCommands map[string]func()

	entityMeta, playerMeta, eventMeta *glua.LTable

	tick       time.Duration // the zone's time, when tickSpent was last reset
	tickSpent  int
	lastSpent  int // by the last call
	unmeasured int // spent since the scripts' memory was last measured
}

// load runs the top level of each script. Its error starts with the file and line.
func (p *plugin) load(program *program) (*interpreter, error) {
	in := &interpreter{
		plugin: p, program: program,
		hooks: map[string][]*glua.LFunction{}, guards: map[string][]*glua.LFunction{},
		commandAt: map[string]string{}, timers: map[*timer]struct{}{}, removeCommands: map[string]func(){},
	}
	in.sandbox = newSandbox(func() *rand.Rand { return in.liveZone().Rand() })
	in.addRegistration()
	in.addEvents()
	in.addZone()
	in.addEntities()
	in.addMessages()
	in.addVaults()
	for name, fn := range p.library.functions {
		// The top level runs for every zone and every trial, so it may not act.
		in.state.SetGlobal(name, in.function(fn))
		guard(in.state, in.state.G.Global, name, func(*glua.LState) { in.liveZone() })
	}

	operators := []any{in.state.NewFunction(concatenate), in.state.NewFunction(length)}
	for _, chunk := range program.chunks {
		in.tickSpent = 0
		if _, err := in.try(in.state.NewFunctionFromProto(chunk), operators...); err != nil {
			return nil, err
		}
	}
	return in, nil
}

// activate puts the scripts to work in z.
func (in *interpreter) activate(z game.Zone) {
	in.zone, in.tickSpent = z, 0
	for _, command := range in.commands {
		if remove, err := z.Command(command); err != nil {
			in.plugin.report(in, fmt.Errorf("%s: %w", in.commandAt[command.Name], err))
		} else {
			in.removeCommands[command.Name] = remove
		}
	}
	for _, start := range in.deferred {
		start()
	}
	for _, hook := range in.hooks[startEvent] {
		_, _ = in.call(hook) // reported, and no concern of the next hook
	}
}

// retire takes away all that the scripts added to the zone. Callbacks of
// transfers that are under way still run, but can add nothing more.
func (in *interpreter) retire() {
	in.retired = true
	for _, remove := range in.removeCommands {
		remove()
	}
	for t := range in.timers {
		t.stop()
	}
	for _, e := range in.spawned() {
		e.Remove()
	}
	removeLabels(in.zone)
	removeEndlessModifiers(in.zone)
}

// liveZone returns the zone to a function that a script has called.
func (in *interpreter) liveZone() game.Zone {
	if in.zone == nil {
		in.state.RaiseError(`the zone cannot be used while scripts load: do this inside on("start", ...)`)
	}
	return in.zone
}

// call is try that reports a failure, and returns errScript for it.
func (in *interpreter) call(fn *glua.LFunction, args ...any) (glua.LValue, error) {
	result, err := in.try(fn, args...)
	if err != nil {
		in.plugin.report(in, err)
		return glua.LNil, errScript
	}
	return result, nil
}

// ask calls a function that refuses by returning a text, or false.
func (in *interpreter) ask(fn *glua.LFunction, args ...any) error {
	result, err := in.call(fn, args...)
	if text, ok := result.(glua.LString); ok {
		return game.Denial(text[:min(len(text), maxText)])
	} else if result == glua.LFalse {
		return game.Deny("You cannot do that.")
	}
	return err
}

// try calls fn with Go values, within the budget, and returns its first result.
// A call made from within another, as by an event, shares that one's budget.
func (in *interpreter) try(fn *glua.LFunction, args ...any) (glua.LValue, error) {
	if in.depth == 0 {
		if in.zone != nil && in.zone.Now() != in.tick {
			in.tick, in.tickSpent = in.zone.Now(), 0
		}
		in.lastSpent = 0
		granted := min(callSteps, tickSteps-in.tickSpent)
		if granted <= 0 {
			return nil, fmt.Errorf("%s: not run, because other scripts have used up this tick", position(fn))
		}
		in.budget.reset(granted)
		defer func() {
			in.lastSpent = granted - max(in.budget.left, 0)
			in.tickSpent += in.lastSpent
			in.checkMemoryIfDue()
		}()
	}

	// Converting the arguments is charged for, so it too must be protected.
	results, raised := in.protect(func(state *glua.LState) int {
		state.Push(fn)
		for _, arg := range args {
			state.Push(in.toLua(reflect.ValueOf(arg), 0))
		}
		state.Call(len(args), 1)
		return 1
	})
	if raised != nil {
		return nil, describe(raised.String(), fn)
	}
	return results[0], nil
}

// describe gives a script's error as one line that starts with a file and line.
func describe(message string, fn *glua.LFunction) error {
	const maxMessage = 500
	message = game.CleanText(message[:min(len(message), maxMessage)])
	if !strings.HasPrefix(message, scriptFolder+"/") {
		message = position(fn) + ": " + message
	}
	return errors.New(message)
}

func position(fn *glua.LFunction) string {
	if fn.Proto == nil {
		return "a built-in function"
	}
	return fmt.Sprintf("%s:%d", fn.Proto.SourceName, max(fn.Proto.LineDefined, 1))
}

// define adds Go functions to a table.
func (in *interpreter) define(table *glua.LTable, functions map[string]any) *glua.LTable {
	for name, fn := range functions {
		table.RawSetString(name, in.function(reflect.ValueOf(fn)))
	}
	return table
}

// metatable returns a metatable that scripts can neither see nor replace.
func (in *interpreter) metatable(methods map[string]any) *glua.LTable {
	meta := in.define(in.state.NewTable(), methods)
	meta.RawSetString("__metatable", glua.LFalse)
	return meta
}
