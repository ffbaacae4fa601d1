package guild_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/guild"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/pagetest"
)

func TestAGuildNeedsNoContentAndLastsThroughARestart(t *testing.T) {
	t.Parallel()
	w := &world{t: t, World: gametest.New(t, gametest.Config{Plugins: []game.Plugin{chat.Plugin(), guild.Plugin()}, Database: true})}
	ann, bob, eve := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob", Zone: "cave"}), w.Join(gametest.Character{Name: "Eve"})
	w.do(ann, "/g hello", "You are not in a guild.")
	w.do(ann, "/guild create Night  Owls", "You have founded Night Owls.")
	w.do(ann, "/guild motd Raid at [b]nine[/b]", "Night Owls, message of the day: Raid at [b]nine[/b]")

	bob.Leave()
	w.do(ann, "/guild invite bob", "You invite Bob")
	w.Restart()
	for _, c := range []*gametest.Client{ann, bob, eve} {
		c.Rejoin()
	}
	w.told(bob, "Ann invites you to the guild Night Owls.")
	w.silent(ann) // she has read the message of the day
	w.do(bob, "/guild accept ann", "message of the day: Raid")
	w.told(ann, "Bob has joined the guild.")

	ann.Say("local", "/g hello")
	w.Settle()
	if got := bob.Heard(); !slices.Equal(got, []gametest.Line{{Channel: "guild", Speaker: "Ann", Text: "hello"}}) {
		t.Errorf("Bob heard %v", got)
	}
	w.silent(eve)
	w.Advance(5 * game.Tick)
	if tag, _ := gametest.Read(eve, ann.Player(), rpc.GuildTagComponent); tag.Tag != "Night Owls" {
		t.Errorf("Eve sees Ann's tag as %q", tag.Tag)
	}
	w.do(bob, "/guild", "Night Owls. Your rank: Recruit. Members: 2. Online: Ann, Bob.")

	w.do(ann, "/guild leave", "Make another member the leader first")
	w.do(bob, "/guild leave", "You have left Night Owls.")
	w.wantTag(bob, "")
	ann.Say("guild", "anyone?")
	w.silent(bob)
	w.do(ann, "/guild leave", "You have left Night Owls.")
	w.do(eve, "/guild create Night Owls", "You have founded")
}

func TestFounding(t *testing.T) {
	w := start(t, "guild = { cost = 3000, size = 2 }", game.Plugin{ID: "rules", Setup: func(s game.Setup) error {
		game.Before(s, func(_ game.Zone, c *guild.Create) error {
			if c.Name == "Forbidden" {
				return game.Deny("Not that one.")
			}
			return nil
		})
		return nil
	}})
	ann, bob, eve := w.join("Ann"), w.join("Bob"), w.Join(gametest.Character{Name: "Eve"})
	w.do(ann, "/guild create Iron Wolves", "You have founded")
	w.wantIn(bag(ann), game.Gold, 2000)
	w.do(ann, "/guild create Another", "in a guild already")
	w.do(eve, "/guild create Paupers", "costs 3000 gold")
	for name, want := range map[string]string{
		"ironwolves": "taken", "lron Wo1ves": "taken", "Irоn Cats": "mix alphabets", "<b>Cats</b>": "only letters",
		"GM Team": "reserved for staff", "Forbidden": "Not that one.", "": "Use /guild create NAME.",
	} {
		w.do(bob, "/guild create "+name, want)
	}
	w.portal(bob).Call("POST", home(bob)+"/create", pagetest.JSON{"name": "Forbidden"}).Want(409, "Not that one.")
	w.wantIn(bag(bob), game.Gold, 5000)

	w.do(ann, "/guild invite Nobody", "Nobody has that name.")
	w.do(ann, "/guild invite Bob", "You invite")
	w.do(ann, "/guild invite Eve", "You invite")
	w.do(bob, "/guild accept", "You have joined")
	w.do(eve, "/guild accept", "The guild is full.")
	w.exec("UPDATE guild_invitations SET expires_at = now()")
	w.do(eve, "/guild accept", "no such invitation")
}

