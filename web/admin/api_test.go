package admin_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestAKickShowsItsRealOutcome(t *testing.T) {
	t.Parallel()
	w := start(t)
	api := w.Admin().Token("moderator")
	kick := webtest.JSON{"character": "pete", "reason": "afk"}
	expect := func(status string, meanwhile func()) {
		reply := api.Call("POST", "/kicks", kick).Want(http.StatusAccepted, `"status":"queued"`)
		meanwhile()
		api.Call("GET", strings.TrimPrefix(reply.Header.Get("Location"), "/api/v1"), nil).Want(http.StatusOK, `"status":"`+status+`"`)
	}
	expect("done", func() { w.answer(1) })
	expect("failed", func() {
		w.Exec("UPDATE command_deliveries SET failure = 'It went wrong.'")
		w.answer(0)
	})
	w.Exec("UPDATE characters SET node_id = NULL")
	api.Call("POST", "/kicks", kick).Want(http.StatusConflict, "not online")
}

func TestAnUnknownAccountHasNoLists(t *testing.T) {
	t.Parallel()
	api := start(t).Admin().Token("moderator")
	for _, list := range []string{"characters", "logins", "notes"} {
		api.Call("GET", "/accounts/1/"+list, nil).Want(http.StatusOK)
		api.Call("GET", "/accounts/999/"+list, nil).Want(http.StatusNotFound, "no such account")
	}
}

