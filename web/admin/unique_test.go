package admin_test

import (
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// forge gives Pete two unique swords, and puts the second in a letter.
func (w world) forge() {
	w.t.Helper()
	sword := ledger.Move{Item: "sword", Count: 1, To: 1, Unique: &ledger.Unique{Item: "sword", Properties: map[string]any{"damage": 3, "maker": "<b>Zoë</b>"}}}
	err := pgx.BeginFunc(w.t.Context(), w.Pool, func(tx pgx.Tx) error {
		_, err := ledger.NewBook(tx, "forge", "forge").Post(w.t.Context(), sword, sword,
			ledger.Move{Item: "sword", Count: 1, From: 1, ToVault: "mail.letter:5", Unique: &ledger.Unique{ID: 2, Item: "sword"}})
		return err
	})
	if err != nil {
		w.t.Fatal(err)
	}
}

func TestStaffFollowMakeAndDestroyUniqueItems(t *testing.T) {
	w := start(t)
	w.forge()
	api, panel := w.Admin().Token("admin"), w.Admin().LogIn("admin")
	api.Call("GET", "/uniques/2", nil).Want(http.StatusOK, `"vault":"mail.letter:5"`, `"damage":3`)
	api.Call("GET", "/uniques/3", nil).Want(http.StatusNotFound)
	api.Call("GET", "/vaults/mail.letter%3A5", nil).Want(http.StatusOK, `"uniques":[{"id":"2"`)
	api.Call("GET", "/ledger?unique=2", nil).Want(http.StatusOK, `"other_vault":"mail.letter:5"`).Lacks(`"unique":"1"`)
	api.Call("GET", "/characters/1", nil).Want(http.StatusOK, `"uniques":[{"id":"1"`)
	for _, page := range []string{"/characters/1", "/ledger?unique=1", "/ledger?vault=mail.letter:5"} {
		panel.Get(page).Want(http.StatusOK, "&lt;b&gt;Zoë").Lacks("<b>Zoë")
	}
	panel.Get("/ledger?unique=3").Want(http.StatusOK, "Nothing matches")
	w.Portal().LogIn("pete").Get("/characters/1").Want(http.StatusOK, "&lt;b&gt;Zoë", "#1")

	api.Call("POST", "/characters/1/uniques", webtest.JSON{"item": "gold"}).Want(422, `"field":"item"`)
	api.Call("POST", "/characters/1/uniques", webtest.JSON{"item": "sword", "properties": webtest.JSON{"list": []int{1}}}).Want(422, `"field":"properties"`)
	panel.Post("/characters/1/uniques", "item", "sword", "properties", "damage 3").Want(422, "name = value")
	api.Call("DELETE", "/uniques/2", nil).Want(http.StatusConflict)

	panel.Post("/characters/1/uniques", "item", "sword", "properties", "damage = 3\r\n\r\nmaker=Ann = Co\r\nserial = \"7\"\r\nbound = true")
	api.Call("DELETE", "/uniques/1", nil).Want(http.StatusAccepted)
	got := webtest.Value[string](w.Env, `SELECT string_agg((arguments - 'character_id')::text, ' ' ORDER BY id) FROM server_commands`)
	if want := `{"make": {"item": "sword", "properties": {"bound": true, "maker": "Ann = Co", "damage": 3, "serial": "7"}}} {"destroy": 1}`; got != want {
		t.Errorf("the commands are %s", got)
	}
}

func TestUniqueItemsFitAPhone(t *testing.T) {
	w := start(t)
	w.forge()
	tab := w.openAsAdmin(t, "/")
	defer tab.Close()
	tab.Resize(390, 800)
	for name, page := range map[string]string{"bag": "/characters/1", "unique": "/ledger?unique=2", "vault": "/ledger?vault=mail.letter:5"} {
		tab.Go(w.AdminURL + page)
		tab.Shot("admin-390-" + name)
		tab.Audit()
	}
	tab.Resize(1280, 800)
	tab.Go(w.AdminURL + "/ledger?unique=1")
	tab.Shot("admin-unique")
	tab.Press("Destroy")
	tab.See("Waiting for a game server.")
}
