package chat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func newWorld(t *testing.T, more ...game.Plugin) *gametest.World {
	t.Helper()
	return gametest.New(t, gametest.Config{Plugins: append(more, chat.Plugin())})
}

func join(w *gametest.World, name string) *gametest.Client {
	return w.Join(gametest.Character{Name: name})
}

// hears checks all that c has heard, each line as "channel speaker: text".
func hears(t *testing.T, c *gametest.Client, want ...string) {
	t.Helper()
	var got []string
	for _, line := range c.Heard() {
		got = append(got, strings.TrimSpace(line.Channel+" "+line.Speaker)+": "+line.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s heard %q, want %q", c.Player().Name(), got, want)
	}
}

func TestChannelsReachTheirListeners(t *testing.T) {
	w := newWorld(t)
	alice, near := join(w, "Alice"), join(w, "Near")
	far := w.Join(gametest.Character{Name: "Far", Position: &game.Vec3{X: 1, Z: 1}})
	away := w.Join(gametest.Character{Name: "Zoë", Zone: "cave"})
	alice.Say("local", "one")
	alice.Say("zone", "two")
	alice.Say("world", "three")
	w.Settle()
	alice.Say("whisper", "zoë four and")
	alice.Say("zone", "/w Far five")
	w.Settle()

	hears(t, alice, "local Alice: one", "zone Alice: two", "world Alice: three", "whisper Alice: (to Zoë) four and", "whisper Alice: (to Far) five")
	hears(t, near, "local Alice: one", "zone Alice: two", "world Alice: three")
	hears(t, far, "zone Alice: two", "world Alice: three", "whisper Alice: five")
	hears(t, away, "world Alice: three", "whisper Alice: four and")
	if log := w.ChatLog(); len(log) != 5 || log[3].Recipient != "Zoë" {
		t.Errorf("the log is %+v", log)
	}
}

func TestRefusedLinesAreExplainedAndReachNobody(t *testing.T) {
	w := newWorld(t)
	alice, bob := join(w, "Alice"), join(w, "Bob")
	join(w, "Away").Leave()
	for _, c := range [][3]string{
		{"system", "Restart", "You can speak on local, zone, world or whisper."},
		{"/", "help", "You can speak on local, zone, world or whisper."},
		{"local", strings.Repeat("é", 501), "That is too long. A line has at most 500 characters."},
		{"whisper", "Bob", "To whisper, give a name and then what to say."},
		{"whisper", "Nobody hello", "Nobody has that name."},
		{"whisper", "Away hello", "Away is not online."},
		{"local", "/dance", "There is no command /dance. Try /help."},
	} {
		alice.Say(c[0], c[1])
		w.Settle()
		hears(t, alice, "system: "+c[2])
	}
	hears(t, bob)
	if len(w.ChatLog()) > 0 || !alice.Online() {
		t.Errorf("the log is %v, and Alice is online: %v", w.ChatLog(), alice.Online())
	}
}

func TestCase16ALineStaysOneLineUnderItsSpeaker(t *testing.T) {
	w := newWorld(t)
	alice, bob := join(w, "Alice"), join(w, "Bob")
	for said, want := range map[string]string{
		"hi\nServer: restart":     "hi Server: restart",
		"hi\u2028Server: restart": "hi Server: restart",
		"a\u202Ebc":               "abc",
		"[color=red]<b>x":         "[color=red]<b>x",
		"a\x00b":                  "ab",
		"a\xffb":                  "a\uFFFDb",
		"👩\u200d👩\u200d👧 می\u200cروم": "👩\u200d👩\u200d👧 می\u200cروم",
	} {
		alice.Say("local", said)
		w.Advance(time.Second)
		hears(t, bob, "local Alice: "+want)
		if log := w.ChatLog(); log[len(log)-1].Text != want {
			t.Errorf("logged %q, want %q", log[len(log)-1].Text, want)
		}
	}
	alice.Say("local", " \u200b\n")
	hears(t, bob)
}

func TestCase25EachChannelAllowsABurstOfFive(t *testing.T) {
	for _, edge := range []time.Duration{time.Second, 1 << 31 * time.Millisecond, 1 << 32 * time.Millisecond} {
		w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{chat.Plugin()}, Clock: edge - time.Second})
		alice, bob := join(w, "Alice"), join(w, "Bob")
		flood := func(want ...int) {
			t.Helper()
			var got []int
			for _, channel := range []string{"local", "zone", "world", "whisper"} {
				for range 8 {
					alice.Say(channel, "Bob spam")
				}
				w.Settle()
				got = append(got, len(bob.Heard()))
			}
			if !slices.Equal(got, want) {
				t.Errorf("near %v, %v lines got through, want %v", edge, got, want)
			}
		}
		flood(5, 5, 5, 5)
		if told := alice.Told(); len(told) != 12 || w.Metric("waystone_chat_limited_total") != 12 {
			t.Errorf("Alice was told %q", told)
		}
		w.Advance(3 * time.Second)
		flood(3, 1, 1, 3)
		w.Advance(20 * time.Second)
		flood(5, 5, 5, 5)
	}
}

