package chat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// burst is how many lines an account may send at once on each channel.
const burst = 5

var (
	channelLimits = map[string]game.RateLimit{
		Local:   {Name: "chat.local", Burst: burst, Interval: time.Second},
		Zone:    {Name: "chat.zone", Burst: burst, Interval: 2 * time.Second},
		World:   {Name: "chat.world", Burst: burst, Interval: 3 * time.Second},
		Whisper: {Name: "chat.whisper", Burst: burst, Interval: time.Second},
	}
	commandLimit = game.RateLimit{Name: "chat.command", Burst: burst, Interval: 500 * time.Millisecond}
)

const errTooFast game.Denial = "You are sending lines too quickly. Wait a moment."

// spend counts one line against a limit of p's account.
func (c *chat) spend(p game.Player, limit game.RateLimit) error {
	if !p.Spend(limit) {
		c.refused.Add(1)
		return errTooFast
	}
	return nil
}