// The client holds each of these to the OpenAPI document as well.
func TestTheAPICoversThePanel(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.report()
	w.say("selling gold")
	w.Exec("INSERT INTO crashes (node, message, stack) VALUES ('north', 'boom', 'goroutine 1')")
	w.Portal().From("192.0.2.9").LogIn("pete")
	api := w.Admin().Token("admin")
	apptest.Eventually(t, "figures", func() bool {
		return strings.Contains(api.Call("GET", "/figures", nil).Text, `"players":1,"tick_ms":4.2`)
	})

	type step struct {
		route  string
		body   webtest.JSON
		status int
		says   string
	}
	run := func(steps []step) {
		for _, s := range steps {
			method, path, _ := strings.Cut(s.route, " ")
			var body any
			if s.body != nil {
				body = s.body
			}
			api.Call(method, path, body).Want(s.status, s.says)
		}
	}
	run([]step{
		{"GET /overview", nil, 200, `"last_panic":"nil sword"`},
		{"GET /figures?span=day", nil, 200, `"players":1`},
		{"GET /players", nil, 200, `"account":"pete","world":"main","zone":"island","online":true,"node":"north"`},
		{"GET /zones/1/players", nil, 200, `"x":100`},
		{"GET /crashes?q=BOOM", nil, 200, "goroutine 1"},
		{"GET /chat?q=gold&speaker=pete", nil, 200, "selling gold"},
		{"GET /chat?since=yesterday", nil, 422, "since"},
		{"GET /accounts?q=192.0.2.9", nil, 200, `"username":"pete"`},
		{"GET /accounts?staff=true&limit=1", nil, 200, `"next_cursor"`},
		{"GET /accounts/1/logins", nil, 200, "192.0.2.9"},
		{"POST /clips", webtest.JSON{"character": "pete", "reason": "a look"}, 202, `"report_id":"1"`},
		{"GET /reports/1", nil, 200, `"source":"staff","filed_by":"admin"`},
		{"POST /nodes/1/drain", nil, 202, `"kind":"drain"`},
	})

	w.Exec("DELETE FROM nodes; UPDATE characters SET node_id = NULL") // from here on, commands but edits finish at once
	w.give("sword", 2)
	run([]step{
		{"POST /nodes/1/drain", nil, 404, "not running"},
		{"POST /mutes", webtest.JSON{"account": "pete", "reason": "spam", "seconds": 60}, 202, `"sanction_id":"1"`},
		{"POST /bans", webtest.JSON{"address": "198.51.100.0/24", "reason": "bots"}, 202, `"status":"done"`},
		{"GET /accounts/1", nil, 200, `"banned":false,"muted":true`},
		{"DELETE /sanctions/1", nil, 202, `"status":"done"`},
		{"GET /sanctions?account_id=1", nil, 200, `"lifted_by":"admin"`},
		{"GET /sanctions?in_force=true", nil, 200, `"address":"198.51.100.0/24"`},
		{"POST /broadcasts", webtest.JSON{"text": "hello"}, 202, "No game server is running."},
		{"POST /console", webtest.JSON{"line": "help"}, 202, `"status":"failed"`},
		{"POST /saves", nil, 202, `"kind":"save"`},
		{"POST /restart", webtest.JSON{"seconds": 60}, 202, `"kind":"restart"`},
		{"DELETE /restart", nil, 202, `"kind":"cancel_restart"`},
		{"PUT /maintenance", webtest.JSON{"on": true, "message": "Back soon"}, 202, `"kind":"maintenance"`},
		{"PATCH /settings", webtest.JSON{"chat_retention_days": 7}, 204, ""},
		{"GET /settings", nil, 200, `"maintenance":true,"maintenance_message":"Back soon","chat_retention_days":7`},
		{"PATCH /settings", webtest.JSON{"clip_retention_days": 0}, 422, `"field":"clip_retention_days"`},
		{"PATCH /settings", webtest.JSON{"clip_megabytes": 50}, 204, ""},
		{"GET /settings", nil, 200, `"clip_retention_days":30,"clip_megabytes":50`},
		{"POST /clips", webtest.JSON{"character": "pete", "reason": "a look"}, 409, "has not played"},
		{"PUT /maintenance", webtest.JSON{"on": false}, 204, ""},
		{"PATCH /characters/1", webtest.JSON{"level": 5, "grant": webtest.JSON{"sword": 2}}, 202, `"status":"queued"`},
		{"POST /characters/1/teleport", webtest.JSON{"x": 1e38, "z": 1}, 422, `"field":"x"`},
		{"POST /characters/1/teleport", webtest.JSON{"zone": "caves", "x": 3, "z": 4}, 202, "Waiting for a game server."},
		{"PUT /characters/1/name", webtest.JSON{"name": "Peter"}, 204, ""},
		{"GET /characters/1", nil, 200, `"bag":{"sword":2}`},
		{"GET /characters?q=peter", nil, 200, `"zone":"island"`},
		{"GET /accounts/1/characters", nil, 200, `"level":1`},
		{"GET /ledger?q=Peter&item=sword", nil, 200, `"change":2`},
		{"POST /ledger/check", nil, 200, `"balanced":true`},
		{"POST /accounts/1/notes", webtest.JSON{"text": "warned"}, 201, `"author":"admin"`},
		{"GET /accounts/1/notes?q=warn", nil, 200, "warned"},
		{"POST /accounts/1/reset-link", nil, 200, w.PortalURL + "/reset?token="},
		{"DELETE /accounts/1/totp", nil, 204, ""},
		{"DELETE /accounts/1/sessions", nil, 204, ""},
		{"PUT /accounts/1/role", webtest.JSON{"role": "viewer"}, 202, ""},
		{"PUT /accounts/4/role", webtest.JSON{"role": "viewer"}, 409, "last admin"},
		{"GET /audit?action=account.role&actor=ADMIN", nil, 200, "from player to viewer"},
	})
	if n := w.count("sessions WHERE account_id = 1"); n != 0 {
		t.Errorf("%d sessions were not ended", n)
	}
	if n := w.count("audit_log"); n != 22 {
		t.Errorf("22 actions left %d audit entries", n)
	}

	w.Exec("UPDATE holdings SET count = 3")
	api.Call("POST", "/ledger/check", nil).Want(http.StatusOK, `"balanced":false`, "Peter")
}
