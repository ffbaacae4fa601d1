package scale_test

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

var listings = flag.Int("listings", 1_000_000, "listings, and letters, in the large database; the small one has a hundredth")

//go:embed testdata/post.sql
var postSeed string

// postPages has {mid} for an id half way through the listings, and {deep} for one half way
// through the huge mailbox. All 499 items are called "thing", and a tenth "sharp".
func postPages() []string {
	pages := strings.Fields(`
		/characters/1 /characters/1/mail /characters/1/mail?cursor={deep} /characters/1/mail/{deep} /characters/2/mail
		/api/v1/characters/1/mail /characters/1/listings /api/v1/listings /api/v1/prices?item=item1`)
	for _, sort := range []string{"newest", "oldest", "cheapest", "dearest"} {
		for _, search := range []string{"", "&q=thing", "&q=sharp", "&q=thing+n77x", "&q=absent", "&item=item1", "&cursor=90-{mid}", "&q=thing&cursor=90-{mid}"} {
			pages = append(pages, "/market?sort="+sort+search)
		}
	}
	return pages
}

// fillPost returns what loads a page from a world with size listings and letters.
func fillPost(b *testing.B, size int) func(page string) time.Duration {
	content := `zones.meadow = { name = "Meadow", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }`
	content += "\nitems.gold.name = \"gold\""
	for n := 1; n < 500; n++ {
		content += fmt.Sprintf("\nitems.item%d.name = \"%s thing n%[1]dx\"", n, map[bool]string{true: "Sharp", false: "Blunt"}[n%10 == 0])
	}
	w := gametest.New(b, gametest.Config{
		Plugins: []game.Plugin{inventory.Plugin(), mail.Plugin(), market.Plugin()}, Database: true,
		Content: fstest.MapFS{"world.toml": {Data: []byte(content)}},
	})
	owner := w.Join(gametest.Character{Name: "Owner"})
	w.Join(gametest.Character{Name: "Other", AccountID: owner.AccountID()})
	exec := func(sql string) {
		if _, err := w.SQL().Exec(postgres.WithoutTimeout(context.Background()), sql); err != nil {
			b.Fatal(err)
		}
	}
	fmt.Printf("Filling a database with %d listings and letters.\n", size)
	b.Cleanup(func() { exec("TRUNCATE vault_holdings, unique_items") }) // they are in no ledger
	exec(fmt.Sprintf("SET LOCAL seed.size = %d;", size) + postSeed)
	exec("VACUUM ANALYZE")

	site := pagetest.New(b, w)
	client := pagetest.NewClient(b, site.PortalURL).LogIn(site.Username(owner)).Token(site.Username(owner))
	addresses := strings.NewReplacer("{mid}", fmt.Sprint(size/2), "{deep}", fmt.Sprint(size/6))
	return func(page string) time.Duration {
		start := time.Now()
		if call, ok := strings.CutPrefix(addresses.Replace(page), "/api/v1"); ok {
			client.Call(http.MethodGet, call, nil).Want(http.StatusOK)
		} else {
			client.Get(call).Want(http.StatusOK)
		}
		return time.Since(start)
	}
}

// BenchmarkMailAndMarket is BenchmarkPages for those two plugins.
func BenchmarkMailAndMarket(b *testing.B) {
	small, large := fillPost(b, *listings/100), fillPost(b, *listings)
	for _, page := range postPages() {
		compare(b, page[1:], func() time.Duration { return small(page) }, func() time.Duration { return large(page) })
	}
}

// BenchmarkLetterToAll times a letter from staff to a million characters.
func BenchmarkLetterToAll(b *testing.B) {
	site := apptest.NewSite(b)
	admin := site.Admin(site.Start("serve"))
	pool, ctx := dbtest.Connect(b, site.DatabaseURL), postgres.WithoutTimeout(b.Context())
	_, err := pool.Exec(ctx, fmt.Sprintf(`
		INSERT INTO characters (account_id, name, name_key) SELECT a.id, 'c' || n, 'c' || n FROM accounts a, generate_series(1, %d) n; ANALYZE characters`, *accounts))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		start := time.Now()
		admin.Must("POST", "/mail", apptest.JSON{"subject": "Sorry", "items": apptest.JSON{"gold": 10}}, nil)
		b.ReportMetric(time.Since(start).Seconds()*1000, "answer-ms")
		var sent struct {
			Items []struct {
				State     string
				Delivered int
			}
		}
		for len(sent.Items) == 0 || sent.Items[0].State == "sending" {
			time.Sleep(250 * time.Millisecond)
			admin.Must("GET", "/mail", nil, &sent)
		}
		if sent.Items[0].Delivered != *accounts {
			b.Fatalf("it reached %d characters", sent.Items[0].Delivered)
		}
	}
}
