package game

import (
	"context"
	"slices"
)

// A Role says what an account may do. Each includes the ones before it.
type Role string

// The roles. The zero Role counts as [RolePlayer].
const (
	RolePlayer    Role = "player"
	RoleViewer    Role = "viewer"
	RoleModerator Role = "moderator"
	RoleAdmin     Role = "admin"
)

var roles = []Role{RolePlayer, RoleViewer, RoleModerator, RoleAdmin}

// AtLeast reports whether r may do what needs the role minimum. Nobody may do
// what needs an unknown role.
func (r Role) AtLeast(minimum Role) bool {
	if minimum == "" {
		minimum = RolePlayer
	}
	needed := slices.Index(roles, minimum)
	return needed >= 0 && max(slices.Index(roles, r), 0) >= needed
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