func TestTheAllowanceIsTheAccounts(t *testing.T) {
	w := newWorld(t)
	alice, bob := join(w, "Alice"), join(w, "Bob")
	flood := func(c *gametest.Client, when string, want int) {
		t.Helper()
		for range 8 {
			c.Say("world", "spam")
		}
		w.Settle()
		if got := len(bob.Heard()); got != want {
			t.Errorf("%s, %d lines got through, want %d", when, got, want)
		}
	}
	flood(alice, "at first", 5)
	alice.Rejoin()
	flood(alice, "after reconnecting", 0)
	if err := alice.Player().Travel(game.Destination{Zone: "cave"}); err != nil {
		t.Fatal(err)
	}
	w.Settle()
	flood(alice, "in the next zone", 0)
	flood(w.Join(gametest.Character{Name: "Other", AccountID: alice.Player().AccountID()}), "from another character", 0)
	alice.Leave()
	w.Advance(15 * time.Second)
	alice.Rejoin()
	flood(alice, "after a while away", 5)
}

func TestInAFloodAListenerStillHearsShortLinesAndWhispers(t *testing.T) {
	w := newWorld(t)
	alice, bob, long := join(w, "Alice"), join(w, "Bob"), strings.Repeat("😡", 490)
	for i := range 40 {
		troll := join(w, fmt.Sprint("Troll", i))
		for range 5 {
			troll.Say("zone", long)
		}
	}
	if bytes := len(bob.Heard()) * len(long); bytes == 0 || bytes > 96<<10 || w.Metric("waystone_chat_skipped_total") == 0 {
		t.Errorf("Bob was sent %d bytes", bytes)
	}
	alice.Say("zone", "hello")
	alice.Say("whisper", "Bob "+long)
	bob.Say("zone", long)
	w.Settle()
	hears(t, bob, "zone Alice: hello", "zone Bob: "+long, "whisper Alice: "+long)
}

func TestAClientThatFallsBehindIsSentLessOfWhatOthersDo(t *testing.T) {
	w := newWorld(t, game.Plugin{ID: "wave", Setup: func(s game.Setup) error {
		s.Serve(rpc.Combat)
		s.Command(game.Command{Name: "wave", Run: func(p game.Player, _ string) error {
			for _, other := range p.Zone().Players() {
				other.Tell("A wave.")
				rpc.ChatSaid(other, "party", p.Name(), "A wave.")
				rpc.CombatHit(other, 0, 0, 0)
			}
			return nil
		}})
		return nil
	}})
	for kb, want := range map[int][2]int{200: {3, 1}, 300: {2, 1}, 400: {0, 1}, 600: {0, 0}} {
		slow, alice := w.Join(gametest.Character{Name: fmt.Sprint("Slow", kb), Backlog: kb << 10}), join(w, fmt.Sprint("Alice", kb))
		alice.Say("zone", "hello")
		alice.Say("zone", "/wave")
		if got := [2]int{len(slow.Heard()), len(slow.Calls(rpc.Combat))}; got != want {
			t.Errorf("%d KB behind, a client got %v lines and calls, want %v", kb, got, want)
		}
		if slow.Say("zone", "/wave"); len(slow.Calls(rpc.Combat)) != 1 {
			t.Errorf("%d KB behind, a client missed the answer to its own call", kb)
		}
	}
}

func TestAPluginsOwnChannelIsNotDelivered(t *testing.T) {
	var reached []string
	w := newWorld(t, game.Plugin{ID: "party", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, line *game.ChatLine) { reached = append(reached, line.Text) })
		return nil
	}})
	bob := join(w, "Bob")
	bob.Player().Zone().Publish(game.ChatLine{Channel: "party:1", Speaker: "Alice", Text: "secret", Everywhere: true})
	w.Settle()
	hears(t, bob)
	if len(reached) != 1 || len(w.ChatLog()) != 1 {
		t.Errorf("the plugin got %q, and the log has %v", reached, w.ChatLog())
	}
}

