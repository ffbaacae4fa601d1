package game

import "github.com/waystone-mmo/waystone/internal/text"

// CleanText returns s as one line of valid UTF-8 that cannot disturb the text
// around it, keeping what languages and emoji need. Markup is left as it is, to
// be shown literally. The result is empty if s has nothing visible.
func CleanText(s string) string { return text.Clean(s) }

// SameName reports whether a and b are one name, in any case and from any
// keyboard. Names that only look alike are not.
func SameName(a, b string) bool { return text.SameName(a, b) }

// An Ignored is an entry in an ignore list. It names one character, as it was called
// then, and covers every character of the same account.
type Ignored struct {
	CharacterID int64
	// AccountID is 0 if that account has been deleted.
	AccountID int64
	Name      string
}

// IgnoreChanged says that a player has added a character to their account's ignore list, or
// has removed it.
type IgnoreChanged struct {
	Player      Player
	CharacterID int64
	Ignored     bool
}

// A ChatLine is something that a player said: see [Zone.Publish].
type ChatLine struct {
	Channel     string
	AccountID   int64
	CharacterID int64
	Speaker     string
	// Recipient and RecipientID name the character that a whisper is for. On a
	// plugin's channel, Recipient is the room.
	Recipient   string
	RecipientID int64
	// Text has been through [CleanText].
	Text string
	// Everywhere sends the line to every zone of the world, as an event. The chat
	// plugin delivers those on the world and whisper channels, and on those that
	// were added to it.
	Everywhere bool
}
