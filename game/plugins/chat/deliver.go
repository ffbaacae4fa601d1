package chat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// However many speak, a listener is sent no more chat than a phone's connection can
// carry beside the game. In a flood, long lines are left out first and private ones last.
const (
	listenerRate = 16 << 10 // bytes a second
	// How far ahead of that rate each kind of line may be sent.
	longLineLead  = 6 * time.Second
	shortLineLead = 10 * time.Second
	whisperLead   = 12 * time.Second

	shortLine    = 256 // bytes
	lineOverhead = 32  // the bytes of a call, apart from its strings
)

// A listener is the component of a player who has been sent chat.
type listener struct {
	// busyUntil is when all of it would have been sent at listenerRate.
	busyUntil time.Duration
}

// hear delivers a line that was published to every zone. A line on a channel that was
// never added is for whoever published it to deliver.
func (c *chat) hear(z game.Zone, line *game.ChatLine) {
	switch line.Channel {
	case World:
		c.deliver(z, line, z.Players()...)
	case Whisper:
		if p := z.Player(line.RecipientID); p != nil {
			c.deliver(z, line, p)
		}
	default:
		members := game.Local[rooms](z).members[room{c.channels[line.Channel], line.Recipient}]
		c.deliver(z, line, members...)
		for _, p := range members {
			p.RecordHeard(line)
		}
	}
}

func (c *chat) deliver(z game.Zone, line *game.ChatLine, listeners ...game.Player) {
	size := len(line.Speaker) + len(line.Text) + lineOverhead
	cost, lead := time.Duration(size)*time.Second/listenerRate, longLineLead
	if line.Channel == Whisper || c.channels[line.Channel] != nil {
		lead = whisperLead
	} else if size <= shortLine {
		lead = shortLineLead
	}
	// Boxed once, not for each of thousands of listeners as rpc.ChatSaid would.
	args := []any{line.Channel, line.Speaker, line.Text}
	for _, p := range listeners {
		switch {
		case p.Ignores(line.AccountID):
		case p.CharacterID() == line.CharacterID || !p.Behind() && reserve(p, z.Now(), cost, lead):
			p.Call(rpc.Chat, "said", args...)
		default:
			c.skipped.Add(1)
		}
	}
}

// reserve adds cost to what p has been sent, unless that would be more than lead
// ahead of now.
func reserve(p game.Player, now, cost, lead time.Duration) bool {
	l := game.Get[listener](p)
	if l == nil {
		l = game.Set(p, listener{})
	}
	until := max(l.busyUntil, now) + cost
	if until > now+lead {
		return false
	}
	l.busyUntil = until
	return true
}
