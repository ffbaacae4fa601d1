package web_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/logins"
	"github.com/waystone-mmo/waystone/test/logintest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

// A frontDoor is a web side with every stock provider, each at its stand-in.
type frontDoor struct {
	*webtest.Env
	t               *testing.T
	steam           *logintest.Steam
	discord, google *logintest.OAuth
}

func startProviders(t *testing.T, more ...game.Plugin) frontDoor {
	t.Helper()
	d := frontDoor{t: t, steam: logintest.NewSteam(t), discord: logintest.NewDiscord(t), google: logintest.NewOIDC(t)}
	settings := d.steam.Settings()
	maps.Copy(settings, d.discord.Settings())
	maps.Copy(settings, d.google.Settings())
	world := gametest.New(t, gametest.Config{Plugins: append(more, logins.Plugin()), Settings: settings, Database: true})
	d.Env = webtest.Start(t, func(c *web.Config) { c.Catalog, c.Pool, c.Bus = world.Web() })
	return d
}

func bearer(c *webtest.Client, reply *webtest.Reply) *webtest.Client {
	return c.With("Authorization", "Bearer "+reply.Want(201).Field("token"))
}

// bySteam logs in with a new ticket, and more members given as name, value.
func (d frontDoor) bySteam(id string, more ...string) *webtest.Reply {
	body := JSON{"provider": "steam", "credential": d.steam.Issue(logintest.SteamTicket{SteamID: id})}
	for i := 0; i < len(more); i += 2 {
		body[more[i]] = more[i+1]
	}
	return d.Portal().Call("POST", "/sessions", body)
}

// onward returns where a reply sends the browser, by a redirect or by way of a page.
func onward(reply *webtest.Reply) string {
	if to, ok := strings.CutPrefix(reply.Header.Get("Refresh"), "0; url="); ok {
		return to
	}
	return reply.Want(http.StatusSeeOther).Header.Get("Location")
}

// approve follows a reply to a provider, and returns the portal's path that it sends the browser back to.
func (d frontDoor) approve(reply *webtest.Reply) string {
	d.t.Helper()
	answer := webtest.NewClient(d.t, onward(reply)).Get("").Want(http.StatusFound)
	return strings.TrimPrefix(answer.Header.Get("Location"), d.PortalURL)
}

// visit takes a browser to a provider as somebody, and back.
func (d frontDoor) visit(browser *webtest.Client, provider string, user logintest.User) *webtest.Reply {
	d.t.Helper()
	d.discord.As(user)
	d.google.As(user)
	return browser.Get(d.approve(browser.Get("/login/" + provider)))
}

// signUp makes an account through a provider, and returns its browser.
func (d frontDoor) signUp(provider string, user logintest.User) *webtest.Client {
	d.t.Helper()
	browser := d.Portal()
	d.visit(browser, provider, user).Follow().Form("sign-up").Submit().Leads("/characters")
	return browser
}

func (d frontDoor) wantAccounts(want int) {
	d.t.Helper()
	if got := webtest.Value[int](d.Env, `SELECT count(*) FROM accounts`); got != want {
		d.t.Errorf("there are %d accounts, want %d", got, want)
	}
}

func ban(env *webtest.Env, username string) {
	env.Exec(`INSERT INTO sanctions (kind, account_id, reason, issued_by) SELECT 'ban', id, 'cheating', 'root' FROM accounts WHERE username = $1`, username)
}