func TestRanksHoldTheirRights(t *testing.T) {
	w := start(t, "")
	ann, bob, cat, eve := w.join("Ann"), w.join("Bob"), w.join("Cat"), w.join("Eve")
	w.owls(ann, bob, cat)
	for _, line := range []string{"invite Eve", "kick Cat", "promote Cat", "motd Hi"} {
		w.do(bob, "/guild "+line, "Your rank may not")
	}
	w.do(ann, "/guild promote Bob", "Bob now has the rank Member.")
	w.do(ann, "/guild promote Bob", "Bob now has the rank Officer.")
	w.do(ann, "/guild promote Bob", "only the ranks below your own")
	w.do(bob, "/guild promote Cat", "the rank Member")
	w.do(bob, "/guild promote Cat", "only the ranks below your own")
	w.do(bob, "/guild kick Ann", "not below yours")
	w.do(bob, "/guild promote Bob", "not below yours")
	w.do(bob, "/guild leader Cat", "Only the guild's leader")
	w.do(bob, "/guild disband Owls", "Only the guild's leader")
	w.do(bob, "/guild kick Eve", "Nobody in the guild")

	cat.Leave()
	w.do(bob, "/guild kick Cat", "Cat has been removed")
	cat.Rejoin()
	w.told(cat, "You have been removed from your guild.")
	w.wantTag(cat, "")

	w.do(bob, "/guild invite Eve", "You invite")
	w.do(ann, "/guild kick Bob", "Bob has been removed")
	w.do(eve, "/guild accept", "no such invitation") // it went with whoever gave it

	w.do(ann, "/guild invite Eve", "You invite")
	w.do(eve, "/guild accept", "You have joined")
	w.do(ann, "/guild leader Eve", "Eve now leads the guild.")
	w.do(ann, "/guild", "Your rank: Officer.")
	w.do(eve, "/guild disband Larks", "type /guild disband Owls")
	w.do(eve, "/guild disband owls", "You have disbanded Owls.")
	w.told(ann, "disbanded by its leader")
	w.wantTag(ann, "")
}

func TestMutesAndIgnoresHold(t *testing.T) {
	w := start(t, "")
	ann, bob, eve := w.join("Ann"), w.join("Bob"), w.join("Eve")
	mute := w.Join(gametest.Character{Name: "Max", Mute: &game.Mute{Reason: "spam"}})
	w.do(mute, "/guild create Loud", "You are muted")
	w.owls(ann, bob, mute)
	w.do(ann, "/guild leader Max", "now leads")
	for _, line := range []string{"/g hi", "/guild motd Hi", "/guild invite Eve"} {
		w.do(mute, line, "You are muted")
	}
	w.portal(mute).Call("POST", home(mute)+"/motd", pagetest.JSON{"text": "Hi"}).Want(403, "You are muted")

	ignore(eve, ann)
	ignore(bob, ann)
	bob.Heard()
	w.do(ann, "/guild invite Eve", "You invite Eve")
	w.do(ann, "/guild invite Eve", "invited already")
	w.silent(eve)
	w.do(eve, "/guild accept", "no such invitation")
	w.do(ann, "/guild motd Obey", "is set")
	ann.Say("guild", "Obey")
	w.silent(bob)
	w.portal(bob).Get(home(bob)).Want(200, "Ann").Lacks("Obey")
	w.portal(mute).Get(home(mute)).Want(200, "Obey")
}

func TestAGuestMayJoinButNeitherFoundNorBank(t *testing.T) {
	w := start(t, "")
	ann, guest := w.join("Ann"), w.Join(gametest.Character{Name: "Gus", Guest: true, Holdings: map[string]int64{game.Gold: 5}})
	w.do(guest, "/guild create Larks", "Guests cannot")
	w.owls(ann, guest)
	w.do(guest, "/guild deposit gold", "Guests cannot")
	w.do(guest, "/guild withdraw gold", "Guests cannot")
}

func TestTheLongestListsFitTheClientsCalls(t *testing.T) {
	w := start(t, "guild = { size = 1000, bank_slots = 200 }")
	ann := w.join("Ann")
	w.owls(ann)
	w.exec(`INSERT INTO characters (id, account_id, name, name_key) SELECT n, 1, repeat('𠀀', 20) || n, n FROM generate_series(1001, 1999) n;
		INSERT INTO guild_members (character_id, guild_id, rank) SELECT n, 1, 3 FROM generate_series(1001, 1999) n`)
	ann.Calls(rpc.Guild)
	ann.Call(rpc.Guild, "ask_members")
	ann.Call(rpc.Guild, "set_motd", strings.Repeat("𠀀", 501))
	w.told(ann, "has 501 characters")
	seen := 0
	for _, call := range ann.Calls(rpc.Guild) {
		if call.Method != "members" || fmt.Sprint(call.Args[:2]) != fmt.Sprint([]int{seen, 1000}) {
			t.Fatalf("after %d members came %s%v", seen, call.Method, call.Args[:2])
		}
		seen += len(call.Args[2].([]string))
	}
	if seen != 1000 {
		t.Errorf("the client has %d members", seen)
	}
}
