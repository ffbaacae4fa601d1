package chat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// commands is the channel that slash commands are counted under.
const commands = "/"

// burst is how many lines a player may send at once on each channel.
const burst = 5

// refill is how long each channel takes to allow one more line.
var refill = map[string]time.Duration{
	Local:    time.Second,
	Zone:     2 * time.Second,
	World:    3 * time.Second,
	Whisper:  time.Second,
	commands: 500 * time.Millisecond,
}

const (
	errNoChannel game.Denial = "You can speak on local, zone, world or whisper."
	errTooFast   game.Denial = "You are sending lines too quickly. Wait a moment."
)

// buckets is a player's token bucket for each channel, kept as the time on the
// zone's clock at which it will be full again.
type buckets map[string]time.Duration

// limit takes one token from p's bucket for channel.
func (c *chat) limit(p game.Player, channel string) error {
	interval, known := refill[channel]
	if !known {
		return errNoChannel
	}
	own := game.Get[buckets](p)
	if own == nil {
		own = game.Set(p, buckets{})
	}
	now := p.Zone().Now()
	full := max((*own)[channel], now) + interval
	if full-now > burst*interval {
		c.refused.Add(1)
		return errTooFast
	}
	(*own)[channel] = full
	return nil
}

// packBuckets saves those of a leaving player's buckets that are not full.
func (c *chat) packBuckets(z game.Zone, e *game.Left) {
	own := game.Get[buckets](e.Player)
	if own == nil {
		return
	}
	fullAt := map[string]time.Time{}
	for channel, full := range *own {
		if wait := full - z.Now(); wait > 0 {
			fullAt[channel] = z.Time().Add(wait)
		}
	}
	e.Player.TellError(c.fullAt.Set(e.Player, fullAt))
}

// unpackBuckets keeps a new zone or connection from bringing a new burst. It
// leaves one line, so that nobody arrives unable to speak, whatever the clock of
// the last node said.
func (c *chat) unpackBuckets(z game.Zone, e *game.Joined) {
	own := buckets{}
	for channel, fullAt := range c.fullAt.Get(e.Player) {
		if wait := fullAt.Sub(z.Time()); wait > 0 {
			own[channel] = z.Now() + min(wait, (burst-1)*refill[channel])
		}
	}
	if len(own) > 0 {
		game.Set(e.Player, own)
	}
}
