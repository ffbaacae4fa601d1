package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/game/internal/test/shoptest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// loadShop returns one process's shop, in a game whose bags have two slots.
func (r *realm) loadShop() (*shoptest.Shop, *Game) {
	content, shop := maps.Clone(testContent), new(shoptest.Shop)
	content["items.toml"] = &fstest.MapFile{Data: []byte("bag.slots = 2\nitems.hide = { name = 'Hide', stack = 1000 }\nitems.sword.name = 'Sword'")}
	plugins := []game.Plugin{chat.Plugin(), r.probe.plugin(), inventory.Plugin(), shop.Plugin()}
	must(postgres.MigratePlugins(r.ctx, r.pool, must(Migrations(plugins))(r.t)))(r.t)
	return shop, must(Load(Source{Plugins: plugins, Content: content}))(r.t)
}

func (r *realm) withShop(c *Config) { _, c.Game = r.loadShop() }

// webShop returns the shop of a process that runs no zone.
func (r *realm) webShop(pool *pgxpool.Pool, b bus.Bus) *shoptest.Shop {
	shop, loaded := r.loadShop()
	loaded.Catalog(pool, b)
	return shop
}

// stock fills a character's till, and returns what collecting it gives.
func (r *realm) stock(shop *shoptest.Shop, id bots.Identity, items map[string]int64) error {
	must(game.Transact(r.ctx, shop.Server, "stock", "", func(ctx context.Context, tx game.Tx) (any, error) {
		return nil, tx.Move(ctx, game.World, shop.Tills.Of(id.CharacterID), game.Goods{Items: items})
	}))(r.t)
	_, err := shop.Collect.Run(r.ctx, id.CharacterID, "", struct{}{})
	return err
}

func (r *realm) expectTotals(want string) {
	r.t.Helper()
	got := query[string](r, `SELECT string_agg(total, ' ' ORDER BY total) FROM (SELECT item || sum(count) AS total
		FROM (SELECT item, count FROM holdings UNION ALL SELECT item, count FROM vault_holdings) h GROUP BY item) t`)
	if differences := must(ledger.Check(r.ctx, r.pool))(r.t); got != want || len(differences) > 0 {
		r.t.Errorf("there is %s, want %s; the ledger check says %q", got, want, differences)
	}
	if left := query[int](r, `SELECT count(*) FROM operation_requests`); left > 0 {
		r.t.Errorf("%d requests are left", left)
	}
}

func TestCase28AFullBagRefusesAnOperationFromTheWebOnlineAndOffline(t *testing.T) {
	r := newRealm(t)
	// The web process has no bus to the node, and the node only one connection.
	web, ids := r.webShop(r.pool, bus.NewLocal()), r.enrol(2)
	if err := r.stock(web, ids[0], map[string]int64{"gold": 1}); !errors.Is(err, game.ErrUnavailable) {
		t.Errorf("with no game server: %v", err)
	}
	r.start(r.withShop, func(c *Config) { c.Pool = dbtest.Connect(t, r.url+"&pool_max_conns=1") })
	online := r.join(ids[0])
	for _, id := range ids {
		r.check(r.stock(web, id, map[string]int64{"sword": 2, "gold": 4}))
		if err := r.stock(web, id, map[string]int64{"hide": 1}); !errors.Is(err, inventory.ErrFull) {
			t.Errorf("%s: %v", id.Name, err)
		}
	}
	if gold := r.ask(online, "look", "")["gold"]; gold != int64(5) {
		t.Errorf("the zone knows of %v gold", gold)
	}
	if _, err := web.Collect.Run(r.ctx, 999, "", struct{}{}); !errors.Is(err, game.ErrNoCharacter) {
		t.Errorf("for nobody that exists: %v", err)
	}
	r.expectTotals("gold9 hide2 sword4")
}

func TestCase42AListingThatIsBoughtCancelledAndExpiredAtOnceEndsOnce(t *testing.T) {
	r := newRealm(t)
	web, ids := r.webShop(r.pool, r.bus), r.enrol(3)
	seller, buyer, absent := ids[0], ids[1], ids[2]
	must(r.pool.Exec(r.ctx, `UPDATE characters SET zone = 'cave' WHERE id = $1`, buyer.CharacterID))(t)
	for _, id := range ids[:2] {
		r.joinWith(r.pass(id, r.start(r.withShop)), bots.Options{})
	}
	if nodes := query[int](r, `SELECT count(DISTINCT node_id) FROM characters`); nodes != 2 {
		t.Fatalf("the players are on %d nodes", nodes)
	}
	for _, id := range ids {
		r.check(r.stock(web, id, map[string]int64{"hide": 10, "gold": 100}))
	}
	for round := range 5 {
		listing := must(web.List.Run(r.ctx, seller.CharacterID, "", shoptest.Offer{Goods: game.Stack("hide", 1), Price: 7}))(t)
		var happened atomic.Int64
		var all sync.WaitGroup
		for _, end := range []func() (game.Goods, error){
			func() (game.Goods, error) { return web.Buy.Run(r.ctx, buyer.CharacterID, "", listing) },
			func() (game.Goods, error) { return web.Buy.Run(r.ctx, absent.CharacterID, "", listing) },
			func() (game.Goods, error) { return web.Cancel.Run(r.ctx, seller.CharacterID, "", listing) },
			func() (game.Goods, error) { return web.Cancel.Run(r.ctx, seller.CharacterID, "", listing) },
			func() (game.Goods, error) { return web.Expire(r.ctx, "", listing) },
		}[:5-round] { // the quickest drop out in turn
			all.Go(func() {
				if goods, err := end(); err == nil {
					happened.Add(goods.Items["hide"])
				} else if !errors.Is(err, shoptest.ErrGone) {
					t.Error(err)
				}
			})
		}
		if all.Wait(); happened.Load() != 1 {
			t.Errorf("round %d: it ended %d times", round, happened.Load())
		}
	}
	r.expectTotals("gold300 hide30")
}

