package soak

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// maxPositionAge is how much walking a crash may cost.
const maxPositionAge = 5 * time.Second

// TestKillNine kills serve at random moments: alone, with its PostgreSQL, and
// once more while it starts again.
func TestKillNine(t *testing.T) {
	share(t)
	dice := newRand(t)
	site := apptest.NewPrivateSite(t, marketSetting(t))
	server := site.Start("serve")
	pool := dbtest.Connect(t, privateURL(t, site.DataDir))
	c := &clerk{t: t, pool: pool, adminToken: site.Admin(server).Token}
	crowd := newTraders(t, pool, sized(4, 40), nil)
	c.heir = crowd.all[0].CharacterID
	defer crowd.keepBusy(*seed, false)()

	var oldest time.Duration
	kills := sized(3, 50)
	for round := range kills {
		crowd.awaitAllPlaying()
		w := newWalker(t, pool)
		// A gift brings the next save forward, which would flatter the positions' age.
		c.giving = round%2 == 0
		stopClerk := c.work(server)
		var certain float64 // a position that is known to be saved
		if round == 0 {
			certain = w.x()
			w.awaitSaveBeyond(certain)
			apptest.Eventually(t, "there is one of everything to lose", func() bool {
				trades, _ := crowd.totals()
				return trades > 0 && c.rounds.Load() > 0
			})
		}
		time.Sleep(time.Duration(dice.Int64N(int64(sized(2*time.Second, 10*time.Second)))))

		seen := w.x()
		server.Kill()
		if round%3 > 0 {
			signalPostgres(t, site.DataDir, syscall.SIGKILL)
		}
		stopClerk()
		w.Drop()
		told, _ := crowd.totals()
		if round%3 == 2 {
			starting := apptest.Launch(t, site.Command("serve"))
			time.Sleep(time.Duration(dice.Int64N(int64(500 * time.Millisecond))))
			starting.Kill()
		}

		server = site.Start("serve")
		pool.Reset()
		c.verify()
		var trades int64
		must(t, pool.QueryRow(t.Context(), "SELECT count(*) FROM transfers WHERE reason = 'trade'").Scan(&trades))
		differences, err := ledger.Check(t.Context(), pool)
		if trades < told || len(differences) > 0 || err != nil {
			t.Fatalf("kill %d: %d trades were confirmed and %d are stored; the ledger: %q, %v", round+1, told, trades, differences, err)
		}
		saved, err := w.savedX()
		must(t, err)
		age := time.Duration((seen - saved) / walkSpeed * float64(time.Second))
		if oldest = max(oldest, age); saved <= certain || (*full && age > maxPositionAge) {
			t.Errorf("kill %d: seen at %.1f m and saved at %.1f m, %v before", round+1, seen, saved, age)
		}
	}
	crowd.awaitAllPlaying()
	trades, _ := crowd.totals()
	t.Logf("%d kills kept %d trades and %d other confirmed changes; the oldest position was %v old", kills, trades, len(c.confirmed), oldest.Round(10*time.Millisecond))
	server.Stop()
}

// A clerk makes accounts, characters, sanctions and gifts through the API, and
// remembers each that the server confirmed.
type clerk struct {
	t          *testing.T
	pool       *pgxpool.Pool
	adminToken string
	heir       int64 // an online character, who gets the gifts
	giving     bool

	attempts, gifts int
	rounds          atomic.Int64
	confirmed       []string // SQL conditions
}

func (c *clerk) work(server *apptest.Process) (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	var working sync.WaitGroup
	working.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(sized(100*time.Millisecond, 500*time.Millisecond)) {
			if c.round(server) == nil {
				c.rounds.Add(1)
			}
		}
	})
	c.t.Cleanup(working.Wait)
	return func() {
		cancel()
		working.Wait()
	}
}

func (c *clerk) round(server *apptest.Process) error {
	c.attempts++
	name := fmt.Sprint("Clerk", c.attempts)
	confirm := func(condition string, args ...any) {
		c.confirmed = append(c.confirmed, fmt.Sprintf(condition, args...))
	}
	portal, admin := apptest.NewAPI(c.t, server.Portal), apptest.NewAPI(c.t, server.Admin)
	admin.Token = c.adminToken
	// One address may make only a few accounts an hour.
	if _, err := c.pool.Exec(c.t.Context(), "DELETE FROM throttles"); err != nil {
		return err
	}

	credentials := apptest.JSON{"username": name, "password": apptest.Password}
	if err := portal.Do("POST", "/accounts", credentials, nil); err != nil {
		return err
	}
	confirm("EXISTS (SELECT FROM accounts WHERE username = '%s')", name)
	var session struct{ Token string }
	if err := portal.Do("POST", "/sessions", credentials, &session); err != nil {
		return err
	}
	portal.Token = session.Token
	if err := portal.Do("POST", "/characters", apptest.JSON{"name": name}, nil); err != nil {
		return err
	}
	confirm("EXISTS (SELECT FROM characters WHERE name = '%s')", name)
	if err := admin.Do("POST", "/bans", apptest.JSON{"account": name, "reason": name}, nil); err != nil {
		return err
	}
	confirm("EXISTS (SELECT FROM sanctions WHERE reason = '%s')", name)
	if !c.giving {
		return nil
	}
	var gift struct{ Command struct{ Status string } }
	if err := admin.Do("PATCH", fmt.Sprint("/characters/", c.heir), apptest.JSON{"grant": apptest.JSON{"pebble": 1}}, &gift); err != nil {
		return err
	}
	if gift.Command.Status != "done" {
		return fmt.Errorf("the gift is %s", gift.Command.Status)
	}
	c.gifts++
	confirm("EXISTS (SELECT FROM holdings WHERE item = 'pebble' AND count >= %d)", c.gifts)
	return nil
}

func (c *clerk) verify() {
	c.t.Helper()
	for _, condition := range c.confirmed {
		var holds bool
		if must(c.t, c.pool.QueryRow(c.t.Context(), "SELECT "+condition).Scan(&holds)); !holds {
			c.t.Fatalf("confirmed and then lost: %s", condition)
		}
	}
}
