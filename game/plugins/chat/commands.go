package chat

import (
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
)

// maxIgnored is the length of an ignore list.
const maxIgnored = 200

// A character is an entry in an ignore list. The id outlasts a change of name.
type character struct {
	ID   int64  `json:"id,string"`
	Name string `json:"name"`
}

func (c *chat) addCommands(s game.Setup) {
	s.Command(game.Command{Name: "help", Help: "List the commands that you can use.", Run: help})
	s.Command(game.Command{Name: "w", Usage: "NAME TEXT", Help: "Whisper to one player.", Run: func(p game.Player, args string) error {
		if err := c.limit(p, Whisper); err != nil {
			return err
		}
		return c.whisper(p, args)
	}})
	s.Command(game.Command{Name: "ignore", Usage: "[NAME]", Help: "Stop hearing a player, or list those you ignore.", Run: c.ignore})
	s.Command(game.Command{Name: "unignore", Usage: "NAME", Help: "Hear a player again.", Run: c.unignore})
}

func help(p game.Player, _ string) error {
	for _, command := range p.Commands() {
		p.Tell(strings.TrimSpace("/"+command.Name+" "+command.Usage) + ": " + command.Help)
	}
	return nil
}

func (c *chat) ignores(p game.Player, characterID int64) bool {
	return slices.ContainsFunc(c.ignored.Get(p), func(other character) bool { return other.ID == characterID })
}

func (c *chat) ignore(p game.Player, name string) error {
	if name == "" {
		p.Tell(describe(c.ignored.Get(p)))
		return nil
	}
	p.Zone().Locate(name, func(found game.Whereabouts, err error) {
		if err == nil {
			err = c.addIgnored(p, character{found.CharacterID, found.Name})
		}
		p.TellError(err)
	})
	return nil
}

func describe(ignored []character) string {
	if len(ignored) == 0 {
		return "You ignore nobody."
	}
	names := make([]string, len(ignored))
	for i, other := range ignored {
		names[i] = other.Name
	}
	return "You ignore " + strings.Join(names, ", ") + "."
}

func (c *chat) addIgnored(p game.Player, other character) error {
	switch {
	case other.ID == p.CharacterID():
		return game.Deny("You cannot ignore yourself.")
	case c.ignores(p, other.ID):
		return game.Deny("You ignore %s already.", other.Name)
	case len(c.ignored.Get(p)) >= maxIgnored:
		return game.Deny("You can ignore at most %d players.", maxIgnored)
	}
	if err := c.ignored.Update(p, func(list *[]character) { *list = append(*list, other) }); err != nil {
		return err
	}
	p.Tell("You now ignore " + other.Name + ".")
	return nil
}

func (c *chat) unignore(p game.Player, name string) error {
	// The listed name comes first, since that character may be renamed or gone.
	if c.removeIgnored(p, func(other character) bool { return strings.EqualFold(other.Name, name) }) {
		return nil
	}
	if name == "" {
		return game.Deny("Give the name of a player that you ignore.")
	}
	p.Zone().Locate(name, func(found game.Whereabouts, err error) {
		if err == nil && !c.removeIgnored(p, func(other character) bool { return other.ID == found.CharacterID }) {
			err = game.Deny("You do not ignore %s.", found.Name)
		}
		p.TellError(err)
	})
	return nil
}

func (c *chat) removeIgnored(p game.Player, match func(character) bool) (found bool) {
	list := c.ignored.Get(p)
	i := slices.IndexFunc(list, match)
	if i < 0 {
		return false
	}
	if err := c.ignored.Set(p, slices.Concat(list[:i], list[i+1:])); err != nil {
		p.TellError(err)
	} else {
		p.Tell("You no longer ignore " + list[i].Name + ".")
	}
	return true
}
