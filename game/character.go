package game

// CharacterSetup is the part of [Setup] that tells the portal, the admin panel and
// clients what characters are made of.
type CharacterSetup interface {
	// Choice adds something that a player picks when creating a character.
	Choice(Choice)
	// Stat adds a number that characters' pages show, that staff can edit, and that
	// rankings can be by.
	Stat(Stat)
}

// A Choice is something like a class or a hair colour. The server checks what a player
// picks, and saves it with the character: see [Player.Choice].
type Choice struct {
	// ID is unique in the game. It and the options' ids are like those of content.
	ID, Name string
	Options  []Option
	// Default is the option of a character that has picked none, or one that is gone.
	// Without it, such a character has none.
	Default string
}

// An Option is one answer to a [Choice].
type Option struct {
	ID, Name, Description string
	// Color is "#rrggbb", or empty.
	Color string
}

// ChoiceChanged says that a plugin or an admin has given a player another option of a
// [Choice].
type ChoiceChanged struct {
	Player           Player
	Choice, Old, New string
}

// A Stat is a number that a plugin keeps for each player. It is read at each save, so
// that pages need no zone.
//
// The ids "health", "level" and "experience" stand for the fields of [Stats], and need
// no Read or Set. A game has those that its content's level curve gives, and those that
// a plugin adds.
type Stat struct {
	// ID is unique in the game, and like an id of content.
	ID, Name string
	// Min and Max bound what staff may give to Set.
	Min, Max float64
	// A Resource, such as mana, has a maximum of its own for each character, by which
	// it is ranked. Pages leave it out while that is 0.
	Resource bool
	// Read returns a player's value. Keep it quick.
	Read func(Player) Reading
	// Set is called for an edit by staff, also of a character that is offline. Without
	// it they cannot edit the stat.
	Set func(p Player, value float64)
	// Start returns the value of a new character that has these options, by choice. It
	// runs in the web process. Without it there is no value until the character plays.
	Start func(choices map[string]string) Reading
}

// A Reading is one character's value of a [Stat]. Max is for a resource.
type Reading struct{ Value, Max float64 }
