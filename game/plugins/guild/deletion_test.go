package guild_test

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/pagetest"
)

func TestCase44AGuildOutlivesItsLeader(t *testing.T) {
	w := start(t, "")
	ann, bob, cat, eve := w.join("Ann"), w.join("Bob"), w.join("Cat"), w.join("Eve")
	twin := w.Join(gametest.Character{Name: "Twin", AccountID: cat.AccountID()})
	w.owls(ann, bob, twin, cat)
	w.do(ann, "/guild deposit gold 70", "You deposit")
	w.do(ann, "/guild promote Cat", "Member")
	w.do(ann, "/guild promote Cat", "Officer")
	w.do(ann, "/guild promote Twin", "Member")
	w.do(ann, "/guild invite Eve", "You invite")

	if err := ann.Delete(); err != nil {
		t.Fatal(err)
	}
	w.told(cat, "You now lead your guild.")
	w.do(eve, "/guild accept", "no such invitation")

	w.do(cat, "/guild motd My own words", "is set")
	w.do(cat, "/guild deposit hide 2", "You deposit")
	exported := string(cat.Export()["guild"])
	for _, want := range []string{`"Owls":"My own words"`, "Cat deposited 2 Boar hide.", `"character":"Twin"`, `"name":"Leader"`} {
		if !strings.Contains(exported, want) {
			t.Errorf("the export lacks %s: %s", want, exported)
		}
	}
	if strings.Contains(exported, "70 gold") || strings.Contains(string(bob.Export()["guild"]), "My own words") {
		t.Errorf("an export has what is another's: %s", exported)
	}

	// Twin is next in rank, but goes with the account.
	program := w.portal(cat)
	program.Call("POST", "/account/delete", pagetest.JSON{"current_password": pagetest.Password}).Want(204)
	w.told(bob, "You now lead your guild.")
	w.do(bob, "/guild motd", "There is no message")
	w.do(bob, "/guild log", "A deleted character deposited 2 Boar hide.")
	w.do(bob, "/guild withdraw gold 70", "You withdraw")
}

func TestCase44TheLastMembersBankWaitsUntilTheEnd(t *testing.T) {
	w := start(t, "")
	ann := w.join("Ann")
	w.owls(ann)
	w.do(ann, "/guild deposit gold 70", "You deposit")
	if err := ann.Delete(); err != nil {
		t.Fatal(err)
	}
	w.portal(nil).Get("/guilds").Want(200, "No guilds yet")
	program := w.portal(ann)
	program.Call("POST", strings.TrimSuffix(home(ann), "/guild")+"/restore", nil).Want(200)
	program.Call("GET", home(ann), nil).Want(200, `"remains":{"items":{"gold":70}}`)

	if err := ann.DeleteAccount(); err != nil {
		t.Fatal(err)
	}
	w.wantIn(firstBank, game.Gold, 0)
}
