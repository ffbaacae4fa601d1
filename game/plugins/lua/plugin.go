package lua

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "lua"

// watchSetting, when false, leaves reloading to the admin panel.
const watchSetting = "WAYSTONE_LUA_WATCH"

// Plugin returns the Lua plugin. A script that is broken at start-up stops the
// server, as any other mistake in the content does.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Includes: []game.Plugin{LibraryPlugin()}, Setup: setup}
}

// LibraryPlugin returns the part of [Plugin] that provides the [Library]. A plugin that
// includes it can define functions whether or not the game has scripts, and leaves the
// scripts' hooks at their place in the order of plugins.
func LibraryPlugin() game.Plugin {
	return game.Plugin{ID: "lua_library", Version: "1.0.0", Setup: func(s game.Setup) error {
		game.Provide(s, &Library{functions: map[string]reflect.Value{}})
		return nil
	}}
}

// A Library is the service through which a plugin gives scripts functions:
//
//	library, err := game.Use[*lua.Library](s)
//	...
//	library.Define("heal", func(p game.Player, amount int) error { ... })
type Library struct{ functions map[string]reflect.Value }

// Define adds a global function, which scripts may call once they have loaded.
// Call it only from [game.Plugin.Setup]. It panics if fn is not a function or
// the name is taken.
//
// Arguments and results are converted as events' fields are. A parameter of type
// [game.Zone] is filled in, and scripts leave it out. If the last result is an
// error, the script gets nil and the text of a [game.Denial], and any other error
// is raised in it. A parameter of type func(error) takes a script's function, to be
// called later on the same zone's goroutine.
func (l *Library) Define(name string, fn any) {
	value := reflect.ValueOf(fn)
	if value.Kind() != reflect.Func || l.functions[name].IsValid() {
		panic(fmt.Sprintf("lua: cannot define %s: it is taken, or a %T is not a function", name, fn))
	}
	l.functions[name] = value
}

type plugin struct {
	log     *slog.Logger
	server  game.Server
	files   fs.FS
	watch   bool
	library *Library
	// What scripts may give to on and to before.
	events, actions names
	components      []*game.Schema

	playerState game.State[game.Player, values]
	zoneState   game.State[game.Zone, values]
	messages    game.Message[message]
	failures    game.Counter

	live      atomic.Pointer[program] // what a zone runs when it opens
	reloading sync.Mutex
	board     board
	workers   sync.WaitGroup
}

func setup(s game.Setup) error {
	library, err := game.Use[*Library](s)
	if err != nil {
		return err
	}
	p := &plugin{
		log: s.Log(), server: s.Server(), files: s.Content().Files(), watch: true,
		library:     library,
		playerState: game.PlayerState[values](s, "player"),
		zoneState:   game.ZoneState[values](s, "zone"),
		failures:    s.Counter("errors_total", "Calls into scripts that failed or were stopped."),
	}
	p.messages = game.NewMessage(s, "message", messageKeep, p.receive)
	if setting := s.Setting(watchSetting); setting != "" {
		if p.watch, err = strconv.ParseBool(strings.ToLower(strings.TrimSpace(setting))); err != nil {
			return fmt.Errorf("%s must be true or false", watchSetting)
		}
	}
	s.OnLoaded(func(loaded game.Loaded) error {
		p.events, p.actions = newNames(coreEvents, loaded.Events, loaded), newNames(coreActions, loaded.Actions, loaded)
		p.components = loaded.Components
		sources, err := readSources(p.files)
		if err != nil {
			return err
		}
		trial, err := p.prepare(sources)
		if err == nil {
			p.goLive(trial.program)
		}
		return err
	})

	rpc.LabelComponent.Serve(s)
	s.OnAny(p.onEvent)
	s.BeforeAny(func(z game.Zone, action any) error {
		if in := scriptsOf(z).interpreter; in != nil {
			return in.allow(action)
		}
		return nil
	})
	s.Console(game.ConsoleCommand{
		Name: "lua_reload", Help: "Load the scripts again.", Role: game.RoleAdmin,
		Run: func(ctx context.Context, _ string) (string, error) {
			err := p.reload(ctx)
			return "Version " + p.live.Load().version + " is live.", err
		},
	})
	s.Page(game.Page{Title: "Lua scripts", Role: game.RoleAdmin, Handler: page{p.server}})
	s.OnStart(p.start)
	s.OnStop(func(context.Context) error {
		p.workers.Wait()
		return nil
	})
	return nil
}

func (p *plugin) onEvent(z game.Zone, event any) {
	if _, opened := event.(*game.ZoneOpened); opened {
		p.install(z, p.live.Load())
	}
	if in := scriptsOf(z).interpreter; in != nil {
		in.emit(event)
	}
}

// install has z run next, unless it does already.
func (p *plugin) install(z game.Zone, next *program) {
	if old := scriptsOf(z).interpreter; old == nil || old.program != next {
		p.restart(z, next)
	}
}

// restart replaces the scripts of z. If the new ones fail to load, the old stay.
func (p *plugin) restart(z game.Zone, next *program) {
	scripts := scriptsOf(z)
	old := scripts.interpreter
	var in *interpreter
	if len(next.chunks) > 0 {
		var err error
		if in, err = p.load(next); err != nil {
			p.reportIn(z.ID(), err)
			return
		}
	}
	// Neither version hears of the old one's entities being removed.
	scripts.interpreter = nil
	if old != nil {
		old.retire()
	}
	if scripts.interpreter = in; in != nil {
		in.activate(z)
	}
}

func (p *plugin) report(in *interpreter, err error) { p.reportIn(in.zone.ID(), err) }

func (p *plugin) reportIn(zone string, err error) {
	p.failures.Add(1)
	if p.board.noteError(zone, err) {
		p.log.Error("script failed", "zone", zone, "error", err)
	}
}
