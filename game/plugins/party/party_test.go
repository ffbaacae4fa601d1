package party_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestAPartyFromInvitationToItsEnd(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat, dan := w.join("Ann"), w.join("Bob"), w.join("Cat"), w.join("Dan")
	ann.asks("ask", "none")
	ann.asks("p hello", "You are not in a party.")
	ann.asks("party invite Ann", "You cannot invite yourself.")
	ann.asks("party invite Nobody", "Nobody has that name.")
	bob.asks("party accept", "You have no such invitation. It may have run out.")

	for _, name := range []string{"bob", "bob", "Cat", "Dan"} {
		ann.run("party INVITE " + name)
	}
	ann.Told()
	bob.told("Ann invites you to a party. Type /party accept.")
	bob.shown("[[] []  [Ann]]")
	bob.asks("party accept", "You join the party of Ann.")
	cat.Call(rpc.Party, "accept", "ann")
	w.Settle()
	dan.Told()
	dan.asks("party accept", "That party is full.")
	ann.told("Bob joins the party.", "Cat joins the party.")
	bob.told("Cat joins the party.")
	dan.asks("party invite Bob", "Bob is in a party already.")
	for _, line := range []string{"kick Cat", "invite Dan", "loot random", "leader Bob"} {
		bob.asks("party "+line, "Only the party's leader can do that.")
	}
	ann.asks("party loot mine", "The loot rules are turns, random, killer and leader.")
	ann.asks("party loot leader", "Loot goes to the leader.")
	ann.asks("party leader cat", "Cat leads the party.")

	w.Restart()
	ann.Rejoin()
	bob.Rejoin()
	dan.Rejoin()
	w.Settle()
	bob.Told()
	bob.asks("ask", "Cat leader 2")
	bob.asks("party", "Your party: Cat (leader) (offline), Ann, Bob. Loot goes to the leader.")
	bob.asks("party leader Bob", "Bob leads the party.") // since the leader is away
	bob.run("p hello")
	if heard := ann.Heard(); !slices.Contains(heard, gametest.Line{Channel: "party", Speaker: "Bob", Text: "hello"}) || len(dan.Heard()) > 0 {
		t.Errorf("Ann heard %v", heard)
	}
	bob.asks("party leave", "You have left the party.")
	ann.told("Bob has left the party. Cat leads it.")
	bob.asks("p still here?", "You are not in a party.")
	cat.Rejoin()
	cat.run("party kick Ann")
	ann.told("You have been removed from the party.")
	ann.shown("[[] []  []] [[100 100] [100 100] [1 1]]")
	if left := w.parties.Of(cat.Player()); left.ID != 0 {
		t.Errorf("a party of one is left: %+v", left)
	}
}

func TestInvitationsHonourMutesAndIgnoresAndRunOut(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat := w.join("Ann"), w.join("Bob"), w.join("Cat")
	muted := player{w.Join(gametest.Character{Name: "Eve", Mute: &game.Mute{Reason: "spam"}}), w}
	muted.asks("party invite Bob", "You are muted: spam")

	bob.asks("ignore Ann", "You now ignore Ann.")
	bob.Calls(rpc.Party)
	ann.asks("party invite Bob", "You invite Bob to your party.")
	bob.shown("")
	bob.asks("party accept", "You have no such invitation. It may have run out.")

	ann.asks("party invite Cat", "You invite Cat to your party.")
	cat.run("party decline")
	ann.told("Cat declines your invitation.")
	ann.run("party invite Cat")
	w.Skip(2 * time.Minute)
	w.Advance(time.Second)
	cat.shown("[[] []  []]")
	cat.Told()
	cat.asks("party accept", "You have no such invitation. It may have run out.")

	ann.Told()
	for range 20 {
		ann.Call(rpc.Party, "invite", "Cat")
	}
	if w.Settle(); strings.Count(fmt.Sprint(ann.Told()), "too quickly") != 10 || len(cat.Told()) != 1 {
		t.Error("a flood of invitations was let through")
	}
}

func TestAcceptingAtOnceMakesOnePartyWithinItsSize(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann")
	var others []player
	for _, name := range []string{"Bob", "Cat", "Dan", "Eve", "Fay"} {
		others = append(others, w.join(name))
		ann.run("party invite " + name)
	}
	others[0].run("party invite Ann")
	ann.Call(rpc.Party, "accept", "")
	for _, p := range others {
		p.Call(rpc.Party, "accept", "Ann")
	}
	w.Settle()
	var parties, members int
	w.check(w.SQL().QueryRow(t.Context(), "SELECT (SELECT count(*) FROM party_parties), count(*) FROM party_members").Scan(&parties, &members))
	if parties != 1 || members < 2 || members > 3 {
		t.Errorf("there are %d parties with %d members", parties, members)
	}
	for _, p := range append(others, ann) {
		if told := fmt.Sprint(p.Told()); strings.Contains(told, "went wrong") {
			t.Errorf("%s was told %s", p.Player().Name(), told)
		}
	}
}

func TestMembersSeeEachOthersHealthUnlessOneAppearsOffline(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat := w.join("Ann"), w.join("Bob"), w.join("Cat")
	w.form(ann, bob)
	w.check(bob.Player().Travel(game.Destination{Zone: "crypt"}))
	w.Settle()
	bob.setHealth(40)
	w.Advance(2 * time.Second)
	ann.shown("[[Ann Bob] [field crypt] turns []] [[100 40] [100 100] [1 1]]")

	bob.Leave()
	w.Settle()
	ann.shown("[[Ann Bob] [field ] turns []] [[100 0] [100 0] [1 0]]")
	cat.asks("party invite Bob", "Bob is not online.")

	w.check(w.server.SetAppearsOffline(t.Context(), nil, bob.Player().CharacterID(), true))
	bob.Rejoin()
	bob.setHealth(30)
	w.Advance(6 * time.Second)
	w.check(bob.Player().Travel(game.Destination{Zone: "field"}))
	w.Advance(6 * time.Second)
	ann.shown("")
	ann.asks("party", "Your party: Ann (leader), Bob (offline). Loot goes to each in turn.")
	cat.asks("party invite Bob", "Bob is not online.")
	cat.asks("w Bob hello", "Bob is not online.")
}