func TestCase45OfManyWhoTakeTheLastItemOneGetsItAndOppositeMovesDoNotDeadlock(t *testing.T) {
	r := newRealm(t)
	web := r.webShop(r.pool, r.bus)
	move := func(from, to game.Holder, first ...game.Holder) error {
		_, err := game.Transact(r.ctx, web.Server, "move", "", func(ctx context.Context, tx game.Tx) (any, error) {
			for _, h := range first {
				if _, err := tx.Contents(ctx, h); err != nil {
					return nil, err
				}
				tx.Exec(ctx, "SELECT pg_sleep(0.02)")
			}
			return nil, tx.Move(ctx, from, to, game.Stack("hide", 1))
		})
		return err
	}
	a, b := web.Tills.Of(1), web.Tills.Of(2)
	r.check(move(game.World, a))
	var got atomic.Int64
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if err := move(a, b); err == nil {
				got.Add(1)
			} else if !errors.Is(err, game.ErrNotEnough) {
				t.Error(err)
			}
		})
	}
	if all.Wait(); got.Load() != 1 {
		t.Errorf("%d took the last one", got.Load())
	}
	r.check(move(game.World, a))
	for _, pair := range [][2]game.Holder{{a, b}, {b, a}} {
		all.Go(func() {
			if err := move(pair[0], pair[1], pair[0]); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	r.expectTotals("hide2")
}

// A cutter breaks a pool's connection at one of its writes: before the database has
// it, or before its answer is read.
type cutter struct {
	// left counts down twice for each write, and the cut comes at 0.
	left atomic.Int64
}

type cutConn struct {
	net.Conn
	*cutter
}

func (c cutConn) Write(data []byte) (int, error) {
	if c.left.Add(-1) == 0 {
		c.Close()
	}
	n, err := c.Conn.Write(data)
	if c.left.Add(-1) == 0 {
		c.Conn.Read(make([]byte, 1)) // the database has done it
		c.Close()
	}
	return n, err
}

// newCutter's pool sends each statement in one write, whichever connection it is on.
func (r *realm) newCutter() (*cutter, *pgxpool.Pool) {
	c, config := new(cutter), r.pool.Config()
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.AfterConnect = func(_ context.Context, conn *pgx.Conn) error { return nil }
	dial := config.ConnConfig.DialFunc
	config.ConnConfig.DialFunc = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		return cutConn{conn, c}, err
	}
	pool := must(pgxpool.NewWithConfig(r.ctx, config))(r.t)
	r.t.Cleanup(pool.Close)
	return c, pool
}

// atEachStep calls do with a cut at each step in turn, until it has too few for one.
func (c *cutter) atEachStep(t *testing.T, pool *pgxpool.Pool, prepare func(), do func(key string)) {
	for step := int64(1); ; step++ {
		prepare()
		pool.Ping(t.Context())
		c.left.Store(step)
		do(fmt.Sprint("step ", step))
		if c.left.Swap(0) > 0 {
			return
		}
	}
}

func TestCase43ACutAtAnyStepLeavesBothSidesOrNeitherAndTheCallerKnowsWhich(t *testing.T) {
	r := newRealm(t)
	cut, pool := r.newCutter()
	steady, shaky, id := r.webShop(r.pool, r.bus), r.webShop(pool, r.bus), r.enrol(1)[0]
	r.start(r.withShop)
	r.check(r.stock(steady, id, map[string]int64{"hide": 500}))
	offer := shoptest.Offer{Goods: game.Stack("hide", 1)}
	listings := func() int { return query[int](r, `SELECT count(*) FROM shop_listings`) }

	outcomes := map[bool]int{}
	cut.atEachStep(t, pool, func() {}, func(key string) { // in the process that sends
		before := listings()
		_, err := shaky.List.Run(r.ctx, id.CharacterID, key, offer)
		if outcomes[err == nil]++; (err == nil) != (listings() == before+1) || err != nil && !errors.Is(err, game.ErrUnavailable) {
			t.Errorf("a deposit cut at %s gives %v, and %d listings after %d", key, err, listings(), before)
		}
		if must(steady.List.Run(r.ctx, id.CharacterID, key, offer))(t); listings() != before+1 {
			t.Errorf("a deposit cut at %s, and made again, leaves %d listings after %d", key, listings(), before)
		}
	})
	var listing int64
	next := func() { listing = must(steady.List.Run(r.ctx, id.CharacterID, "", offer))(t) }
	cut.atEachStep(t, pool, next, func(key string) { // in the process that commits
		goods, err := shaky.Expire(r.ctx, key, listing)
		ended := query[bool](r, `SELECT NOT EXISTS (SELECT FROM shop_listings WHERE id = $1)`, listing)
		if outcomes[err == nil]++; (goods.Items["hide"] == 1) != ended || err != nil && !errors.Is(err, game.ErrUnavailable) {
			t.Errorf("an expiry cut at %s gives %v and %v, and has happened: %v", key, goods, err, ended)
		}
	})
	if outcomes[true] < 4 || outcomes[false] < 10 {
		t.Errorf("the outcomes are %v", outcomes)
	}
	must(r.pool.Exec(r.ctx, `DELETE FROM operation_requests WHERE node_id IS NULL`))(t) // as the sweep does
	r.expectTotals("hide500")
}

func TestAnOperationFollowsAHandOver(t *testing.T) {
	r := newRealm(t)
	web, id := r.webShop(r.pool, r.bus), r.enrol(1)[0]
	_, _, pass := r.stall(id, r.withShop)
	result := make(chan error)
	go func() { result <- r.stock(web, id, map[string]int64{"gold": 9}) }()
	apptest.Eventually(t, "the old node has been asked", func() bool {
		return query[bool](r, `SELECT EXISTS (SELECT FROM operation_requests WHERE node_id IS NOT NULL)`)
	})
	c := r.joinWith(pass, bots.Options{})
	if err, gold := <-result, r.ask(c, "look", "")["gold"]; err != nil || gold != int64(9) {
		t.Errorf("%v gold, after %v", gold, err)
	}
	r.expectTotals("gold9")
}

func TestAnOperationWhoseCallerGaveUpNeverRuns(t *testing.T) {
	r := newRealm(t)
	web, id := r.webShop(r.pool, r.bus), r.enrol(1)[0]
	s := r.start(r.withShop)
	r.check(r.stock(web, id, map[string]int64{"hide": 1}))
	r.join(id)

	// The node has read the request, and its zone is busy.
	room, _ := s.current.Load().sessions.Of(id.CharacterID)[0].Player()
	busy, free := make(chan struct{}), make(chan struct{})
	room.Zone.Deliver(func() {
		close(busy)
		<-free
	})
	<-busy
	ctx, giveUp := context.WithCancel(r.ctx)
	result := make(chan error)
	go func() {
		_, err := web.List.Run(ctx, id.CharacterID, "", shoptest.Offer{Goods: game.Stack("hide", 1)})
		result <- err
	}()
	var wakes atomic.Int64
	defer operation.Requested.Subscribe(r.bus, func(int64) { wakes.Add(1) })()
	apptest.Eventually(t, "the node has had time", func() bool { return wakes.Load() > 2 })
	giveUp()
	err := <-result
	close(free)

	r.check(r.stock(web, id, map[string]int64{"gold": 1})) // which queues behind it
	if listings := query[int](r, `SELECT count(*) FROM shop_listings`); listings != 0 || !strings.Contains(fmt.Sprint(err), game.ErrUnavailable.Error()) {
		t.Errorf("%d listings, after %v", listings, err)
	}
}

func TestAnOperationsResultExpiresAndItsKeyDoesNot(t *testing.T) {
	r := newRealm(t)
	shop, runs := r.webShop(r.pool, nil), 0
	call := func(key string) string {
		return must(game.Transact(r.ctx, shop.Server, "greet", key, func(context.Context, game.Tx) (string, error) {
			runs++
			return "Ann", nil
		}))(t)
	}
	sweepAfter := func(age string) {
		must(r.pool.Exec(r.ctx, `UPDATE plugin_operations SET expires_at = expires_at - $1::interval`, age))(t)
		r.check(store.New(r.pool).SweepOperations(r.ctx))
	}
	call("")
	call("once")
	if sweepAfter("6 days"); call("once") != "Ann" {
		t.Error("the result has gone early")
	}
	sweepAfter("2 days")
	if kept := query[string](r, `SELECT string_agg(key || '=' || encode(result, 'escape'), ',') FROM plugin_operations`); kept != "shop.greet 0 once=null" {
		t.Errorf("the table has %s", kept)
	}
	if sweepAfter("1 year"); call("once") != "" || runs != 2 {
		t.Errorf("a late repeat gives %q, after %d runs", call("once"), runs)
	}
}
