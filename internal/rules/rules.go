// Package rules has what the plugin API and the stored data must agree on. It
// imports nothing of ours, so that package game can use it.
package rules

import "slices"

// MaxCount is the most of one item that a character can hold. It leaves every
// count exact in Lua and JSON, and sums far from overflow.
const MaxCount = 1_000_000_000_000

// The most unique items that one holder has, the most properties of one, and the most
// bytes in their names and texts.
const (
	MaxUniques        = 1000
	MaxProperties     = 16
	MaxPropertiesSize = 512
)

// A Role says what an account may do. Each includes those before it.
type Role string

// The roles. All but Player are staff.
const (
	Player    Role = "player"
	Viewer    Role = "viewer"
	Moderator Role = "moderator"
	Admin     Role = "admin"
)

// Roles lists the roles from the lowest up.
var Roles = []Role{Player, Viewer, Moderator, Admin}

// AtLeast reports whether r includes other. An unknown role includes none and is
// included in none, so a misspelling opens nothing.
func (r Role) AtLeast(other Role) bool {
	needed := slices.Index(Roles, other)
	return needed >= 0 && slices.Index(Roles, r) >= needed
}

// PublicChannels are the chat channels that any player can hear. Every other is private:
// whispers, and a plugin's own, such as a party's.
var PublicChannels = []string{"local", "zone", "world"}