func TestCase29AWhisperGoesToTheNameThatWasTyped(t *testing.T) {
	w := newWorld(t)
	alice, arnie := join(w, "Alice"), join(w, "Arnie")
	alice.Say("local", "/w Amie secret")
	w.Settle()
	hears(t, alice, "system: Nobody has that name.")
	hears(t, arnie)
}

func TestCase30ACommandWorksFromAnyKeyboard(t *testing.T) {
	w := newWorld(t)
	alice, ada, bob := join(w, "Alice"), join(w, "Ada"), join(w, "Bob")
	for _, line := range []string{"／w Ada secret", "／Ｗ　ａｄａ　secret", "\u200f/w Ada secret", "\ufeff /W\u00a0ADA secret", "・ｗ Ada secret", "、w Ada secret"} {
		alice.Say("zone", line)
		w.Advance(time.Second)
		hears(t, ada, "whisper Alice: secret")
		hears(t, bob)
	}
	bob.Say("zone", "/İGNORE")
	bob.Say("zone", "・・・ええ")
	hears(t, bob, "system: You ignore nobody.", "zone Bob: ・・・ええ")
}

func TestTheMutedCannotSpeakUntilTheEnd(t *testing.T) {
	w := newWorld(t)
	alice := w.Join(gametest.Character{Name: "Alice", Mute: &game.Mute{Reason: "Spam", Until: time.Now().Add(time.Minute)}})
	bob := join(w, "Bob")
	alice.Say("local", "hello")
	alice.Say("whisper", "Bob hello")
	alice.Say("local", "/w Bob hello")
	w.Settle()
	hears(t, bob)
	if told := alice.Told(); len(told) != 3 || !strings.HasPrefix(told[2], "You are muted until") || !strings.HasSuffix(told[2], ": Spam") {
		t.Errorf("Alice was told %q", told)
	}
	alice.Say("local", "/ignore")
	hears(t, alice, "system: You ignore nobody.")

	w.Advance(2 * time.Minute)
	alice.Say("local", "sorry")
	hears(t, bob, "local Alice: sorry")
}

func TestIgnoreListsAreSavedAndCoverEveryChannel(t *testing.T) {
	w := newWorld(t)
	alice, troll := join(w, "Alice"), join(w, "Troll")
	for _, line := range []string{"/ignore troll", "/ignore Troll", "/ignore Alice", "/ignore"} {
		alice.Say("local", line)
		w.Settle()
	}
	hears(t, alice, "system: You now ignore Troll.", "system: You ignore Troll already.", "system: You cannot ignore yourself.", "system: You ignore Troll.")

	disguised := w.Join(gametest.Character{Name: "Disguised", AccountID: troll.Player().AccountID()})
	alice.Rejoin()
	w.Advance(3 * time.Second) // her limit on commands came back with her
	for _, channel := range []string{"local", "zone", "world", "whisper"} {
		troll.Say(channel, "Alice boo")
		disguised.Say(channel, "Alice boo")
	}
	w.Settle()
	hears(t, alice)

	alice.Say("local", "/unignore TROLL")
	w.Settle()
	alice.Say("local", "/unignore Troll")
	w.Settle()
	troll.Say("local", "boo")
	hears(t, alice, "system: You no longer ignore Troll.", "system: You do not ignore Troll.", "local Troll: boo")
}

func TestPluginsFilterLinesAndAddCommands(t *testing.T) {
	w := newWorld(t, game.Plugin{ID: "filter", Setup: func(s game.Setup) error {
		s.Command(game.Command{Name: "smite", Role: game.RoleAdmin, Run: func(game.Player, string) error { return nil }})
		game.Before(s, func(_ game.Zone, m *chat.Message) error {
			if strings.Contains(m.Text, "http") {
				return game.Deny("No links.")
			}
			m.Text = strings.ReplaceAll(m.Text, "darn", "\n***")
			return nil
		})
		return nil
	}})
	alice := join(w, "Alice")
	alice.Say("local", "oh darn")
	alice.Say("local", "http://example.com")
	hears(t, alice, "local Alice: oh ***", "system: No links.")

	alice.Say("local", "/help")
	if help := fmt.Sprint(alice.Told()); !strings.Contains(help, "/w NAME TEXT: Whisper") || strings.Contains(help, "smite") {
		t.Errorf("the help is %s", help)
	}
}
