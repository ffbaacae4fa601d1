package zone

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/text"
)

type command struct {
	owner
	*game.Command
}

func addCommand(commands map[string]command, o owner, c *game.Command) error {
	if err := cmp.Or(checkIdentifier("the command name", c.Name), checkRole(c.Role)); err != nil {
		return err
	}
	if c.Run == nil {
		return fmt.Errorf("the command /%s has no Run", c.Name)
	}
	if _, taken := commands[c.Name]; taken {
		return fmt.Errorf("the command /%s exists already", c.Name)
	}
	commands[c.Name] = command{o, c}
	return nil
}

func (s *setup) Command(c game.Command) {
	s.failed(addCommand(s.rt.commands, s.owner("command /"+c.Name), &c))
}

// Command implements game.Zone.
func (z *Zone) Command(c game.Command) (remove func(), err error) {
	if err := addCommand(z.commands, z.caller("command /"+c.Name), &c); err != nil {
		return nil, err
	}
	return func() {
		if z.commands[c.Name].Command == &c {
			delete(z.commands, c.Name)
		}
	}, nil
}

// splitCommand takes a command as any keyboard types it, such as in full width.
func splitCommand(line string) (name, args string) {
	name = strings.TrimSpace(line)
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		name, args = name[:i], name[i:]
	}
	return strings.TrimPrefix(text.FoldLoosely(name), "/"), strings.TrimSpace(args)
}

// Run implements game.Player.
func (p *Player) Run(line string) error {
	name, args := splitCommand(line)
	c, ok := p.zone.commands[name]
	if !ok || !p.Role().AtLeast(c.Role) {
		return game.Deny("There is no command /%s. Try /help.", name)
	}
	if c.Role.AtLeast(game.RoleViewer) {
		p.zone.log.Info("staff command", "character", p.name, "account_id", p.accountID, "command", name, "args", args)
		p.client.Audit(strings.TrimSpace("/" + name + " " + args))
	}
	return p.zone.run(c.owner, func() error { return c.Run(p, args) })
}

// Commands implements game.Player.
func (p *Player) Commands() []game.Command {
	var allowed []game.Command
	for _, name := range slices.Sorted(maps.Keys(p.zone.commands)) {
		if c := p.zone.commands[name]; p.Role().AtLeast(c.Role) {
			allowed = append(allowed, *c.Command)
		}
	}
	return allowed
}

type console struct {
	owner
	game.ConsoleCommand
}

const consoleHelp = "help"

func (s *setup) Console(c game.ConsoleCommand) {
	var err error
	if c.Role, err = staffRole(c.Role); s.failed(cmp.Or(err, checkIdentifier("the console command name", c.Name))) {
		return
	}
	switch _, taken := s.rt.consoles[c.Name]; {
	case taken || c.Name == consoleHelp:
		s.failf("the console command %s exists already", c.Name)
	case c.Run == nil:
		s.failf("the console command %s has no Run", c.Name)
	default:
		s.rt.consoles[c.Name] = console{s.owner("console command " + c.Name), c}
	}
}

// Console runs a console command, or "help", for a member of staff. It may wait
// for the zones, so none of their goroutines may call it.
func (rt *Runtime) Console(ctx context.Context, role game.Role, line string) (output string, err error) {
	name, args := splitCommand(line)
	if name == consoleHelp {
		return rt.consoleHelp(role), nil
	}
	c, ok := rt.consoles[name]
	if !ok {
		return "", fmt.Errorf("there is no console command %q: try help", name)
	}
	if !role.AtLeast(c.Role) {
		return "", fmt.Errorf("%s needs the role %s", name, c.Role)
	}
	err = c.protect(func() (err error) {
		output, err = c.Run(ctx, args)
		return err
	})
	return output, err
}

func (rt *Runtime) consoleHelp(role game.Role) string {
	lines := []string{consoleHelp + ": List the commands."}
	for _, name := range slices.Sorted(maps.Keys(rt.consoles)) {
		if c := rt.consoles[name]; role.AtLeast(c.Role) {
			lines = append(lines, strings.TrimSpace(name+" "+c.Usage)+": "+c.Help)
		}
	}
	return strings.Join(lines, "\n")
}
