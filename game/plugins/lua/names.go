package lua

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/waystone-mmo/waystone/game"
)

// The engine's events and actions, whose names have no package in front.
var (
	coreEvents = []string{
		startEvent, "zone_opened", "zone_saving", "zone_closing", "joined", "left", "spawned", "removed",
		"stats_changed", "holdings_changed", "transfer", "chat_line", "ignore_changed", "area_entered", "area_left", "door_changed", "fell", "input_action",
		"detached", "impact", "choice_changed",
	}
	coreActions = []string{"transfer", "travel", "input_action"}
)

// eventNames caches nameOf, by reflect.Type.
var eventNames sync.Map

// nameOf returns "joined" for a *game.Joined, and "chat.message" for a *chat.Message.
func nameOf(event any) string {
	t := reflect.TypeOf(event).Elem()
	if name, ok := eventNames.Load(t); ok {
		return name.(string)
	}
	name := snakeCase(t.Name())
	if t.PkgPath() != zoneType.PkgPath() {
		pkg, _, _ := strings.Cut(t.String(), ".")
		name = pkg + "." + name
	}
	eventNames.Store(t, name)
	return name
}

// names are the events, or the actions, that scripts can hook, so that a slip in
// one is caught on loading.
type names struct {
	// byPackage has the engine's under "", and an entry for each Go package that
	// has declared an event.
	byPackage map[string][]string
	plugins   []string
}

func newNames(core []string, declared []any, loaded game.Loaded) names {
	n := names{byPackage: map[string][]string{}, plugins: loaded.Plugins}
	for _, event := range loaded.Events {
		n.byPackage[packageOf(nameOf(event))] = nil
	}
	n.byPackage[""] = slices.Clone(core)
	for _, event := range declared {
		name := nameOf(event)
		n.byPackage[packageOf(name)] = append(n.byPackage[packageOf(name)], name)
	}
	return n
}

func packageOf(name string) string { return name[:max(strings.Index(name, "."), 0)] }

// check accepts any name from a plugin that declares nothing.
func (n names) check(name string) error {
	pkg := packageOf(name)
	known, declares := n.byPackage[pkg]
	switch {
	case slices.Contains(known, name), !declares && slices.Contains(n.plugins, pkg):
		return nil
	case pkg == "":
		return fmt.Errorf("use %s, or a plugin's, such as chat.message", strings.Join(known, ", "))
	case len(known) > 0:
		return fmt.Errorf("use %s", strings.Join(known, ", "))
	case declares:
		return fmt.Errorf("%s has only events, which cannot be cancelled", pkg)
	}
	return fmt.Errorf("there is no plugin %.40q, and none declares the event with Setup.Events; the plugins are %s", pkg, strings.Join(n.plugins, ", "))
}
