package admin_test

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestNewsGoesFromThePanelToPlayers(t *testing.T) {
	t.Parallel()
	w := start(t)
	staff, api, visitor := w.Admin().LogIn("moderator"), w.Admin().Token("moderator"), w.Portal()
	visitor.Get("/news").Want(200, "No news yet")

	staff.Post("/news", "title", "Forges", "text", "Guilds can **hold** one &amp; more.\r\nSoon.", "draft", "on").Leads("/news")
	staff.Get("/news/1").Want(200, "<strong>hold</strong>", " checked")
	w.Admin().LogIn("viewer").Get("/news/1").Want(200, "<strong>hold</strong>").Lacks("<textarea")
	visitor.Get("/news/1").Want(404)
	visitor.Call("GET", "/news/1", nil).Want(404)
	visitor.Get("/").Want(200).Lacks("Forges")

	// A draft takes its place when it is published, and a correction does not move it.
	api.Call("POST", "/news", webtest.JSON{"title": "Ferry", "text": "It waits."}).Want(201, w.PortalURL+"/news/2")
	staff.Post("/news/1", "title", "Forges", "text", "Guilds can **hold** one &amp; more.\r\nSoon.").Leads("/news/1")
	api.Call("PUT", "/news/2", webtest.JSON{"title": "The ferry", "text": "It waits."}).Want(200)
	first := visitor.Call("GET", "/news?limit=1", nil).Want(200, `"summary":"Guilds can hold one \u0026 more. Soon."`)
	visitor.Call("GET", "/news?limit=1&cursor="+first.Field("next_cursor"), nil).Want(200, "The ferry").Lacks("Forges", "next_cursor")
	visitor.Get("/").Want(200, "Forges", "The ferry")
	visitor.Get("/news?q=WAITS").Want(200, "The ferry").Lacks("Forges")
	visitor.Get("/news/1").Want(200, "more.<br>")
	for _, odd := range []string{"q=%00%ff%25", "cursor=9223372036854775807", "cursor=x"} {
		visitor.Get("/news?" + odd).Want(200)
	}

	api.Call("PUT", "/news/1", webtest.JSON{"title": "Forges", "text": "Not yet.", "draft": true}).Want(200).Lacks("published_at")
	api.Call("DELETE", "/news/2", nil).Want(204)
	api.Call("DELETE", "/news/2", nil).Want(404)
	visitor.Call("GET", "/news", nil).Want(200, `"items":[]`)
	api.Call("GET", "/news", nil).Want(200, "Not yet.")
	staff.Get("/audit").Want(200, "news.create", "news.edit", "news.delete", "The ferry")
}

func TestAPostIsTextAndItsMistakesAreRefused(t *testing.T) {
	t.Parallel()
	w := start(t)
	staff := w.Admin().LogIn("moderator")
	const markup = "<script>alert(1)</script>\n\nPress <Enter>, [here](javascript:alert(1)) or <javascript:alert(2)>.\n\n# Main"
	staff.Post("/news", "title", "<b>Bold</b>", "text", markup).Leads("/news")
	w.Portal().Get("/news/1").Want(200, "&lt;b&gt;Bold", "&lt;script&gt;alert(1)", "Press &lt;Enter&gt;", "<h2>Main</h2>").Lacks("<script>", `href="javascript`)

	for text, why := range map[string]string{
		"\x00":                              "must not be empty",
		strings.Repeat("é", 20001):          "20001 characters",
		"![map](https://example.com/a.png)": "/theme/NAME",
	} {
		w.Admin().Token("moderator").Call("POST", "/news", webtest.JSON{"title": "A title", "text": text}).Want(422, why)
	}
	staff.Post("/news/1", "title", " ", "text", "What I typed").Want(422, "must not be empty", "What I typed")
}
