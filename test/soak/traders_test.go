package soak

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// purse is the gold that each trader starts with.
const purse = 1000

// market is a world in which players do nothing but trade and travel. Its zones
// are alike: the spawn point in the middle, and a portal 8 m from it.
const market = `
[zones.north]
name = "North"
start = true
spawn = [256, 256]
terrain = { seed = 7, size = 512, height = 8, water = 0, trees = 0 }
portals = [{ name = "South", at = [256, 248], delay = "0.3s", to = "south" }]

[zones.south]
name = "South"
spawn = [256, 256]
terrain = { seed = 8, size = 512, height = 8, water = 0, trees = 0 }
portals = [{ name = "North", at = [256, 248], delay = "0.3s", to = "north" }]

[items.pebble]
name = "Pebble"
stack = 1000

[trade]
range = 128
`

// marketSetting returns the setting that makes a server load the market.
func marketSetting(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "market.toml"), []byte(market), 0o600); err != nil {
		t.Fatal(err)
	}
	return "WAYSTONE_CONTENT_DIR=" + dir
}

// A trader is a bot that accepts every trade, and offers a little gold in each.
type trader struct {
	bots.Identity
	client atomic.Pointer[bots.Client]
	// gold is what the server last said that it has.
	gold atomic.Int64
	// trades and journeys count what it has completed.
	trades, journeys atomic.Int64
}

// traders are bots that come back by themselves after any outage.
type traders struct {
	t    *testing.T
	pool *pgxpool.Pool
	all  []*trader
}

// newTraders enrols count traders at place, or at the spawn point, and has them join.
func newTraders(t *testing.T, pool *pgxpool.Pool, count int, place func(int) (x, z float64)) *traders {
	t.Helper()
	portal, err := bots.NewPortal(t.Context(), pool)
	if err != nil {
		t.Fatal(err)
	}
	ids, err := portal.Enrol(t.Context(), "main", count, place)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*apptest.Patience)
	defer cancel()

	crowd := &traders{t: t, pool: pool}
	var joins errgroup.Group
	joins.SetLimit(32)
	for _, id := range ids {
		tr := &trader{Identity: id}
		crowd.all = append(crowd.all, tr)
		joins.Go(func() error { return tr.join(ctx, t, pool, portal) })
	}
	if err := joins.Wait(); err != nil {
		t.Fatal(err)
	}
	crowd.awaitAllPlaying()
	return crowd
}

func (tr *trader) join(ctx context.Context, t *testing.T, pool *pgxpool.Pool, portal *bots.Portal) error {
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		_, err := command.Queue(ctx, tx, command.Edit{CharacterID: tr.CharacterID, Grant: map[string]int64{game.Gold: purse}})
		return err
	})
	if err != nil {
		return err
	}
	c, err := portal.Join(ctx, tr.Identity, bots.Options{
		Patient: true, Silence: 4 * time.Second, OnCall: tr.answer,
		Resume: resumer(portal, tr.Identity),
	})
	if err == nil {
		tr.client.Store(c)
		t.Cleanup(c.Close)
	}
	return err
}

// resumer does as the addon does: it uses the ticket if that is still good, or else a new token.
func resumer(portal *bots.Portal, id bots.Identity) func(context.Context, string) (cluster.Pass, error) {
	return func(ctx context.Context, ticket string) (cluster.Pass, error) {
		pass, err := portal.Resume(ctx, ticket)
		if errors.Is(err, cluster.ErrTokenSpent) || errors.Is(err, playtoken.ErrExpired) {
			return portal.Play(ctx, id)
		}
		return pass, err
	}
}

// answer plays its part in any trade. A call that finds the client offline is
// lost, as a player's would be.
func (tr *trader) answer(call bots.Call) {
	c := tr.client.Load()
	switch name := call.Group.Name + "." + call.Method; {
	case name == "Bag.contents":
		tr.gold.Store(call.Int(0))
	case c == nil:
	case name == "Trade.invited":
		_ = c.Call(rpc.Trade, "invite", call.Int(0))
	case name == "Trade.state" && call.Len(2) == 0:
		_ = c.Call(rpc.Trade, "offer", game.Gold, 1+(tr.CharacterID+call.Int(1))%9)
	case name == "Trade.state" && call.Len(3) > 0 && call.Args[4] == false:
		_ = c.Call(rpc.Trade, "accept", call.Int(1))
	case name == "Trade.ended" && call.Args[0] == true:
		tr.trades.Add(1)
	}
}

