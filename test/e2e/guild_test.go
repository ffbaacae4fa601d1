package e2e

import (
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

func (p player) command(line, answer string) {
	p.t.Helper()
	if err := p.Say("local", line); err != nil {
		p.t.Fatal(err)
	}
	p.hear("system", "", answer)
}

func TestCase45AGuildOnTwoNodesAndThePortal(t *testing.T) {
	t.Parallel()
	tab := browsertest.Open(t)
	defer tab.Close()                                    // before the server stops, which a live page would report
	site := apptest.NewSite(t, "WAYSTONE_MAX_PLAYERS=1") // so that each player has a node
	server := site.Start("serve")
	apptest.Eventually(t, "the second node is ready", site.Start("game").Ready)
	admin := site.Admin(server)
	annAPI, bobAPI := apptest.NewAPI(t, server.Portal).Register("ann"), apptest.NewAPI(t, server.Portal).Register("bob")
	annID, bobID := newCharacter(annAPI, "Annika"), newCharacter(bobAPI, "Bartholomew-the-Younger")
	annPass := play(annAPI, annID)
	ann := join(t, annPass, bots.ENet)
	var bob player
	apptest.Eventually(t, "Bob is sent to the other node", func() bool {
		pass := play(bobAPI, bobID)
		if pass.Port != annPass.Port {
			bob = join(t, pass, bots.ENet)
		}
		return bob.Client != nil
	})
	admin.Must("PATCH", "/characters/"+annID, apptest.JSON{"grant": apptest.JSON{"gold": 500}}, nil)

	look := func(name string) {
		t.Helper()
		tab.Audit()
		tab.Shot("guild-" + name)
	}
	tab.Resize(360, 740)
	tab.Go(server.Portal + "/login?next=/characters/" + annID)
	tab.Fill("Username", "ann")
	tab.Fill("Password", apptest.Password)
	tab.Keys("\r")
	tab.Press("Join or found a guild")
	tab.Fill("Name", "<b>Owls</b>")
	tab.Press("Found the guild")
	tab.See("may contain only letters")
	tab.Fill("Name", "Night Owls")
	tab.Press("Found the guild")
	tab.Fill("Character", "bartholomew-the-younger")
	tab.Press("Invite")
	bob.hear("system", "", "Annika invites you to the guild Night Owls")
	bob.command("/guild accept", "You have joined")
	tab.Press("Promote") // which the live list has brought
	bob.hear("system", "", "now has the rank Member")
	tab.See("now has the rank Member")
	ann.command("/guild motd Meet at the <i>crypt</i>", "is set")
	tab.See("Meet at the <i>crypt</i>")
	look("members")
	ann.Say("local", "/g hello")
	bob.hear("guild", "Annika", "hello")

	tab.Press("Bank")
	tab.Fill("Count", "60")
	tab.Press("Deposit")
	tab.See("You deposit 60 gold.")
	look("bank")

	// Each node is asked for the same 60 gold at once.
	var both sync.WaitGroup
	failures := make([]error, 2)
	both.Go(func() {
		failures[0] = annAPI.Do("POST", "/characters/"+annID+"/guild/withdraw", apptest.JSON{"item": "gold", "count": 60}, nil)
	})
	both.Go(func() {
		failures[1] = bobAPI.Do("POST", "/characters/"+bobID+"/guild/withdraw", apptest.JSON{"item": "gold", "count": 60}, nil)
	})
	if both.Wait(); (failures[0] == nil) == (failures[1] == nil) {
		t.Errorf("the two withdrawals gave %v", failures)
	}
	tab.See("The bank is empty")
	site.MustRun("", "ledger", "check")
}
