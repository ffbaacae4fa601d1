package chat

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "chat"

// The channels that players speak on.
const (
	Local   = "local" // within localRange of the speaker
	Zone    = "zone"  // the speaker's copy of the zone
	World   = "world"
	Whisper = "whisper"
)

const (
	// localRange is how far the local channel carries, in metres: as far as a
	// player sees.
	localRange = 64
	// maxLength is the longest line, in Unicode code points after cleaning.
	maxLength = 500
	// maxRawBytes spares the tick from cleaning a line that is far too long.
	maxRawBytes = maxLength * utf8.UTFMax * 2
)

// A Message is the action of a player speaking, after the checks for mutes, rate
// and length. [game.Before] hooks may cancel it or change Text.
type Message struct {
	Player  game.Player
	Channel string
	// Recipient is the name of the character that a whisper is for, or the room of
	// a plugin's [Channel].
	Recipient string
	Text      string
}

// Plugin returns the chat plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Setup: setup}
}

type chat struct {
	lines, refused, skipped game.Counter
	// channels are other plugins', by name. None is added after set-up.
	channels map[string]*Channel
}

func setup(s game.Setup) error {
	c := &chat{
		lines:   s.Counter("lines_total", "Chat lines accepted."),
		refused: s.Counter("limited_total", "Chat lines refused by the rate limit."),
		skipped: s.Counter("skipped_total", "Times that a line was not sent to a listener who was being sent too much."),

		channels: map[string]*Channel{},
	}
	game.Provide(s, &Service{c})
	game.On(s, c.leaveRooms)
	rpc.OnChatSay(s, c.say)
	game.On(s, c.hear)
	c.addCommands(s)
	return nil
}

func (c *chat) say(p game.Player, channel, raw string) error {
	text, err := clean(raw)
	if err != nil || text == "" {
		return err
	}
	// Commands have an allowance of their own, and the muted may use them.
	if command, ok := asCommand(p, text); ok {
		if err := c.spend(p, commandLimit); err != nil {
			return err
		}
		return p.Run(command)
	}
	if owned := c.channels[channel]; owned != nil {
		return c.sayIn(p, owned, text)
	}
	limit, ok := channelLimits[channel]
	if !ok {
		return game.Deny("You can speak on local, zone, world or whisper.")
	}
	if err := c.spend(p, limit); err != nil {
		return err
	}
	if channel == Whisper {
		return c.whisper(p, text)
	}
	return c.send(&Message{Player: p, Channel: channel, Text: text}, 0)
}

func clean(raw string) (string, error) {
	if len(raw) <= maxRawBytes {
		if text := game.CleanText(raw); utf8.RuneCountInString(text) <= maxLength {
			return text, nil
		}
	}
	return "", game.Deny("That is too long. A line has at most %d characters.", maxLength)
}

func (c *chat) whisper(p game.Player, line string) error {
	name, text, _ := strings.Cut(line, " ")
	if text == "" {
		return game.Deny("To whisper, give a name and then what to say.")
	}
	if err := checkMute(p); err != nil {
		return err
	}
	p.Zone().Locate(name, func(to game.Whereabouts, err error) {
		switch {
		case !p.Present():
		case err != nil:
			p.TellError(err)
		case !to.Online:
			p.Tell(to.Name + " is not online.")
		default:
			p.TellError(c.send(&Message{Player: p, Channel: Whisper, Recipient: to.Name, Text: text}, to.CharacterID))
		}
	})
	return nil
}

func checkMute(p game.Player) error {
	if mute, muted := p.Muted(); muted {
		return mute.Denial()
	}
	return nil
}

func (c *chat) send(m *Message, recipientID int64) error {
	p, z := m.Player, m.Player.Zone()
	if err := checkMute(p); err != nil {
		return err
	}
	if m.Channel == World && p.LimitedGuest() {
		return game.ErrGuest
	}
	action := *m
	if err := z.Allow(&action); err != nil {
		return err
	}
	if action.Text != m.Text {
		var err error
		if m.Text, err = clean(action.Text); err != nil || m.Text == "" {
			return err
		}
	}

	line := game.ChatLine{
		Channel: m.Channel, AccountID: p.AccountID(), CharacterID: p.CharacterID(), Speaker: p.Name(),
		Recipient: m.Recipient, RecipientID: recipientID, Text: m.Text,
		Everywhere: m.Channel != Local && m.Channel != Zone,
	}
	switch m.Channel {
	case Local:
		c.deliver(z, &line, slices.DeleteFunc(z.PlayersNear(p.Position(), localRange, nil), p.HiddenFrom)...)
	case Zone:
		c.deliver(z, &line, z.Players()...)
	case Whisper:
		rpc.ChatSaid(p, Whisper, line.Speaker, "(to "+line.Recipient+") "+line.Text)
	}
	z.Publish(line)
	c.lines.Add(1)
	z.Emit(m)
	return nil
}
