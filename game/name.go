package game

import "github.com/waystone-mmo/waystone/internal/text"

// A Name is what a player has called something that others will see, such as a guild.
type Name struct {
	// Text is the form to store and to show.
	Text string
	// Key and Shape fold away case, spaces and look-alike letters, in two ways. Give each a
	// unique index, and no name can pass for another.
	Key, Shape string
}

// ParseName holds s to the rules for characters' names, but allows spaces between words.
// Its error is a [Denial] that says which rule s breaks.
func ParseName(s string) (Name, error) {
	name, err := text.Words(s)
	if err != nil {
		return Name{}, Deny("The name %v.", err)
	}
	return Name{Text: name, Key: NameKey(name), Shape: text.Shape(text.DropSpaces(name))}, nil
}

// NameKey returns the [Name.Key] of any text, such as a search for a part of a name.
func NameKey(s string) string { return text.Key(text.DropSpaces(s)) }

// PassesForStaff reports whether players would take the name for that of staff or of the
// game itself, as they would "GM Team" or "System".
func (n Name) PassesForStaff() bool {
	return text.PassesForStaff(n.Text) || text.Alike(text.DropSpaces(n.Text), "Server", "System")
}
