package game

import (
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"reflect"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// A Plugin is a part of a game, compiled into the server. Plugins are set up
// and started after those that they require, otherwise in the order listed, and
// are stopped in reverse. Their handlers run in the same order.
type Plugin struct {
	// ID is unique among a game's plugins: lower-case letters, digits and
	// underscores, starting with a letter.
	ID      string
	Version string
	// Requires lists the ids of the plugins that this one builds on.
	Requires []string
	// Optional lists those that it builds on only if the game has them. [Use] fails
	// for the service of one that is missing.
	Optional []string
	// Includes are plugins that it requires and brings along, so that a game need not
	// list them. One that the game lists under the same id is used in its place.
	Includes []Plugin
	// Setup registers the plugin's parts, and an error stops start-up. It also
	// runs where no zone does, as in "waystone web" and "waystone content
	// check", so goroutines and connections belong in [Setup.OnStart].
	Setup func(Setup) error
	// Migrations holds the SQL that makes the plugin's tables, in files such as
	// schema/0001_letters.sql. Each runs once, in a transaction, before the server
	// starts. Never edit one that has run: add another.
	Migrations fs.FS
	// Content, in at most one of a server's plugins, is the content folder that
	// is compiled into it. waystone.Content makes such a plugin.
	Content fs.FS
	// Theme is the same for the portal's theme, and waystone.Theme.
	Theme fs.FS
}

// A Setup registers one plugin's parts. It works only until [Plugin.Setup]
// returns. A mistake, such as a command name that is taken, stops start-up with
// a message.
//
// The functions [On], [Before], [Provide], [Use], [Replicate], [PlayerState]
// and [ZoneState] register the parts that have a Go type.
type Setup interface {
	// Log returns a logger that names the plugin.
	Log() *slog.Logger
	// Server returns the process that the plugin runs in.
	Server() Server
	// Setting returns the value of an environment variable, which may come from
	// .env, or "" if it is not set. The server then knows the name, and does
	// not warn of it.
	Setting(name string) string
	// Content returns the game's content.
	Content() Content

	// OnLoaded runs loaded once every plugin has been set up. An error stops
	// start-up. Of the rest of Setup, it may call Choice, Stat and [Content.Errorf].
	OnLoaded(loaded func(Loaded) error)
	// OnStart runs start before the first zone opens. An error stops the
	// server. ctx ends when the plugin is about to be stopped.
	OnStart(start func(ctx context.Context) error)
	// OnStop runs stop after the last zone has closed. An error is reported,
	// and the remaining plugins are still stopped.
	OnStop(stop func(ctx context.Context) error)

	// System runs system in every zone at every tick, after players have moved.
	System(name string, system func(Zone))
	// Events declares the types that the plugin gives to [Zone.Emit], as in
	// s.Events(new(Killed), new(Died)), so that a script which misspells one is
	// refused. A plugin that declares any events or actions declares them all.
	Events(events ...any)
	// Actions is Events for the types that the plugin gives to [Zone.Allow] and
	// then, once the action has been taken, to [Zone.Emit].
	Actions(actions ...any)
	// OnAny is [On] for events of every type. event is a pointer.
	OnAny(hook func(z Zone, event any))
	// BeforeAny is [Before] for actions of every type. action is a pointer.
	BeforeAny(hook func(z Zone, action any) error)

	// Serve offers a group of RPCs to clients. Handle implies it.
	Serve(group *Group)
	// Handle runs handler when a client calls method, with arguments of the
	// declared types. An error goes to [Player.TellError]. The code that
	// "waystone contract gen" writes is a typed layer over this.
	Handle(group *Group, method string, handler func(p Player, args []any) error)

	MovementSetup
	CharacterSetup

	// Command adds a command that players type in chat.
	Command(Command)
	// Console adds a command that staff run from the admin panel.
	Console(ConsoleCommand)
	// Page adds a page to the admin panel.
	Page(Page)
	DataHooks
	// Counter adds the Prometheus counter waystone_<plugin>_<name>.
	Counter(name, help string) Counter
	// Gauge adds the Prometheus gauge waystone_<plugin>_<name>.
	Gauge(name, help string) Gauge

	backend.Sealed
}

// Loaded describes a game whose plugins have all been set up.
type Loaded struct {
	// Plugins are their ids.
	Plugins []string
	// Events and Actions are what they have declared, as pointers. Every action is
	// an event too.
	Events, Actions []any
	// Components are those of the contract that they serve.
	Components []*Schema
}

// A Page is a plugin's page in the admin panel, which adds the layout and
// checks the role. It may be served by a process that runs no zone, so it can
// use only [Server.DB] and the bus.
type Page struct {
	Title string
	// Role is the lowest role that may open the page; at least [RoleViewer].
	Role Role
	// Handler writes an HTML fragment. It sees paths below the page's own.
	Handler http.Handler
}

// A Counter is a metric that only grows. Any goroutine may use it.
type Counter interface{ Add(float64) }

// A Gauge is a metric that goes up and down. Any goroutine may use it.
type Gauge interface {
	Add(float64)
	Set(float64)
}

// Provide offers service to the plugins that require this one. T is usually an
// interface or a pointer, and only one plugin may provide it.
func Provide[T any](s Setup, service T) {
	s.(backend.Setup).Provide(reflect.TypeFor[T](), service)
}

// Use returns the service of type T. It fails unless the provider is in
// [Plugin.Requires], [Plugin.Optional] or [Plugin.Includes], or is included by one that is.
func Use[T any](s Setup) (T, error) {
	found, err := s.(backend.Setup).Use(reflect.TypeFor[T]())
	service, _ := found.(T)
	return service, err
}
