package game

import "github.com/waystone-mmo/waystone/internal/text"

// CleanText returns s as one line of valid UTF-8 that cannot disturb the text
// around it, keeping what languages and emoji need. Markup is left as it is, to
// be shown literally. The result is empty if s has nothing visible.
func CleanText(s string) string { return text.Clean(s) }

// A ChatLine is something that a player said: see [Zone.Publish].
type ChatLine struct {
	Channel     string
	AccountID   int64
	CharacterID int64
	Speaker     string
	// Recipient and RecipientID name the character that a whisper is for.
	Recipient   string
	RecipientID int64
	// Text has been through [CleanText].
	Text string
	// Everywhere sends the line to every zone of the world.
	Everywhere bool
}
