package chat

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// A Service lets other plugins own chat channels. Get it with [game.Use].
type Service struct{ chat *chat }

// A ChannelSpec describes a channel to [Service.AddChannel].
type ChannelSpec struct {
	// Name is what clients and the chat log call the channel, as in "party".
	Name string
	// Command, if not empty, adds a command that speaks on it, as "p" adds "/p TEXT".
	Command, Help string
	// Outside is told to a speaker who is in none of the channel's rooms.
	Outside game.Denial
}

// A Channel is a plugin's chat channel. It has rooms, such as one for each party, and a
// line is heard by those in the speaker's room, on any node. Mutes, ignores, the rate
// limit and the hooks for [Message] apply, and the log treats its lines as private.
type Channel struct {
	spec  ChannelSpec
	limit game.RateLimit
}

var channelName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// AddChannel adds a channel. Call it only from [game.Plugin.Setup], with that plugin's s.
// It panics, which stops start-up, if the name is taken or is not in lower case.
func (v *Service) AddChannel(s game.Setup, spec ChannelSpec) *Channel {
	c := v.chat
	_, builtIn := channelLimits[spec.Name]
	if builtIn || spec.Name == "system" || c.channels[spec.Name] != nil || !channelName.MatchString(spec.Name) {
		panic(fmt.Sprintf("chat: the channel name %q is taken, or is not lower-case letters, digits and underscores", spec.Name))
	}
	spec.Outside = cmp.Or(spec.Outside, game.Denial("You are not on the "+spec.Name+" channel."))
	channel := &Channel{spec, game.RateLimit{Name: "chat.channel." + spec.Name, Burst: burst, Interval: time.Second}}
	c.channels[spec.Name] = channel
	if spec.Command != "" {
		s.Command(game.Command{Name: spec.Command, Usage: "TEXT", Help: spec.Help, Run: func(p game.Player, raw string) error {
			text, err := clean(raw)
			if err != nil || text == "" {
				return cmp.Or(err, game.Deny("Say something after /%s.", spec.Command))
			}
			return c.sayIn(p, channel, text)
		}})
	}
	return channel
}

// A room is one conversation on a channel.
type room struct {
	channel *Channel
	name    string
}

// rooms is a zone's index of who is in which.
type rooms struct {
	members map[room][]game.Player
	of      map[game.Player]map[*Channel]string
}

// Join puts p in a room of the channel, in place of any other, until p leaves the zone.
// So call it after each [game.Joined]. The log shows the room as the lines' recipient.
func (c *Channel) Join(p game.Player, name string) {
	if c.Leave(p); !p.Present() || name == "" {
		return
	}
	index := game.Local[rooms](p.Zone())
	if index.of == nil {
		*index = rooms{map[room][]game.Player{}, map[game.Player]map[*Channel]string{}}
	}
	if index.of[p] == nil {
		index.of[p] = map[*Channel]string{}
	}
	index.of[p][c] = name
	index.members[room{c, name}] = append(index.members[room{c, name}], p)
}

// Leave takes p out of its room, if it is in one.
func (c *Channel) Leave(p game.Player) {
	index := game.Local[rooms](p.Zone())
	name, ok := index.of[p][c]
	if !ok {
		return
	}
	if delete(index.of[p], c); len(index.of[p]) == 0 {
		delete(index.of, p)
	}
	r := room{c, name}
	if index.members[r] = slices.DeleteFunc(index.members[r], func(other game.Player) bool { return other == p }); len(index.members[r]) == 0 {
		delete(index.members, r)
	}
}

// Room returns the room that p is in, or "".
func (c *Channel) Room(p game.Player) string { return game.Local[rooms](p.Zone()).of[p][c] }

func (c *chat) leaveRooms(_ game.Zone, e *game.Left) {
	for _, channel := range c.channels {
		channel.Leave(e.Player)
	}
}

func (c *chat) sayIn(p game.Player, channel *Channel, text string) error {
	name := channel.Room(p)
	if name == "" {
		return channel.spec.Outside
	}
	if err := c.spend(p, channel.limit); err != nil {
		return err
	}
	return c.send(&Message{Player: p, Channel: channel.spec.Name, Recipient: name, Text: text}, 0)
}
