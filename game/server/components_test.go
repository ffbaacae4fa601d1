package server

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
)

type title struct{ Text string }

func titleComponent(field string) game.Component[title] {
	return game.NewComponent[title]("Title", game.AudienceOwner, game.Arg{Name: field, Type: game.TypeString})
}

func TestAJoinComparesComponents(t *testing.T) {
	r, served := newRealm(t), titleComponent("text")
	r.start(func(cfg *Config) {
		cfg.Game = must(Load(Source{Content: testContent, Log: cfg.Log, Plugins: []game.Plugin{{ID: "titles", Setup: func(s game.Setup) error {
			served.Serve(s)
			game.On(s, func(_ game.Zone, e *game.Joined) { e.Player.TellError(served.Set(e.Player, title{"the Bold"})) })
			return nil
		}}}}))(t)
	})
	id := r.enrol(1)[0]

	older := bots.Options{Components: []*game.Schema{titleComponent("name").Schema}}
	if got := r.refusal(r.pass(id, nil), older); got.Reason != "outdated" || !strings.Contains(got.Message, "component Title") {
		t.Errorf("with another Title: %+v", got)
	}
	// The stock client lacks Title, and has components that this server lacks.
	for want, components := range map[string][]*game.Schema{"": nil, "the Bold": {served.Schema}} {
		c := r.joinWith(r.pass(id, nil), bots.Options{Components: components})
		var self bots.Entity
		r.check(c.Until(r.ctx, func() (seen bool) {
			self, seen = c.Self()
			return seen
		}))
		if got, _ := bots.Read(self, served); got.Text != want {
			t.Errorf("with %d components the client reads %q, want %q", len(components), got.Text, want)
		}
		c.Close()
	}
}
