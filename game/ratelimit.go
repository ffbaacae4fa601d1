package game

import "time"

// A RateLimit allows an account to do something Burst times at once, and then once
// more for each Interval that passes. See [Player.Spend].
type RateLimit struct {
	// Name tells limits apart. Begin it with the plugin's id, as in "party.invite".
	Name     string
	Burst    int
	Interval time.Duration
}
