package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// answer plays the merchant's part in any trade: it offers a ring, pebbles or gold.
func (m *merchant) answer(call bots.Call) {
	c := m.client.Load()
	switch name := call.Group.Name + "." + call.Method; {
	case name == "Bag.contents":
		m.gold.Store(call.Int(0))
		m.ring.Store(nil)
		for _, item := range call.Args[1].([]string) {
			if strings.Contains(item, "#") {
				m.ring.Store(&item)
			}
		}
	case c == nil:
	case name == "Trade.invited":
		_ = c.Call(rpc.Trade, "invite", call.Int(0))
	case name == "Trade.state" && call.Len(2) == 0:
		item := []string{game.Gold, "pebble"}[rand.IntN(2)]
		if ring := m.ring.Load(); ring != nil && rand.IntN(2) == 0 {
			item = *ring
		}
		_ = c.Call(rpc.Trade, "offer", item, 1)
	case name == "Trade.state" && call.Len(3) > 0 && call.Args[4] == false:
		_ = c.Call(rpc.Trade, "accept", call.Int(1))
	}
}

// keepBusy has everyone run errands until stop is called.
func (crowd *merchants) keepBusy(seed uint64) (stop func()) {
	ctx, cancel := context.WithCancel(crowd.t.Context())
	var busy sync.WaitGroup
	// So many errands a second in all leave two cores room to restart processes. A short run shares them.
	rest := time.Second * time.Duration(len(crowd.all)) / sized[time.Duration](20, 40)
	for i, m := range crowd.all {
		e := &errands{merchants: crowd, merchant: m, ctx: ctx, dice: rand.New(rand.NewPCG(seed, uint64(i+1)))}
		all := []func(){e.trade, e.send, e.send, e.sell, e.sell, e.buy, e.cancel, e.deposit, e.withdraw}
		all = append(all, slices.Repeat([]func(){e.collect}, 6)...) // as often as letters arrive
		busy.Go(func() {
			// A request that waits for a lost node does not keep its merchant from the next.
			atOnce := make(chan struct{}, 3)
			for ctx.Err() == nil {
				time.Sleep(time.Duration(e.dice.Int64N(int64(2 * rest))))
				all[e.dice.IntN(len(all))]()
				if request := e.pending; request != nil {
					atOnce <- struct{}{}
					busy.Go(func() { request(); <-atOnce })
				}
				e.pending = nil
			}
		})
	}
	return func() {
		cancel()
		busy.Wait()
	}
}

// errands are one merchant's. It looks in the database for what to ask for, so that most
// requests make sense, and many compete.
type errands struct {
	*merchants
	*merchant
	ctx    context.Context
	dice   *rand.Rand
	serial int64
	// pending is what the latest errand has left to be sent to the portal.
	pending func()
}

// pick returns the id that a query finds, or 0. $1 is the merchant.
func (e *errands) pick(sql string) (id int64) {
	_ = e.pool.QueryRow(e.ctx, sql+" LIMIT 1", e.CharacterID).Scan(&id) // with none, the errand is dropped
	return id
}

// lot returns pebbles, gold if it may, or one of the rings that the condition finds.
func (e *errands) lot(ringsWhere string, gold bool) (item string, count int64) {
	switch roll := e.dice.IntN(3); {
	case roll == 0:
		if id := e.pick("SELECT id FROM unique_items WHERE " + ringsWhere); id != 0 {
			return fmt.Sprint("#", id), 1
		}
	case roll == 1 && gold:
		return game.Gold, 1 + e.dice.Int64N(50)
	}
	return "pebble", 1 + e.dice.Int64N(5)
}

const ownRings = "character_id = $1"

// inGame makes the call, more often than not, if the merchant is connected. Now and then it does so twice.
func (e *errands) inGame(group *game.Group, method string, args ...any) bool {
	c := e.client.Load()
	if c == nil || e.dice.IntN(3) == 0 || c.Call(group, method, args...) != nil {
		return false
	}
	if e.dice.IntN(5) == 0 {
		_ = c.Call(group, method, args...)
	}
	return true
}

// onPortal makes a call. made names what it makes, if that is to be checked afterwards.
func (e *errands) onPortal(made, method, path string, body apptest.JSON) {
	e.pending = func() {
		if status, sure := e.call(e.ctx, e.merchant, method, path, body); sure && made != "" {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.promised[made] = status < 300
		}
	}
}

func (e *errands) trade() {
	if c := e.client.Load(); c != nil {
		if others := c.Others(); len(others) > 0 {
			_ = c.Call(rpc.Trade, "cancel")
			_ = c.Call(rpc.Trade, "invite", others[e.dice.IntN(len(others))].ID)
		}
	}
}

func (e *errands) send() {
	e.serial++
	subject, to, price := fmt.Sprint("letter ", e.CharacterID, " ", e.serial), e.all[e.dice.IntN(len(e.all))].Name, e.dice.Int64N(2)*17
	item, count := e.lot(ownRings, true)
	if items := (apptest.JSON{item: count}); !e.inGame(rpc.Mail, "send", subject, to, subject, "", items, price) {
		e.onPortal(subject, "POST", "/mail", apptest.JSON{"to": to, "subject": subject, "items": items, "price": price})
	}
}

// collect takes a letter, or returns it. A quarter of the players' letters are left to expire.
func (e *errands) collect() {
	id := e.pick("SELECT id FROM mail_letters WHERE recipient_id = $1 AND has_goods AND (kind <> 'player' OR id % 4 > 0) ORDER BY kind <> 'player', id")
	switch giveBack := e.dice.IntN(4) == 0; {
	case id == 0:
	case giveBack && !e.inGame(rpc.Mail, "give_back", id):
		e.onPortal("", "POST", fmt.Sprint("/mail/", id, "/return"), apptest.JSON{})
	case !giveBack && !e.inGame(rpc.Mail, "take", id, "", 0):
		e.onPortal("", "POST", fmt.Sprint("/mail/", id, "/take"), apptest.JSON{})
	}
}

// sell gives each listing a price of its own, by which it is known. Every fee is then whole.
func (e *errands) sell() {
	e.serial++
	price := 100 * e.serial
	name := fmt.Sprint("listing ", e.CharacterID, " ", price)
	if item, count := e.lot(ownRings, false); !e.inGame(rpc.Market, "sell", name, item, count, price) {
		e.onPortal(name, "POST", "/listings", apptest.JSON{"item": item, "count": count, "price": price})
	}
}

// buy goes for the listing that is about to expire, as everyone does.
func (e *errands) buy() {
	id := e.pick("SELECT id FROM market_listings WHERE seller_id <> $1 ORDER BY id")
	if id != 0 && !e.inGame(rpc.Market, "buy", id) {
		e.onPortal("", "POST", "/purchases", apptest.JSON{"listing": id})
	}
}

func (e *errands) cancel() {
	id := e.pick("SELECT id FROM market_listings WHERE seller_id = $1 ORDER BY id")
	if id != 0 && !e.inGame(rpc.Market, "cancel", id) {
		e.onPortal("", "DELETE", fmt.Sprint("/listings/", id), nil)
	}
}

func (e *errands) deposit() { e.bank("deposit", ownRings) }

func (e *errands) withdraw() { e.bank("withdraw", "vault LIKE 'guild.%' AND $1::bigint > 0") }

func (e *errands) bank(action, ringsWhere string) {
	if item, count := e.lot(ringsWhere, true); !e.inGame(rpc.Guild, action, item, count) {
		e.onPortal("", "POST", "/guild/"+action, apptest.JSON{"item": item, "count": count})
	}
}
