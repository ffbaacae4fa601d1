package chat

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
)

// asCommand reports whether a line is a command, and returns it without its slash.
// Taking a command for speech would broadcast a whisper, so this knows what other
// keyboards type for the slash key.
func asCommand(p game.Player, line string) (command string, ok bool) {
	first, size := utf8.DecodeRuneInString(line)
	command = line[size:]
	switch first {
	case '/', '／':
		return command, true
	case '・', '･', '、': // Japanese and Chinese input methods. These also begin ordinary lines.
		name, _, _ := strings.Cut(command, " ")
		return command, slices.ContainsFunc(p.Commands(), func(c game.Command) bool { return game.SameName(c.Name, name) })
	}
	return "", false
}

func (c *chat) addCommands(s game.Setup) {
	s.Command(game.Command{Name: "help", Help: "List the commands that you can use.", Run: help})
	s.Command(game.Command{Name: "w", Usage: "NAME TEXT", Help: "Whisper to one player.", Run: func(p game.Player, args string) error {
		if err := c.spend(p, channelLimits[Whisper]); err != nil {
			return err
		}
		return c.whisper(p, args)
	}})
	s.Command(game.Command{Name: "ignore", Usage: "[NAME]", Help: "Stop hearing from a player, on any of their characters, or list those you ignore.", Run: ignore})
	s.Command(game.Command{Name: "unignore", Usage: "NAME", Help: "Hear a player again.", Run: unignore})
}

func help(p game.Player, _ string) error {
	for _, command := range p.Commands() {
		p.Tell(strings.TrimSpace("/"+command.Name+" "+command.Usage) + ": " + command.Help)
	}
	return nil
}
