package admin_test

import (
	"net/http"
	"testing"

	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// openAsAdmin returns a tab that is logged in, at a page.
func (w world) openAsAdmin(t *testing.T, page string) *browsertest.Tab {
	tab := browsertest.Open(t)
	tab.Go(w.AdminURL + page)
	logIn(tab, "admin")
	return tab
}

func TestAZonesMapSurvivesARestart(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec(`INSERT INTO zone_copies (world, zone, instance, number, node_id, capacity) VALUES ('main', 'caves', 'party/7?', 1, 1, 5)`)
	const island, caves = "/zones/main/island/1", "/zones/main/caves/1/party/7%3F"
	browser := w.Admin().LogIn("viewer")
	browser.Get("/servers").Want(http.StatusOK, `href="`+island+`"`, `href="`+caves+`"`)
	browser.Get(caves).Want(http.StatusOK, "The Caves (party/7?)", "Pete", `action="`+caves+`"`, `"/live`+caves+`"`)
	stream := watch(t, browser, island)
	stream.expect("north", "Pete")

	w.Exec("DELETE FROM nodes")
	stream.expect("The zone is closed")
	browser.Get(island).Want(http.StatusOK, "The Island")
	w.Exec(`INSERT INTO zone_copies (world, zone, number, node_id, capacity) VALUES ('main', 'island', 1, $1, 100)`, w.Node("south"))
	stream.expect("south", "Pete")
	browser.Get("/zones/main/moon/1").Want(http.StatusNotFound)
}

func TestLivePagesKeepNoStaleButtons(t *testing.T) {
	w := start(t)
	tab := w.openAsAdmin(t, "/characters/1")
	defer tab.Close() // before the server stops, which its streams would report
	tab.See("Kick")
	tab.Fill("New name", "half typed")
	w.Exec("DELETE FROM nodes")
	tab.Miss("Kick")
	tab.Until(`document.getElementById("live-switch").textContent === "Live" && document.activeElement.value === "half typed"`)
	tab.Press("Mute") // where Kick was
	tab.See("Silences all their characters")
	tab.Press("Cancel")

	tab.Press("Servers")
	tab.Press("Begin maintenance")
	tab.Fill("Message to players", "Back at noon")
	tab.Shot("admin-maintenance-dialog")
	tab.PressIn("#maintenance", "Begin maintenance")
	tab.See("Others are told: Back at noon")
	tab.Shot("admin-maintenance")
	other := w.Admin().Token("admin")
	other.Call("PUT", "/maintenance", webtest.JSON{"on": false}).Want(http.StatusNoContent)
	tab.Miss("End maintenance")
	tab.See("Begin maintenance")
	other.Call("PUT", "/maintenance", webtest.JSON{"on": true}).Want(http.StatusAccepted)
	tab.Miss("Begin maintenance")
	tab.Press("End maintenance")
	tab.See("Done.")
	tab.See("Begin maintenance")
}

func TestNoOldNoticeStaysAboveARefusal(t *testing.T) {
	w := start(t)
	tab := w.openAsAdmin(t, "/characters/1")
	defer tab.Close()
	refuse := func() {
		tab.Fill("New name", "x")
		tab.Press("Rename")
		tab.See("The name must have")
		tab.Until(`!document.querySelector(".notice.good")`)
	}
	tab.Fill("New name", "Peter")
	tab.Press("Rename")
	tab.See("Done.")
	w.answer(1)
	refuse()

	tab.Press("Kick")
	tab.Fill("Reason", "afk")
	tab.PressIn("#kick", "Kick")
	w.answer(1)
	tab.See("Disconnected.")
	refuse()
}

func TestLongNamesAndAmountsFitAPhone(t *testing.T) {
	w := start(t)
	w.Exec(`UPDATE characters SET name = 'WWWWWWWWWWWWWWWW';
		UPDATE accounts SET username = 'MMMMMMMMMMMMMMMMMMMMMMMM' WHERE id = 1;
		INSERT INTO transfers (key, reason) VALUES ('a', 'admin edit');
		INSERT INTO ledger (transfer_id, character_id, item, change, balance) VALUES (1, 1, 'potion', 1250, 1250), (1, 1, 'gold', -40, 999960)`)
	tab := w.openAsAdmin(t, "/")
	defer tab.Close()
	tab.Resize(390, 800)
	for name, page := range map[string]string{"character": "/characters/1", "account": "/accounts/1", "ledger": "/ledger"} {
		tab.Go(w.AdminURL + page)
		tab.Shot("admin-390-" + name)
		tab.Audit()
		tab.Until(`[...document.querySelectorAll("h1, .facts dd, .stacked .table")].every((e) => e.scrollWidth <= e.clientWidth)`)
	}
	tab.Go(w.AdminURL + "/ledger")
	tab.See("+1250")
	tab.See("999,960")
}
