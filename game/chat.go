package game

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
