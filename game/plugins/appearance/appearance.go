// Package appearance is the stock plugin for how characters look: features such as hair
// and skin, whose options players pick when they create a character, and which everyone
// who sees them is sent.
package appearance

import (
	"cmp"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "appearance"

// maxSize is the most that a component holds, in bytes.
const maxSize = 254

// A feature is an entry of the content kind "appearance".
type feature struct {
	Name    string            `content:"name,required,client"`
	Order   int               `content:"order,client"`
	Options map[string]option `content:"options,required,client"`
}

type option struct {
	Name  string `content:"name,required,client"`
	Color string `content:"color,client,color"`
	Order int    `content:"order,client"`
}

type features map[string]feature

// Plugin returns the plugin.
func Plugin() game.Plugin { return game.Plugin{ID: ID, Version: "1.0.0", Setup: setup} }

func setup(s game.Setup) error {
	var all features
	s.Content().Decode("appearance", &all)
	size := 1
	for _, id := range inOrder(all, func(f feature) int { return f.Order }) {
		f, longest := all[id], 0
		choice := game.Choice{ID: id, Name: f.Name}
		for _, id := range inOrder(f.Options, func(o option) int { return o.Order }) {
			choice.Options = append(choice.Options, game.Option{ID: id, Name: f.Options[id].Name, Color: f.Options[id].Color})
			longest = max(longest, len(id))
		}
		if size += 2 + len(id) + longest; longest == 0 {
			s.Content().Errorf("appearance."+id+".options", "must not be empty")
		} else {
			s.Choice(choice)
		}
	}
	if size > maxSize {
		s.Content().Errorf("appearance", "may take %d bytes to send, and the limit is %d; shorten the ids", size, maxSize)
	}

	rpc.AppearanceComponent.Serve(s)
	game.On(s, func(_ game.Zone, e *game.Joined) { all.show(e.Player) })
	game.On(s, func(_ game.Zone, e *game.ChoiceChanged) { all.show(e.Player) })
	return nil
}

func inOrder[T any](entries map[string]T, order func(T) int) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(cmp.Compare(order(entries[a]), order(entries[b])), cmp.Compare(a, b))
	})
}

func (all features) show(p game.Player) {
	chosen := map[string]string{}
	for id := range all {
		if option := p.Choice(id); option != "" {
			chosen[id] = option
		}
	}
	if len(chosen) > 0 {
		p.TellError(rpc.AppearanceComponent.Set(p, rpc.Appearance{Options: chosen}))
	}
}
