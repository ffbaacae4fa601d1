package npc

import (
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// MaxChoices is the most answers of one page, and the most that hooks can add to it.
	MaxChoices = 12
	// The most bytes that are shown of what an NPC says, and of one choice.
	maxText, maxChoice = 4000, 200
	// talkRange allows for a walking player being ahead of the server.
	talkRange = 6
)

// Talk is the action of a player greeting an NPC, or picking one of its choices.
// A [game.On] hook answers with [Talk.Reply]. If none does, the NPC's written
// dialogue goes on, and where it has none the conversation ends.
type Talk struct {
	Player game.Player
	// NPC is its id in the content.
	NPC string
	// Choice is the text of what the player picked, or empty for a greeting.
	Choice string

	// reply is the hooks' answer, which is shown once they have all run.
	reply *page
	added []choice
	heard bool
}

// A conversation is the component of a player who is talking to an NPC.
type conversation struct {
	entity game.Entity
	with   *character
	// turn is the last thing that the player said.
	turn    *Talk
	choices []choice
	// closed is set once the client has been told that the conversation is over. A late
	// reply opens it again.
	closed bool
}

// Reply shows the player text, and the choices to answer it with. It may be
// called later, as when a transfer ends, for the first time too. It does nothing
// once the player has said something else, or has left.
func (t *Talk) Reply(text string, choices []string) {
	t.reply = &page{Text: text}
	for _, option := range choices[:min(len(choices), MaxChoices)] {
		t.reply.Choices = append(t.reply.Choices, choice{Text: option})
	}
	c := game.Get[conversation](t.Player)
	if t.heard && c != nil && c.turn == t && (!c.closed || c.checkRange(t.Player) == nil) {
		c.show(t.Player, *t.reply)
	}
}

// AddChoice puts a choice before those of whatever the NPC answers, so that several
// hooks can each offer something. Picking it is a Talk with that Choice.
func (t *Talk) AddChoice(text string) {
	if text != "" && len(t.added) < MaxChoices {
		t.added = append(t.added, choice{Text: text})
	}
}

func (c *conversation) show(p game.Player, next page) {
	c.choices, c.closed = slices.Concat(c.turn.added, next.Choices), false
	labels := make([]string, len(c.choices))
	for i, option := range c.choices {
		labels[i] = shorten(option.Text, maxChoice)
	}
	rpc.TalkDialogue(p, c.with.id, shorten(next.Text, maxText), labels)
}

func shorten(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}

func greet(p game.Player, entity int64) error {
	e := p.Zone().Entity(game.EntityID(entity))
	if e == nil || game.Get[role](e) == nil || e.HiddenFrom(p) {
		return game.Deny("There is nobody there to talk to.")
	}
	who := game.Get[role](e).character
	greeting := choice{Next: firstPage, Shop: len(who.Dialogue) == 0 && len(who.Sells) > 0}
	return say(p, conversation{entity: e, with: who}, greeting)
}

func choose(p game.Player, index int64) error {
	c := game.Get[conversation](p)
	if c == nil || index < 0 || index >= int64(len(c.choices)) {
		return nil // a second click, on choices that have gone
	}
	return say(p, *c, c.choices[index])
}

// say takes the next turn of a conversation.
func say(p game.Player, c conversation, picked choice) error {
	z, talk := p.Zone(), &Talk{Player: p, NPC: c.with.id, Choice: picked.Text}
	err := c.checkRange(p)
	if err == nil {
		err = z.Allow(talk)
	}
	if err != nil {
		game.Unset[conversation](p)
		rpc.TalkEnded(p)
		return err
	}
	c.turn, c.choices, c.closed = talk, nil, false
	current := game.Set(p, c)
	z.Emit(talk)
	talk.heard = true
	switch next, written := c.with.Dialogue[picked.Next]; {
	case talk.reply != nil:
		current.show(p, *talk.reply)
	case written:
		current.show(p, next)
	case len(talk.added) > 0:
		current.show(p, c.with.blankPage())
	case picked.Shop:
		rpc.TalkShop(p, c.with.id)
	default:
		current.closed = true
		rpc.TalkEnded(p)
	}
	return nil
}

// blankPage carries added choices where the NPC has nothing of its own to say.
func (who *character) blankPage() page {
	blank := page{Text: "Yes?"}
	if len(who.Sells) > 0 {
		blank.Choices = append(blank.Choices, choice{Text: "What do you sell?", Shop: true})
	}
	blank.Choices = append(blank.Choices, choice{Text: "Goodbye."})
	return blank
}

func (c *conversation) checkRange(p game.Player) error {
	if !c.entity.Present() || p.Position().Distance(c.entity.Position()) > talkRange {
		return game.Deny("You are too far from %s.", c.with.Name)
	}
	if z := p.Zone(); c.entity.HiddenFrom(p) || z.HasLevel() && !z.LineOfSight(p.Position(), c.entity.Position()) {
		return game.Deny("You cannot see %s from here.", c.with.Name)
	}
	return nil
}
