package soak

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// holdAtCommit makes whoever has ended a listing wait for an advisory lock before committing.
// A lock on the row would not do: an operation's first run is rolled back, so the expiry would always win.
const holdAtCommit = `
CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
BEGIN PERFORM pg_advisory_xact_lock(42); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER hold AFTER DELETE ON market_listings INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold()`

// A purchase, a cancellation and the expiry are each first once, and are held at their commit
// until the other two wait for the listing.
func TestCase42AListingEndsOnce(t *testing.T) {
	share(t)
	site := newBazaar(t).With("WAYSTONE_LEASE=1m")
	pool, web := dbtest.Connect(t, site.DatabaseURL), site.Start("web")
	crowd := &merchants{t: t, pool: pool}
	portal, err := bots.NewPortal(t.Context(), pool)
	must(t, err)
	seller, buyer := newMerchant(t, pool, portal, "north"), newMerchant(t, pool, portal, "south")
	for _, m := range []*merchant{seller, buyer} { // the first node is full by the time of the second
		site.With("WAYSTONE_MAX_PLAYERS=1", "WAYSTONE_NODE_NAME="+m.Name).Start("game")
		m.join(t, portal)
	}
	_, err = pool.Exec(t.Context(), holdAtCommit)
	must(t, err)

	for first := range 3 {
		startSweep := holdLock(t, pool, "SELECT FROM plugin_jobs WHERE kind = 'market.sweep' FOR UPDATE")
		_, reply := seller.request(web, fmt.Sprint(first), "POST", "/listings", apptest.JSON{"item": "pebble", "count": 1, "price": 100})
		var listing struct {
			ID int64 `json:"id,string"`
		}
		must(t, json.Unmarshal(reply, &listing))
		_, err := pool.Exec(t.Context(), "UPDATE market_listings SET expires_at = now()")
		must(t, err)
		unlock := holdLock(t, pool, "SELECT pg_advisory_xact_lock(42)")

		var requests sync.WaitGroup
		var bought, cancelled int
		contenders := []func(){
			func() {
				requests.Go(func() { bought, _ = buyer.request(web, "", "POST", "/purchases", apptest.JSON{"listing": listing.ID}) })
			},
			func() {
				requests.Go(func() { cancelled, _ = seller.request(web, "", "DELETE", fmt.Sprint("/listings/", listing.ID), nil) })
				must(t, seller.client.Load().Call(rpc.Market, "cancel", listing.ID))
			},
			startSweep,
		}
		for i := range contenders {
			contenders[(first+i)%len(contenders)]()
			apptest.Eventually(t, "another waits for the listing", func() bool {
				return len(crowd.column(`SELECT pid FROM pg_stat_activity WHERE datname = current_database()
					AND (wait_event = 'advisory' OR wait_event_type = 'Lock' AND query LIKE '%EndListing%')`)) > i
			})
		}
		unlock()
		requests.Wait()

		ends := crowd.column(fmt.Sprintf(`SELECT reason FROM transfers t JOIN ledger l ON l.transfer_id = t.id WHERE vault = 'market.listing:%d' AND change < 0`, listing.ID))
		t.Logf("ended by %v", ends)
		if len(ends) != 1 || (bought == 201) != slices.Contains(ends, "market.buy") || cancelled == 204 && ends[0] != "market.cancel" {
			t.Errorf("it was ended by %v; the buyer was answered %d, and the seller %d", ends, bought, cancelled)
		}
	}
	site.MustRun("", "ledger", "check")
}
