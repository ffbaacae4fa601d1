package friends_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/friends"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

var content = fstest.MapFS{
	"world.toml": {Data: []byte(`
friends.size = 2
zones.field = { name = "Field", start = true, spawn = [16, 16], terrain.size = 64 }
zones.cave = { name = "Cave", spawn = [16, 16], terrain.size = 64 }`)},
	"scripts/ask.lua": {Data: []byte(`command{name = "ask", run = function(p, id) return tostring(is_friend(p, tonumber(id))) end}`)},
}

type world struct {
	*gametest.World
	t *testing.T
}

type player struct {
	*gametest.Client
	w world
}

func newWorld(t *testing.T) world {
	t.Parallel()
	return world{gametest.New(t, gametest.Config{Plugins: []game.Plugin{chat.Plugin(), friends.Plugin(), lua.Plugin()}, Content: content, Database: true}), t}
}

func (w world) join(name string) player { return w.joinAs(gametest.Character{Name: name}) }

func (w world) joinAs(c gametest.Character) player {
	p := player{w.Join(c), w}
	w.Settle()
	p.shown("[[] [] [] [] [] false]")
	return p
}

func (w world) befriend(a, b player) {
	a.run("friend add " + b.Player().Name())
	b.run("friend accept " + a.Player().Name())
	a.forget()
	b.forget()
}

func (p player) forget() {
	p.Heard()
	p.Calls(rpc.Friends)
}

func (p player) run(line string) {
	p.Player().TellError(p.Player().Run(line))
	p.w.Settle()
}

func (p player) asks(line string, want ...string) {
	p.w.t.Helper()
	p.run(line)
	p.told(want...)
}

func (p player) told(want ...string) {
	p.w.t.Helper()
	if got := p.Told(); !slices.Equal(got, want) {
		p.w.t.Errorf("%s was told %q, want %q", p.Player().Name(), got, want)
	}
}

// shown checks the last state since the last check: friends, zones, requests, asked, blocked
// and appearing offline. It is empty if there has been none.
func (p player) shown(want string) {
	p.w.t.Helper()
	p.w.Settle()
	got := ""
	for _, call := range p.Calls(rpc.Friends) {
		got = fmt.Sprint(call.Args)
	}
	if got != want {
		p.w.t.Errorf("%s was shown %s, want %s", p.Player().Name(), got, want)
	}
}

func TestFriendsFromRequestToRemoval(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann"), w.join("Bob")
	ann.asks("friend add ann", "That is you.")
	ann.asks("friend add Nobody", "Nobody has that name.")
	ann.asks("friend remove Bob", "Bob is not in your list.")

	bob.Leave()
	ann.asks("friend add bob", "You ask Bob to be your friend.")
	ann.asks("friend add Bob", "You have asked Bob already.")
	ann.asks("ask 2", "false")
	w.Restart()
	ann.Rejoin()
	bob.Rejoin()
	ann.shown("[[] [] [] [Bob] [] false]")
	bob.shown("[[] [] [Ann] [] [] false]")
	bob.told("Asking to be your friend: Ann. Type /friend add NAME.")
	bob.Call(rpc.Friends, "add", "Ann")
	ann.shown("[[Bob] [field] [] [] [] false]")
	ann.asks("ask 2", "Bob is now your friend.", "true")

	bob.Player().TellError(bob.Player().Travel(game.Destination{Zone: "cave"}))
	ann.shown("[[Bob] [cave] [] [] [] false]")
	bob.Leave()
	ann.shown("[[Bob] [] [] [] [] false]")
	ann.asks("friend", "Bob has gone offline.", "Offline: Bob.")
	bob.Rejoin()
	w.Settle()
	ann.told("Bob has come online.")

	bob.run("friend remove Ann")
	bob.Leave()
	ann.shown("[[] [] [] [] [] false]")
	ann.told()
}

func TestRequestsAreBoundedAndRunOut(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat, dan := w.join("Ann"), w.join("Bob"), w.join("Cat"), w.join("Dan")
	for _, name := range []string{"Bob", "Cat", "Dan"} { // at once
		ann.Call(rpc.Friends, "add", name)
	}
	w.Settle()
	if told := ann.Told(); len(told) != 3 || !slices.Contains(told, "You can have at most 2 friends and requests. Remove one first.") {
		t.Errorf("Ann was told %q", told)
	}
	w.Skip(31 * 24 * time.Hour)
	ann.shown("[[] [] [] [] [] false]")

	bob.Call(rpc.Friends, "add", "Cat")
	cat.Call(rpc.Friends, "add", "Bob")
	bob.shown("[[Cat] [field] [] [] [] false]")

	muted := w.joinAs(gametest.Character{Name: "Eve", Mute: &game.Mute{Reason: "spam"}})
	muted.asks("friend add Dan", "You are muted: spam")
	dan.run("friend add Eve")
	muted.asks("friend add Dan", "Dan asks to be your friend. Type /friend add Dan.", "Dan is now your friend.")
}

func TestOneWhoIsBlockedLearnsNothingAndIsNotHeard(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann"), w.join("Bob")
	alt := w.joinAs(gametest.Character{Name: "Alt", AccountID: bob.Player().AccountID()})
	w.befriend(ann, bob)
	w.befriend(ann, alt)

	ann.asks("friend block Bob", "You now ignore Bob.")
	ann.shown("[[Alt] [field] [] [] [Bob] false]") // which does not tell her whose Alt is
	alt.shown("[[Ann] [] [] [] [] false]")
	bob.asks("friend add Ann", "You ask Ann to be your friend.")
	bob.shown("[[] [] [] [Ann] [] false]")
	ann.shown("")
	ann.told()

	ann.run("unignore Bob")
	ann.shown("[[Alt] [field] [Bob] [] [] false]")
	alt.shown("[[Ann] [field] [] [] [] false]")
}

func TestFriendsHearNothingOfOneWhoAppearsOffline(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann"), w.join("Bob")
	w.befriend(ann, bob)
	bob.Call(rpc.Friends, "appear_offline", true)
	bob.shown("[[Ann] [field] [] [] [] true]")
	ann.shown("[[Bob] [] [] [] [] false]")
	ann.told("Bob has gone offline.")

	bob.Leave()
	w.Settle()
	bob.Rejoin()
	bob.Player().TellError(bob.Player().Travel(game.Destination{Zone: "cave"}))
	w.Advance(5 * time.Second)
	ann.shown("")
	ann.asks("friend", "Offline: Bob.")

	bob.run("friend show")
	ann.told("Bob has come online.")
}

func TestCase44DeletedCharactersLeaveTheLists(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat := w.join("Ann"), w.join("Bob"), w.join("Cat")
	w.befriend(ann, bob)
	cat.run("friend add Ann")
	ann.run("friend hide")
	if got, want := string(ann.Export()["friends"]), `[{"character":"Ann","friends":["Bob"],"requests":["Cat"],"appears_offline":true}]`; got != want {
		t.Errorf("the export has %s", got)
	}
	for _, step := range []struct {
		remove func() error
		want   string
	}{{bob.Delete, "[[] [] [Cat] [] [] true]"}, {cat.DeleteAccount, "[[] [] [] [] [] true]"}} {
		if err := step.remove(); err != nil {
			t.Fatal(err)
		}
		ann.shown(step.want)
	}

	if _, err := w.SQL().Exec(t.Context(), "UPDATE characters SET deleted_at = NULL"); err != nil { // as restoring does
		t.Fatal(err)
	}
	bob.Rejoin()
	ann.Rejoin()
	ann.shown("[[Bob] [field] [] [] [] true]")
}
