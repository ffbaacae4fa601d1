package soak

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// bazaar is a world in which everything has a fee, and expires within seconds.
const bazaar = `
zones.north = { name = "North", start = true, spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }
zones.south = { name = "South", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }
zones.east = { name = "East", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }
items.pebble = { name = "Pebble", stack = 1000 }
items.ring = { name = "Ring" }
trade.range = 128
mail = { postage = 3, keep = "4s", cash_keep = "2s", interval = "1ms" }
market = { listing_fee = 1, sale_fee = 5, duration = "3s" }
`

var bazaarZones = []string{"north", "south", "east"}

// What each merchant starts with.
const (
	fortune = 1_000_000_000
	pebbles = 1000
	rings   = 8
)

func newBazaar(t *testing.T) *apptest.Site {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "bazaar.toml"), []byte(bazaar), 0o600))
	return apptest.NewSite(t, "WAYSTONE_CONTENT_DIR="+dir, "WAYSTONE_LEASE="+shortLease.String())
}

// A merchant is a bot that uses the portal, and the game too unless it stays offline.
type merchant struct {
	bots.Identity
	token  string
	client atomic.Pointer[bots.Client]
	// gold and ring are what the server last said that it has: ring is the key of any one.
	gold atomic.Int64
	ring atomic.Pointer[string]
}

// newMerchant enrols a merchant, who is offline in zone.
func newMerchant(t *testing.T, pool *pgxpool.Pool, portal *bots.Portal, zone string) *merchant {
	ctx := t.Context()
	ids, err := portal.Enrol(ctx, "main", 1, nil)
	must(t, err)
	m := &merchant{Identity: ids[0]}
	owner, err := account.ByID(ctx, pool, m.AccountID)
	must(t, err)
	token, err := account.IssueToken(ctx, pool, owner, account.Origin{Port: account.PortalPort, Address: netip.IPv6Loopback()})
	must(t, err)
	m.token = token.Token

	goods := ledger.Goods{Items: map[string]int64{game.Gold: fortune, "pebble": pebbles}}
	for range rings {
		goods.Uniques = append(goods.Uniques, ledger.Unique{Item: "ring", Properties: map[string]any{"maker": m.Name}})
	}
	party := ledger.Party{CharacterID: m.CharacterID}
	must(t, pool.QueryRow(ctx, "UPDATE characters SET zone = $2 WHERE id = $1 RETURNING fence", m.CharacterID, zone).Scan(&party.Fence))
	must(t, pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		_, err := ledger.Apply(ctx, tx, ledger.Transfer{
			Key: rand.Text(), Reason: "stock", Parties: []ledger.Party{party}, Moves: goods.Moves(ledger.Holder{}, ledger.Holder{CharacterID: m.CharacterID}),
		})
		return err
	}))
	return m
}

// join keeps the merchant in the game until the test ends. Its client resumes by itself, but
// not if a node dies before it has sent a ticket. The merchant then logs in again, as a player would.
func (m *merchant) join(t *testing.T, portal *bots.Portal) {
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	playing.Go(func() {
		for t.Context().Err() == nil {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			c, err := portal.Join(ctx, m.Identity, bots.Options{Silence: shortLease, OnCall: m.answer, Resume: resumer(portal, m.Identity)})
			if cancel(); err != nil {
				time.Sleep(250 * time.Millisecond)
				continue
			}
			m.client.Store(c)
			select {
			case <-c.Done():
				t.Logf("%s logs in again: %v", m.Name, c.Err())
			case <-t.Context().Done():
			}
			c.Drop()
		}
	})
	apptest.Eventually(t, m.Name+" joins", func() bool { return m.client.Load() != nil })
}

var webClient = &http.Client{Timeout: 30 * time.Second}

// request makes one attempt at a call below the merchant's character. The status is 0 if no answer came.
func (m *merchant) request(web *apptest.Process, key, method, path string, body apptest.JSON) (status int, reply []byte) {
	if web == nil {
		return 0, nil
	}
	encoded, _ := json.Marshal(body) // of text and numbers
	request, _ := http.NewRequest(method, fmt.Sprint(web.Portal, "/api/v1/characters/", m.CharacterID, path), bytes.NewReader(encoded))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + m.token}, "Idempotency-Key": {key}}
	response, err := webClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	if reply, err = io.ReadAll(response.Body); err != nil {
		return 0, nil
	}
	return response.StatusCode, reply
}

// merchants are the bots of the economy's test, and what they have been told.
type merchants struct {
	t    *testing.T
	pool *pgxpool.Pool
	webs []*victim
	all  []*merchant

	mu sync.Mutex
	// promised says, for each letter and listing that the portal gave a clear answer to, whether it was made.
	promised map[string]bool
	statuses map[string]int
}

// newMerchants makes a guild of them, in which all may withdraw.
func newMerchants(t *testing.T, pool *pgxpool.Pool, webs []*victim) *merchants {
	portal, err := bots.NewPortal(t.Context(), pool)
	must(t, err)
	crowd := &merchants{t: t, pool: pool, webs: webs, promised: map[string]bool{}, statuses: map[string]int{}}
	online, offline := sized(6, 12), sized(4, 6)
	for i := range online + offline {
		crowd.all = append(crowd.all, newMerchant(t, pool, portal, bazaarZones[i%len(bazaarZones)]))
	}
	_, err = pool.Exec(t.Context(), recordWhatIsMade)
	must(t, err)

	guild := func(m *merchant, action string, body apptest.JSON) {
		if status, _ := crowd.call(t.Context(), m, "POST", "/guild/"+action, body); status != http.StatusOK {
			t.Fatalf("the guild's %s is answered with %d", action, status)
		}
	}
	leader := crowd.all[0]
	guild(leader, "create", apptest.JSON{"name": "Merchants"})
	guild(leader, "save_rank", apptest.JSON{"rank": 3, "name": "Recruit", "gold_per_day": 1_000_000, "items_per_day": 1_000_000})
	for _, m := range crowd.all[1:] {
		guild(leader, "invite", apptest.JSON{"character": m.Name})
		guild(m, "accept", apptest.JSON{})
	}
	for _, m := range crowd.all[:online] {
		m.join(t, portal)
	}
	return crowd
}

// call repeats a request under one key, on each web process in turn, until it has an answer.
// sure is false if an earlier attempt may yet go through.
func (crowd *merchants) call(ctx context.Context, m *merchant, method, path string, body apptest.JSON) (status int, sure bool) {
	key := rand.Text()
	for attempt := 0; ctx.Err() == nil; attempt++ {
		status, _ = m.request(crowd.webs[(int(key[0])+attempt)%len(crowd.webs)].process.Load(), key, method, path, body)
		crowd.mu.Lock()
		crowd.statuses[fmt.Sprint(status)]++
		crowd.mu.Unlock()
		if status > 0 && status < 500 {
			return status, status < 300 || attempt == 0
		}
		time.Sleep(50 * time.Millisecond)
	}
	return 0, false
}
