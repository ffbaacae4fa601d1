package zone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// Options are what plugins get from the process. Only Content is required.
type Options struct {
	Content fs.FS
	Log     *slog.Logger
	// Setting looks up an environment variable.
	Setting func(name string) string
	// OnPanic hears of every panic in a plugin, on any goroutine.
	OnPanic func(message string, stack []byte)
}

// A Runtime is a game's plugins and content, loaded. Any goroutine may use it.
type Runtime struct {
	options Options
	content *content.Set
	catalog gameinfo.Catalog
	plugins []*plugin
	sql     postgres.Handle

	// What plugins registered. None of it changes after Load.
	hooks      map[reflect.Type][]hook // by the event's pointer type; nil for any
	guards     map[reflect.Type][]hook // likewise, the Before hooks
	systems    []system
	services   map[reflect.Type]service
	groups     []*game.Group
	handlers   map[*game.Group][]rpcHandler // by method id
	commands   map[string]command
	consoles   map[string]console
	actions    map[string]actionHandler
	moves      map[string]func(*movement.MoveStep)
	replicated []replication
	components []ServedComponent
	stats      []stat // in the order of catalog.Stats
	states     map[string]stateKind
	messages   map[string]messageKind
	jobs       map[string]JobKind
	loaded     game.Loaded
	onLoaded   []func() error
	data       dataNames
	metrics    map[string]prometheus.Collector

	recordings recording.Library

	workers atomic.Int64 // goroutines of game.Go, in open and closed zones

	life    sync.Mutex // held while starting and stopping
	started int        // how many plugins, from the first, need stopping
	stopped bool
	stopErr error

	mu      sync.Mutex
	zones   []*Zone
	process Process
}

// Load reads the content and sets the plugins up. It starts nothing. Its error
// lists every mistake in the content, one a line.
func Load(plugins []game.Plugin, options Options) (*Runtime, error) {
	ordered, err := order(plugins)
	if err != nil {
		return nil, err
	}
	if _, err := Migrations(plugins); err != nil {
		return nil, err
	}
	options.Log = cmp.Or(options.Log, slog.Default())
	rt := &Runtime{
		options:  options,
		content:  content.Read(options.Content),
		hooks:    map[reflect.Type][]hook{},
		guards:   map[reflect.Type][]hook{},
		services: map[reflect.Type]service{},
		handlers: map[*game.Group][]rpcHandler{},
		commands: map[string]command{},
		consoles: map[string]console{},
		actions:  map[string]actionHandler{},
		moves:    map[string]func(*movement.MoveStep){},
		states:   map[string]stateKind{},
		data:     dataNames{map[string]*registered{}, map[string]bool{}},
		messages: engineMessages(),
		jobs:     map[string]JobKind{},
		metrics:  map[string]prometheus.Collector{},
	}
	addHook(rt.hooks, reflect.TypeFor[*game.Left](), hook{run: endWatches})
	addHook(rt.hooks, reflect.TypeFor[*game.ChatLine](), hook{run: recordWhisper})
	for i, declared := range ordered {
		p := &plugin{Plugin: declared, index: i, log: options.Log.With("plugin", declared.ID), onPanic: options.OnPanic}
		rt.plugins, rt.loaded.Plugins = append(rt.plugins, p), append(rt.loaded.Plugins, p.ID)
		if err := rt.setUp(p); err != nil {
			// A mistake in the content may well be the cause, so show those too.
			return nil, errors.Join(rt.content.Err(), fmt.Errorf("set up plugin %s: %w", p.ID, err))
		}
	}
	if err := rt.numberComponents(); err != nil {
		return nil, err
	}
	for _, loaded := range rt.onLoaded {
		if err := loaded(); err != nil {
			return nil, errors.Join(rt.content.Err(), err)
		}
	}
	rt.bindMoves()
	rt.addCurveStats()
	if rt.catalog.Client, rt.catalog.Hash, err = rt.content.Finish(); err != nil {
		return nil, err
	}
	rt.catalog.Items = rt.content.Names("items")
	rt.catalog.Levels = map[string][]byte{}
	for _, def := range rt.content.Zones {
		if def.Level != nil {
			rt.catalog.Levels[def.Level.Hash] = def.Level.File
		}
		rt.catalog.Zones = append(rt.catalog.Zones, def.Info())
	}
	return rt, nil
}

// Content returns the loaded content.
func (rt *Runtime) Content() *content.Set { return rt.content }

// Catalog describes the content and the plugins' pages to the web side.
func (rt *Runtime) Catalog() *gameinfo.Catalog { return &rt.catalog }

// Groups returns the RPC groups that plugins serve, in the order registered.
func (rt *Runtime) Groups() []*game.Group { return rt.groups }

// Start starts the plugins in order. If one fails, those before it are stopped.
// A Runtime starts once: it outlives restarts of its zones.
func (rt *Runtime) Start(ctx context.Context) error {
	rt.life.Lock()
	defer rt.life.Unlock()
	if rt.stopped || rt.started > 0 {
		return errors.New("the plugins have been started or stopped already")
	}
	for _, p := range rt.plugins {
		// Plugins keep working while the server, its own context ended, saves
		// and closes the zones.
		var running context.Context
		running, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
		interrupt := context.AfterFunc(ctx, p.cancel)
		err := p.start(running)
		interrupt()
		if err != nil {
			p.cancel()
			return errors.Join(fmt.Errorf("start plugin %s: %w", p.ID, err), rt.stop(ctx))
		}
		rt.started++
	}
	return nil
}

func (p *plugin) start(ctx context.Context) error {
	for _, start := range p.starts {
		if err := (owner{p, "start"}).protect(func() error { return start(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// Stop waits for the closed zones' slow work, then stops the started plugins in
// reverse order, all of them even if some fail, and reports every failure. It is
// final: later calls give the same result.
func (rt *Runtime) Stop(ctx context.Context) error {
	rt.life.Lock()
	defer rt.life.Unlock()
	return rt.stop(ctx)
}

func (rt *Runtime) stop(ctx context.Context) error {
	if rt.stopped {
		return rt.stopErr
	}
	rt.stopped = true
	rt.stopErr = rt.awaitWorkers(ctx)
	for _, p := range slices.Backward(rt.plugins[:rt.started]) {
		p.cancel()
		for _, stop := range slices.Backward(p.stops) {
			if err := (owner{p, "stop"}).protect(func() error { return stop(ctx) }); err != nil {
				rt.stopErr = errors.Join(rt.stopErr, fmt.Errorf("stop plugin %s: %w", p.ID, err))
			}
		}
	}
	return rt.stopErr
}

func (rt *Runtime) awaitWorkers(ctx context.Context) error {
	for rt.workers.Load() > 0 {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return errors.New("a plugin's game.Go work did not return when its context ended")
		}
	}
	return nil
}
