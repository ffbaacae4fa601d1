package web_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestWorldsAndTheirRankings(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Exec(`INSERT INTO worlds VALUES ('east'), ('west')`)
	env.Exec(`UPDATE nodes SET players = 12 WHERE id = $1`, env.Node("one"))
	env.Account("alice", rules.Player)
	api, visitor := env.Portal().Token("alice"), env.Portal()
	for _, name := range []string{"Ash", "Birch", "Cedar", "Dogwood"} {
		api.Call("POST", "/characters", JSON{"name": name}).Want(201, `"world":"main"`)
	}
	api.Call("POST", "/characters", JSON{"name": "Elm", "world": "east"}).Want(201)
	api.Call("POST", "/characters", JSON{"name": "Fir", "world": "nowhere"}).Want(422, `"field":"world"`)
	env.Exec(`UPDATE characters SET level = length(name), experience = id`)

	wantNames(t, names(visitor, "/worlds?limit=1"), "east", "main", "west")
	wantNames(t, names(visitor, "/worlds?limit=1&q=ST"), "east", "west")
	visitor.Call("GET", "/worlds?q=main", nil).Want(200, `"online":true,"players":12,"capacity":100`)
	visitor.Get("/worlds").Want(200, "12 of 100 playing", "Offline")

	wantNames(t, names(visitor, "/rankings?limit=3"), "Dogwood", "Cedar", "Birch", "Ash")
	wantNames(t, names(visitor, "/rankings?world=east"), "Elm")
	visitor.Call("GET", "/rankings?q=birch", nil).Want(200, `"rank":3`)
	visitor.Call("GET", "/rankings?world=nowhere", nil).Want(404)
	visitor.Get("/rankings?limit=1&q=r").Want(200, "Cedar", "/rankings?cursor=2&limit=1&q=r")
	visitor.Get("/rankings?limit=1&q=r&cursor=2").Want(200, "Birch", "First page").Lacks("Next page")
	for _, odd := range []string{"q=%00%ff%25", "cursor=-1", "cursor=99999999999", "cursor=%00", "limit=0", "limit=x"} {
		visitor.Get("/rankings?" + odd).Want(200)
		api.Get("/api/v1/characters?" + odd).Want(200)
		api.Get("/api/v1/sessions?" + odd).Want(200)
	}
}

func TestStatusShowsUptimeAndMaintenance(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	visitor := env.Portal()
	visitor.Get("/status").Want(200, "No world has run yet")
	env.Exec(`INSERT INTO uptime SELECT 'main', (d AT TIME ZONE 'UTC')::date, 64800, d, d
		FROM date_trunc('day', now() - interval '1 day', 'UTC') d`)
	visitor.Get("/status").Want(200, "Not every world is running", "75.00% up")
	env.Node("one")
	visitor.Get("/status").Want(200, "Every world is running")
	env.Exec(`UPDATE site_settings SET maintenance = true, maintenance_message = 'Back at <noon>'`)
	visitor.Get("/status").Want(200, "closed for maintenance", "Back at <noon>").Lacks("<noon>")
	visitor.Call("GET", "/status", nil).Want(200, `"maintenance":true`, `"uptime":0.75`)
	for _, path := range []string{"/", "/worlds", "/status"} {
		visitor.Get(path).Want(200, ">Maintenance<").Lacks("Online")
	}
	visitor.Call("GET", "/worlds", nil).Want(200, `"online":false`, `"maintenance":true`)
}

func TestContentMapsAndAssetsAreCacheable(t *testing.T) {
	t.Parallel()
	visitor := webtest.Start(t).Portal()
	tag := visitor.Call("GET", "/content", nil).Want(200, "c0ffee").Header.Get("ETag")
	visitor.With("If-None-Match", tag).Call("GET", "/content", nil).Want(304)
	visitor.Call("GET", "/levels/beef", nil).Want(200, "WAYLEVEL")
	visitor.Call("GET", "/levels/dead", nil).Want(404)
	visitor.Get("/maps/caves").Want(200, "PNG")
	visitor.Get("/maps/nowhere").Want(404)

	script := regexp.MustCompile(`/static/app\.js[^"]*`).FindString(visitor.Get("/").Text)
	if reply := visitor.Get(script).Want(200, "use strict"); !reply.Uncompressed || !strings.Contains(reply.Header.Get("Cache-Control"), "immutable") {
		t.Errorf("%s came with %v", script, reply.Header)
	}
	visitor.Get("/static/static.go").Want(404)
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	t.Parallel()
	visitor := webtest.Start(t).Portal()
	link := regexp.MustCompile(`(?:href|src)="([^"#:]+)["#]`)
	seen := map[string]bool{"/docs": true}
	for queue := []string{"/docs"}; len(queue) > 0; queue = queue[1:] {
		page := visitor.Get(queue[0]).Want(200)
		if _, main, ok := strings.Cut(page.Text, "<main"); ok {
			for _, match := range link.FindAllStringSubmatch(main, -1) {
				if !strings.HasPrefix(match[1], "/") {
					t.Errorf("%s refers to %s, which is not in the manual", queue[0], match[1])
				} else if !seen[match[1]] {
					seen[match[1]], queue = true, append(queue, match[1])
				}
			}
		}
	}
	if !seen["/docs/security"] {
		t.Errorf("only these were reached: %v", seen)
	}
	visitor.Get("/docs?q=ARGON2ID+recovery").Want(200, "/docs/security").Lacks("/docs/rpc")
	visitor.Get("/docs/docs.go").Want(404)
}
