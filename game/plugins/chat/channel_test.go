package chat_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
)

// teams has a channel with a room for each first letter of a name, but for X.
func teams(name string) []game.Plugin {
	return []game.Plugin{chat.Plugin(), {ID: "teams", Requires: []string{chat.ID}, Setup: func(s game.Setup) error {
		service, err := game.Use[*chat.Service](s)
		channel := service.AddChannel(s, chat.ChannelSpec{Name: name, Command: "t", Outside: "You have no team."})
		game.On(s, func(_ game.Zone, e *game.Joined) { channel.Join(e.Player, strings.Trim(e.Player.Name()[:1], "X")) })
		return err
	}}}
}

func TestAPluginsChannelIsLikeTheOthers(t *testing.T) {
	w := gametest.New(t, gametest.Config{Plugins: teams("team")})
	ann, amy := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Amy", Zone: "cave"})
	bob, xan := w.Join(gametest.Character{Name: "Bob"}), w.Join(gametest.Character{Name: "Xan"})
	abe := w.Join(gametest.Character{Name: "Abe", Mute: &game.Mute{Reason: "spam"}})
	abe.Player().SetIgnored(ann.Player().CharacterID(), true, func(error) {})
	amy.Rejoin()

	ann.Say("local", "/t one")
	ann.Say("team", "two\nlines")
	abe.Say("team", "muted")
	xan.Say("team", "outside")
	w.Settle()
	said := []gametest.Line{{Channel: "team", Speaker: "Ann", Text: "one"}, {Channel: "team", Speaker: "Ann", Text: "two lines"}}
	for c, want := range map[*gametest.Client][]gametest.Line{
		ann: said, amy: said, bob: nil,
		abe: {{Channel: "system", Text: "You are muted: spam"}}, xan: {{Channel: "system", Text: "You have no team."}},
	} {
		if got := c.Heard(); !slices.Equal(got, want) {
			t.Errorf("%s heard %v", c.Player().Name(), got)
		}
	}

	for range 10 {
		ann.Say("team", "flood")
	}
	if log := w.ChatLog(); len(log) != 5 || log[0].Channel != "team" || log[0].Recipient != "A" {
		t.Errorf("the log has %+v", log)
	}
}

func TestAChannelCannotPassForAnother(t *testing.T) {
	for _, name := range []string{"world", "system", "World", ""} {
		if err := gametest.Check(gametest.Config{Plugins: teams(name)}); err == nil || !strings.Contains(err.Error(), "channel name") {
			t.Errorf("%q: %v", name, err)
		}
	}
}
