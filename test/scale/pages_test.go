package scale_test

import (
	_ "embed"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

var (
	accounts = flag.Int("accounts", 1_000_000, "accounts in the large database; the small one has a hundredth")
	smallURL = flag.String("small", "", "a migrated database to fill and keep, in place of a temporary one")
	largeURL = flag.String("large", "", "the same for the large database, which takes minutes to fill")
)

//go:embed testdata/seed.sql
var seed string

// slowest is how many times as long a page may take in the large database.
const slowest = 3

// In a page's address, {mid} is an id half way through the accounts, and {day} is
// a day half way through the logs. Account 20 has a hundredth of both logs.
var (
	adminPages = strings.Fields(`
		/ /history /players /players?q=userb /servers /plugins /crashes /console /settings
		/accounts /accounts?cursor={mid} /accounts?q=user /accounts?q=userfa /accounts?q=nobody /accounts?q=userfa@ /accounts?q=10.0.0.9
		/accounts?staff=true /accounts/20 /accounts/20/sanctions /accounts/20/logins /accounts/20/notes
		/accounts/20/chat /accounts/20/audit /accounts/20/chat?q=w30 /accounts/21/chat /accounts/21/audit
		/characters /characters?cursor={mid} /characters?q=user /characters?q=nobody /characters/20
		/sanctions /sanctions?in_force=true /sanctions?q=userca /sanctions?q=192.0.2.1
		/chat /chat?cursor={mid} /chat?q=w1 /chat?q=w30 /chat?q=w300 /chat?q=w1000 /chat?q=w5000 /chat?q=w30000 /chat?q=absent /chat?q=w1+w30
		/chat?channel=world /chat?channel=world&q=w100 /chat?speaker=userca /chat?speaker=usercb /chat?until={day} /chat?since={day}&until={day}&q=w30
		/audit /audit?cursor={mid} /audit?q=w1 /audit?q=w1000 /audit?q=absent /audit?q=usercb /audit?actor=staff7 /audit?action=ban
		/audit?action=drain /audit?actor=staff7&action=ban /audit?until={day}
		/ledger /ledger?cursor={mid} /ledger?q=userca /ledger?item=gold /ledger?item=sword /ledger?q=userca&item=gold /ledger?transfer=20`)
	portalPages = strings.Fields(`
		/characters /characters/20 /rankings /rankings?q=userb /rankings?cursor=900
		/rankings?by=strength /rankings?by=health&q=userb /rankings?by=strength&cursor=900 /worlds /status /account /account/sessions /docs`)
)

type site struct {
	admin, portal *webtest.Client
	addresses     *strings.Replacer
}

func fill(b *testing.B, url string, size int) site {
	b.Helper()
	if url == "" {
		url = dbtest.URL(b)
	}
	pool, ctx := dbtest.Connect(b, url), postgres.WithoutTimeout(b.Context())
	var empty bool
	err := pool.QueryRow(ctx, "SELECT NOT EXISTS (SELECT FROM accounts)").Scan(&empty)
	if err == nil && empty {
		fmt.Printf("Filling a database with %d accounts.\n", size)
		if _, err = pool.Exec(ctx, fmt.Sprintf("SET LOCAL seed.accounts = %d;", size)+seed); err == nil {
			_, err = pool.Exec(ctx, "VACUUM ANALYZE")
		}
	}
	if err != nil {
		b.Fatal(err)
	}

	env := webtest.Start(b, func(c *web.Config) { c.Pool = pool })
	env.Exec("DELETE FROM nodes; DELETE FROM accounts WHERE username = 'boss'")
	env.Exec("UPDATE characters SET node_id = $1 WHERE id <= 500", env.Node("north"))
	env.Exec("UPDATE accounts SET password_hash = (SELECT password_hash FROM accounts WHERE id = $1) WHERE id = 20", env.Account("boss", rules.Admin).ID)
	return site{
		admin: env.Admin().LogIn("boss"), portal: env.Portal().LogIn("userca"),
		addresses: strings.NewReplacer("{mid}", fmt.Sprint(size/2), "{day}",
			webtest.Value[string](env, "SELECT (at + interval '10 days')::date::text FROM chat_log ORDER BY id LIMIT 1")),
	}
}

func (s site) load(port, page string) time.Duration {
	client := map[string]*webtest.Client{"admin": s.admin, "portal": s.portal}[port]
	start := time.Now()
	client.Get(s.addresses.Replace(page)).Want(http.StatusOK)
	return time.Since(start)
}

// BenchmarkPages loads each page from the two databases in turn, and compares the
// medians.
func BenchmarkPages(b *testing.B) {
	small, large := fill(b, *smallURL, *accounts/100), fill(b, *largeURL, *accounts)
	for port, pages := range map[string][]string{"admin": adminPages, "portal": portalPages} {
		for _, page := range pages {
			compare(b, port+page, func() time.Duration { return small.load(port, page) }, func() time.Duration { return large.load(port, page) })
		}
	}
}

func compare(b *testing.B, name string, small, large func() time.Duration) {
	b.Run(name, func(b *testing.B) {
		var few, many []time.Duration
		for b.Loop() {
			few, many = append(few, small()), append(many, large())
		}
		ratio := median(many) / median(few)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(few), "small-ms")
		b.ReportMetric(median(many), "large-ms")
		b.ReportMetric(ratio, "ratio")
		if ratio > slowest {
			b.Errorf("%.2f ms is %.1f times %.2f ms", median(many), ratio, median(few))
		}
	})
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
