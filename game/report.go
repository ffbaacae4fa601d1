package game

// MaxReportLength is the most characters in the text of a [Report].
const MaxReportLength = 500

// A Report asks the moderators to look at a character: see [Zone.Report].
type Report struct {
	// Name is the character's. It may be on any node of the world, or have just left.
	Name string
	// Text says what is wrong.
	Text string
	// Reporter is the player who complains, and who is told once a moderator has closed the
	// report. Leave it nil for a report of the plugin's own.
	Reporter Player
}
