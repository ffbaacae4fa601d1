package game

import (
	"cmp"
	"context"

	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Role says what an account may do. Each includes the ones before it.
type Role rules.Role

// The roles. The zero Role counts as [RolePlayer].
const (
	RolePlayer    = Role(rules.Player)
	RoleViewer    = Role(rules.Viewer)
	RoleModerator = Role(rules.Moderator)
	RoleAdmin     = Role(rules.Admin)
)

// AtLeast reports whether r may do what needs the role minimum. Nobody may do
// what needs an unknown role.
func (r Role) AtLeast(minimum Role) bool {
	return cmp.Or(minimum, RolePlayer) == RolePlayer || rules.Role(r).AtLeast(rules.Role(minimum))
}

// A Command is what a player runs by typing "/name arguments" in chat.
type Command struct {
	// Name is in lower case, without the slash.
	Name string
	// Usage describes the arguments, as in "NAME [COUNT]".
	Usage string
	Help  string
	// Role is the lowest role that may run the command, or see it in /help.
	Role Role
	// Run gets the rest of the line, trimmed. An error goes to
	// [Player.TellError].
	Run func(p Player, args string) error
}

// A ConsoleCommand is what staff run from the admin panel's console.
type ConsoleCommand struct {
	Name  string
	Usage string
	Help  string
	// Role is the lowest role that may run the command; at least [RoleViewer].
	Role Role
	// Run is called once on every node, outside any zone, and may wait. It
	// reaches the world through [Server.EachZone].
	Run func(ctx context.Context, args string) (output string, err error)
}
