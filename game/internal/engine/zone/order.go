package zone

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
)

// identifier is the form of plugin ids and of the names that plugins register.
// They end up in metric names, URLs and storage keys.
var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

func checkIdentifier(what, name string) error {
	if !identifier.MatchString(name) {
		return fmt.Errorf("%s %q must be 1 to 40 lower-case letters, digits and underscores, starting with a letter", what, name)
	}
	return nil
}

// order returns plugins as listed, except that each comes after those that it
// requires, and that those which it includes are added.
func order(plugins []game.Plugin) ([]game.Plugin, error) {
	byID := make(map[string]game.Plugin, len(plugins))
	for _, p := range plugins {
		if err := checkIdentifier("the plugin id", p.ID); err != nil {
			return nil, err
		}
		if _, taken := byID[p.ID]; taken {
			return nil, fmt.Errorf("two plugins have the id %q: remove or rename one", p.ID)
		}
		byID[p.ID] = p
	}
	for including := slices.Clone(plugins); len(including) > 0; including = including[1:] {
		for _, p := range including[0].Includes {
			if err := checkIdentifier("the plugin id", p.ID); err != nil {
				return nil, err
			}
			if _, listed := byID[p.ID]; !listed {
				byID[p.ID], including = p, append(including, p)
			}
		}
	}

	var ordered []game.Plugin
	placed := map[string]bool{}
	var place func(p game.Plugin, path []string) error
	place = func(p game.Plugin, path []string) error {
		if placed[p.ID] {
			return nil
		}
		if start := slices.Index(path, p.ID); start >= 0 {
			return fmt.Errorf("plugins require each other in a cycle: %s -> %s", strings.Join(path[start:], " -> "), p.ID)
		}
		for i, id := range buildsOn(p) {
			required, ok := byID[id]
			if !ok && i >= len(p.Requires) {
				continue
			} else if !ok {
				return fmt.Errorf("plugin %q requires %q, which is not in the list of plugins", p.ID, id)
			}
			if err := place(required, append(path, p.ID)); err != nil {
				return err
			}
		}
		placed[p.ID] = true
		ordered = append(ordered, p)
		return nil
	}
	for _, p := range plugins {
		if err := place(p, nil); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

// buildsOn returns the ids of the plugins that come before p, its Requires first.
func buildsOn(p game.Plugin) []string {
	ids := slices.Concat(p.Requires, p.Optional)
	for _, included := range p.Includes {
		ids = append(ids, included.ID)
	}
	return ids
}

// mayUse reports whether p may use the services of the plugin with this id.
func (rt *Runtime) mayUse(p game.Plugin, provider string) bool {
	known := buildsOn(p)
	for _, other := range rt.plugins {
		includes := slices.ContainsFunc(other.Includes, func(included game.Plugin) bool { return included.ID == provider })
		if includes && slices.Contains(known, other.ID) {
			return true
		}
	}
	return provider == p.ID || slices.Contains(known, provider)
}
