package admin_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

// A world is the web side with a member of staff of each role, named after it,
// and one node, on which account 1, "pete", plays character 1, "Pete". The test
// stands in for that node.
type world struct {
	*webtest.Env
	t testing.TB
}

func start(t testing.TB, changes ...func(*web.Config)) world {
	t.Helper()
	w := world{webtest.Start(t, append([]func(*web.Config){withPluginPage}, changes...)...), t}
	w.Character(w.Account("pete", rules.Player), "Pete")
	for _, role := range rules.Roles[1:] {
		w.Account(string(role), role)
	}
	w.Node("north")
	w.Exec(`UPDATE characters SET node_id = 1, address = '203.0.113.5';
		INSERT INTO zone_copies (world, zone, number, node_id, capacity) VALUES ('main', 'island', 1, 1, 100)`)
	t.Cleanup(gameinfo.MapRequests.Subscribe(w.Bus, func(id int64) {
		gameinfo.Maps.Publish(w.Bus, gameinfo.Map{CopyID: id, Dots: []gameinfo.Dot{{CharacterID: 1, Name: "Pete", X: 100, Z: 200}}})
	}))
	return w
}

func withPluginPage(c *web.Config) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<p>Hello %s, with %d cookies.</p><form method="post" action="reload"><button>Reload</button></form>`,
			r.Header.Get("Waystone-Account"), len(r.Cookies()))
	})
	mux.HandleFunc("POST /reload", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/?script="+r.PostFormValue("script"), http.StatusSeeOther)
	})
	c.Catalog.Pages = []gameinfo.Page{
		{Slug: "scripts", Title: "Scripts", Role: "viewer", Handler: mux},
		{Slug: "vault", Title: "Vault", Role: "admin", Handler: mux},
	}
}

// report sends the node's figures until the test ends.
func (w world) report() {
	done := make(chan struct{})
	w.t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for ctx := w.t.Context(); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			gameinfo.Reports.Publish(w.Bus, gameinfo.Report{
				NodeID: 1, Players: 1, Tick: 4200 * time.Microsecond, BytesOut: 3000, RestartAt: time.Now().Add(time.Minute),
				Zones:   []gameinfo.ZoneReport{{CopyID: 1, Players: 1}},
				Plugins: []gameinfo.PluginReport{{ID: "combat", Version: "1.0.0", Share: 0.25, Panics: 2, LastPanic: "nil sword"}},
			})
		}
	}()
}

// answer waits for a command, and answers it as a node would that has affected
// so many players.
func (w world) answer(affected int) {
	w.t.Helper()
	apptest.Eventually(w.t, "a command", func() bool {
		orders, err := command.Waiting(w.t.Context(), w.Pool, 1)
		return err == nil && len(orders) > 0
	})
	w.Exec("UPDATE command_deliveries SET answered = true, affected = $1, output = 'pong' WHERE NOT answered", affected)
	if err := command.FinishAnswered(w.t.Context(), w.Pool); err != nil {
		w.t.Fatal(err)
	}
}

// give puts items in Pete's bag, as a node does for a grant.
func (w world) give(item string, count int64) {
	w.t.Helper()
	err := pgx.BeginFunc(w.t.Context(), w.Pool, func(tx pgx.Tx) error {
		_, err := ledger.Apply(w.t.Context(), tx, ledger.Transfer{
			Key: item, Reason: "admin edit", Moves: []ledger.Move{{Item: item, Count: count, To: 1}},
			Parties: []ledger.Party{{CharacterID: 1, Fence: webtest.Value[int64](w.Env, "SELECT fence FROM characters WHERE id = 1")}},
		})
		return err
	})
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w world) say(text string) {
	w.t.Helper()
	w.Exec(`INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		VALUES (now(), 'main', 'island', 'zone', 1, 1, 'Pete', $1)`, text)
}

func (w world) count(rows string) int {
	w.t.Helper()
	return webtest.Value[int](w.Env, "SELECT count(*) FROM "+rows)
}

// A stream is an open event stream.
type stream struct {
	t     testing.TB
	lines *bufio.Scanner
	close context.CancelFunc
}

func watch(t testing.TB, c *webtest.Client, page string) stream {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*apptest.Patience)
	t.Cleanup(cancel)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.Base+"/live"+page, nil)
	request.Header = c.Header.Clone()
	response, err := c.HTTP.Do(request)
	if err != nil || response.Header.Get("Content-Type") != "text/event-stream" {
		t.Fatalf("open the stream of %s: %v, %+v", page, err, response)
	}
	s := stream{t, bufio.NewScanner(response.Body), cancel}
	s.lines.Buffer(nil, 1<<20)
	return s
}

// expect reads up to a line that has each of texts.
func (s stream) expect(texts ...string) {
	s.t.Helper()
lines:
	for s.lines.Scan() {
		for _, text := range texts {
			if !strings.Contains(s.lines.Text(), text) {
				continue lines
			}
		}
		return
	}
	s.t.Fatalf("the stream ended (%v) without %q", s.lines.Err(), texts)
}

// first returns the first line of data.
func (s stream) first() string {
	s.t.Helper()
	defer s.close()
	s.expect("data: ")
	return s.lines.Text()
}

// expectEnd reads up to the server's last word, and checks that it hangs up.
func (s stream) expectEnd() {
	s.t.Helper()
	s.expect("event: ended")
	for s.lines.Scan() {
		if rest := strings.TrimSpace(s.lines.Text()); rest != "" && rest != "data:" {
			s.t.Fatalf("after its end the stream sent %q", rest)
		}
	}
	if err := s.lines.Err(); err != nil {
		s.t.Fatalf("the stream stayed open: %v", err)
	}
}