// keepBusy has everyone trade, and walk through portals if travel is set, until
// stop is called.
func (crowd *traders) keepBusy(seed uint64, travel bool) (stop func()) {
	ctx, cancel := context.WithCancel(crowd.t.Context())
	var busy sync.WaitGroup
	for i, tr := range crowd.all {
		dice := rand.New(rand.NewPCG(seed, uint64(i)))
		// About 20 errands a second in all, at most.
		rest := time.Second * time.Duration(max(1, len(crowd.all)/20))
		busy.Go(func() {
			for ctx.Err() == nil {
				select {
				case <-time.After(time.Duration(dice.Int64N(int64(2 * rest)))):
					tr.runErrand(ctx, dice, travel && dice.IntN(3) == 0)
				case <-ctx.Done():
				}
			}
		})
	}
	return func() {
		cancel()
		busy.Wait()
	}
}

func (tr *trader) runErrand(ctx context.Context, dice *rand.Rand, travel bool) {
	c := tr.client.Load()
	if !travel {
		if others := c.Others(); len(others) > 0 {
			// During an outage it accepts again and again, past the rate limit, and
			// a trade whose last accept was dropped would stay open for ever.
			_ = c.Call(rpc.Trade, "cancel")
			_ = c.Call(rpc.Trade, "invite", others[dice.IntN(len(others))].ID)
		}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
	defer cancel()
	from := c.State().Zone
	// Out of the portal first, in case it failed last time. Faults may end any step.
	if c.WalkTo(ctx, 256, 254) == nil && c.WalkTo(ctx, 256, 248) == nil &&
		c.Until(ctx, func() bool { return c.State().Zone != from }) == nil {
		tr.journeys.Add(1)
	}
}

// totals returns how many trades and journeys have been completed.
func (crowd *traders) totals() (trades, journeys int64) {
	for _, tr := range crowd.all {
		trades, journeys = trades+tr.trades.Load(), journeys+tr.journeys.Load()
	}
	return trades / 2, journeys
}

func (crowd *traders) requireNoneLost() {
	crowd.t.Helper()
	for _, tr := range crowd.all {
		if err := tr.client.Load().Err(); err != nil {
			crowd.t.Fatalf("%s was lost: %v", tr.Name, err)
		}
	}
}

// awaitAllPlaying waits until each trader has had a new snapshot.
func (crowd *traders) awaitAllPlaying() {
	crowd.t.Helper()
	before := make([]uint64, len(crowd.all))
	for i, tr := range crowd.all {
		before[i] = tr.client.Load().Stats().Snapshots
	}
	for i, tr := range crowd.all {
		c := tr.client.Load()
		apptest.Eventually(crowd.t, tr.Name+" is playing", func() bool {
			crowd.requireNoneLost()
			// More than those that may have been on their way.
			return c.State().Seeing && c.Stats().Snapshots > before[i]+5
		})
	}
}

// audit checks that each trader is on the one node that owns it, has the gold
// that it was told of, and that no gold was made or lost.
func (crowd *traders) audit() {
	t := crowd.t
	t.Helper()
	for _, tr := range crowd.all {
		apptest.Eventually(t, tr.Name+" agrees with the database", func() bool {
			var node string
			var gold int64
			err := crowd.pool.QueryRow(t.Context(), `
				SELECT n.host || ':' || n.port, coalesce(h.count, 0)
				FROM characters c JOIN live_nodes n ON n.id = c.node_id
				LEFT JOIN holdings h ON h.character_id = c.id AND h.item = 'gold'
				WHERE c.id = $1`, tr.CharacterID).Scan(&node, &gold)
			return err == nil && node == tr.client.Load().State().Node && gold == tr.gold.Load()
		})
	}
	var total, characters, lopsided int
	err := crowd.pool.QueryRow(t.Context(), `
		SELECT (SELECT sum(count) FROM holdings), (SELECT count(*) FROM characters),
		       (SELECT count(*) FROM transfers t
		        WHERE reason = 'trade' AND (SELECT count(*) <> 4 OR sum(change) <> 0 FROM ledger WHERE transfer_id = t.id))`,
	).Scan(&total, &characters, &lopsided)
	if want := purse * characters; err != nil || total != want || lopsided != 0 {
		t.Errorf("there is %d gold, want %d, and %d trades are not whole (%v)", total, want, lopsided, err)
	}
	if differences, err := ledger.Check(t.Context(), crowd.pool); err != nil || len(differences) > 0 {
		t.Errorf("the ledger does not balance: %q, %v", differences, err)
	}
}