func TestThoseWhoAreNearShareExperienceAndLoot(t *testing.T) {
	w := newWorld(t)
	ann, bob, far, stranger := w.join("Ann"), w.join("Bob"), w.join("Far"), w.join("Stranger")
	w.form(ann, bob, far)
	for _, p := range []player{ann, bob, stranger} {
		p.goTo(201, 200)
	}
	looters := func(killer player, kills int) (names string) {
		t.Helper()
		for w.rewards = nil; len(w.rewards) < kills; w.Advance(time.Second) {
			if err := killer.Act(gametest.Action{Name: combat.AttackAction, Aim: game.Vec3{X: -1}}); w.Zone("").Now() > 10*time.Minute {
				t.Fatalf("no kill: %v", err)
			}
		}
		for _, r := range w.rewards {
			names += r.Looter.Name()[:1]
		}
		return names
	}

	if got := looters(bob, 4) + looters(stranger, 1); got != "BABAS" {
		t.Errorf("in turn, the loot went to %s", got)
	}
	for p, want := range map[player]int64{ann: 4 * 55, bob: 4 * 55, far: 0, stranger: 100} {
		if got := p.Player().Stats().Experience; got != want {
			t.Errorf("%s has %d experience, want %d", p.Player().Name(), got, want)
		}
	}
	for rule, want := range map[string]string{"killer": "BB", "leader": "AA"} {
		if ann.run("party loot " + rule); looters(bob, 2) != want {
			t.Errorf("with the rule %s, the rewards were %v", rule, w.rewards)
		}
	}
	ann.run("party loot random")
	if got := looters(bob, 12); strings.Trim(got, "AB") != "" || !strings.Contains(got, "A") || !strings.Contains(got, "B") {
		t.Errorf("at random, the loot went to %s", got)
	}
	if got := w.parties.Split(7, 3); !slices.Equal(got, []int64{3, 3, 2}) {
		t.Errorf("7 and its bonus split into %v", got)
	}
}

func TestAPartyHasOneCopyOfAPrivateZone(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat := w.join("Ann"), w.join("Bob"), w.join("Cat")
	same := func(a, b player) bool { return a.Player().Zone() == b.Player().Zone() }
	wait := func() {
		w.Settle()
		w.Advance(11 * time.Second)
		w.Settle()
	}
	ann.enterCrypt()
	cat.enterCrypt()
	begun := ann.Player().Zone()
	w.form(ann, bob, cat)
	bob.enterCrypt()
	if wait(); ann.Player().Zone() != begun || !same(ann, bob) || !same(ann, cat) {
		t.Fatal("the party is not all in the copy that its founder had begun")
	}

	ann.run("party kick Cat")
	cat.Rejoin() // which is no way to stay
	if wait(); same(ann, cat) || !same(ann, bob) {
		t.Error("one who was removed is still there")
	}

	ann.run("party invite Cat")
	cat.run("party accept")
	ann.run("party leave")
	if wait(); same(ann, bob) || !same(bob, cat) || ann.Player().Zone() != begun {
		t.Error("after its founder left, the party is not by itself in one copy")
	}

	last := bob.Player().Zone()
	cat.run("party leave")
	if wait(); bob.Player().Zone() != last {
		t.Error("the last member was moved")
	}
}

func TestAPartyThatNobodyPlaysEnds(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann"), w.join("Bob")
	w.form(ann, bob)
	ann.Leave()
	bob.Leave()
	for _, step := range []struct {
		wait time.Duration
		want string
	}{{23 * time.Hour, "Ann turns 1"}, {48 * time.Hour, "none"}} {
		w.Skip(step.wait)
		ann.Rejoin()
		w.Settle()
		ann.asks("ask", step.want)
		ann.Leave()
	}
}

func TestCase44APartyOutlivesItsDeletedLeaders(t *testing.T) {
	w := newWorld(t)
	ann, bob, cat, dan := w.join("Ann"), w.join("Bob"), w.join("Cat"), w.join("Dan")
	ann.run("party invite Dan")
	w.form(ann, bob, cat)
	if got, want := string(bob.Export()["party"]), `[{"character":"Bob","members":["Ann","Bob","Cat"],"loot":"turns"}]`; got != want {
		t.Errorf("the export has %s", got)
	}

	w.check(ann.Delete())
	w.Settle()
	bob.asks("ask", "Ann has left the party. Bob leads it.", "Bob turns 2")
	dan.shown("[[] []  []]")

	w.check(bob.DeleteAccount())
	w.Settle()
	cat.asks("ask", "Ann has left the party. Bob leads it.", "Bob has left the party. The party has ended.", "none")
}

func TestAnInvisibleModeratorMayStayInAPartysInstance(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann"), w.join("Bob")
	w.form(ann, bob)
	ann.enterCrypt()
	mod := player{w.Join(gametest.Character{Name: "Mona", Role: game.RoleModerator}), w}
	mod.run("watch Ann")
	w.Advance(game.Tick)
	w.Settle()
	w.Advance(2 * game.Tick)
	w.Settle()
	arrived := mod.Player()
	if w.Advance(11 * time.Second); !arrived.Present() || arrived.Zone() != ann.Player().Zone() {
		t.Errorf("the moderator is not with Ann, and was told %q", mod.Told())
	}
}
