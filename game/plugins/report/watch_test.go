package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestAModeratorFollowsAPlayerUnseenIntoAnInstance(t *testing.T) {
	s := newScene(t, true)
	// pass checks at every tick, since one snapshot would be enough to give the moderator away.
	pass := func(d time.Duration) {
		t.Helper()
		for ; d > 0; d -= game.Tick {
			s.Settle()
			if s.Step(); s.bob.Player().Zone() == s.mod.Player().Zone() && s.bob.Sees(s.mod.Player()) {
				t.Fatal("Bob sees the moderator")
			}
		}
	}
	follows := func() {
		t.Helper()
		if bob, mod := s.bob.Player(), s.mod.Player(); bob.Zone() != mod.Zone() || bob.Position().Distance(mod.Position()) > 2.5 || !s.mod.Sees(bob) {
			t.Fatalf("Bob is at %v in %s, and the moderator at %v in %s", bob.Position(), bob.Zone().ID(), mod.Position(), mod.Zone().ID())
		}
	}
	s.expect(s.ann, "/watch Bob", "no command")
	s.expect(s.mod, "/watch Mona", "yourself")
	s.expect(s.mod, "/watch bob", "follow Bob")
	s.bob.Hold(gametest.Input{Direction: game.Vec3{X: -1}})
	s.mod.Player().Show() // as another plugin might
	pass(time.Second)
	s.bob.Hold(gametest.Input{})
	follows()
	if s.bob.Player().Position().X > 13 || s.mod.Player().Hitbox().Radius != 0 {
		t.Errorf("Bob has walked to %v, and arrows hit %v", s.bob.Player().Position(), s.mod.Player().Hitbox())
	}

	if err := s.bob.Player().Travel(game.Destination{Zone: "cave", Instance: "secret"}); err != nil {
		t.Fatal(err)
	}
	pass(time.Second)
	follows()
	s.mod.Rejoin()
	pass(500 * time.Millisecond)
	follows()
	if told := s.bob.Told(); len(told) > 0 {
		t.Errorf("Bob is told %q", told)
	}

	s.expect(s.mod, "/unwatch", "still invisible")
	pass(200 * time.Millisecond)
	s.expect(s.mod, "/visible", "can be seen")
	if !s.bob.Sees(s.mod.Player()) || s.mod.Player().Parent() != nil || s.mod.Player().Hitbox().Radius == 0 {
		t.Error("the moderator is not as before")
	}

	s.bob.Leave()
	s.say(s.mod, "/watch Bob")
	s.Advance(31 * time.Second)
	if told := strings.Join(s.mod.Told(), " "); !strings.Contains(told, "offline") {
		t.Errorf("the moderator is told %q", told)
	}
}
