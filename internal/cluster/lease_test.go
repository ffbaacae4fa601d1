package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/dbtest"
)

func saveAt(lease Lease, x float64) []Save {
	return []Save{{Lease: lease, State: State{Zone: "island", X: x, Plugins: []byte("{}")}}}
}

func TestOneOfManyClaimsWins(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	nodes := []*Node{addNode(t, pool, "a"), addNode(t, pool, "b")}
	token := addCharacter(t, pool, "ann")
	character := must(nodes[0].Inspect(t.Context(), token))(t)

	var won atomic.Int32
	var claims sync.WaitGroup
	for i := range 10 {
		claims.Go(func() {
			_, err := nodes[i%2].Claim(t.Context(), character, another(token), loopback)
			if err == nil {
				won.Add(1)
			} else if !errors.Is(err, ErrContended) {
				t.Error(err)
			}
		})
	}
	claims.Wait()

	var spent int
	if err := pool.QueryRow(t.Context(), `SELECT count(*) FROM spent_tokens`).Scan(&spent); err != nil {
		t.Fatal(err)
	}
	if won.Load() != 1 || spent != 1 {
		t.Errorf("%d claims won and %d tokens were spent, want 1 of each", won.Load(), spent)
	}
}

func TestSaveNeedsTheCurrentFence(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	a, b := addNode(t, pool, "a"), addNode(t, pool, "b")
	token := addCharacter(t, pool, "ann")
	old := claim(t, a, token)
	must(a.SaveAndRelease(t.Context(), saveAt(old, 1)))(t)

	if lost := must(a.Save(t.Context(), saveAt(old, 2)))(t).Lost; !slices.Equal(lost, []Lease{old}) {
		t.Errorf("a save after the release lost %v, want %v", lost, old)
	}
	current := claim(t, b, another(token))
	other := claim(t, a, addCharacter(t, pool, "bob"))
	if lost := must(a.Save(t.Context(), append(saveAt(old, 3), saveAt(other, 4)...)))(t).Lost; !slices.Equal(lost, []Lease{old}) {
		t.Errorf("a save under the new owner lost %v, want %v", lost, old)
	}
	if ann, bob := must(b.Load(t.Context(), current))(t), must(a.Load(t.Context(), other))(t); ann.X != 1 || bob.X != 4 {
		t.Errorf("saved x is %v and %v, want 1 and 4", ann.X, bob.X)
	}
}

func TestOlderPluginStateDoesNotOverwriteNewer(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	node := addNode(t, pool, "a")
	lease := claim(t, node, addCharacter(t, pool, "ann"))
	must(node.Save(t.Context(), []Save{{Lease: lease, State: State{Plugins: []byte(`{"quest":"done"}`), Version: 2}}}))(t)
	must(node.Save(t.Context(), []Save{{Lease: lease, State: State{Plugins: []byte(`{"quest":"open"}`), Version: 1}}}))(t)

	if got := must(node.Load(t.Context(), lease))(t); string(got.Plugins) != `{"quest":"done"}` || got.Version != 2 {
		t.Errorf("state is %s at version %d", got.Plugins, got.Version)
	}
}

func TestTokensAndTicketsWorkOnce(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	node := addNode(t, pool, "a")
	token := addCharacter(t, pool, "ann")
	lease := claim(t, node, token)
	if _, err := node.Inspect(t.Context(), token); !errors.Is(err, ErrTokenSpent) {
		t.Errorf("a used token gives %v", err)
	}

	ticket := another(token)
	ticket.Fence = lease.Fence
	if err := node.Release(t.Context(), lease); err != nil {
		t.Fatal(err)
	}
	must(node.Inspect(t.Context(), ticket))(t)
	claim(t, node, another(token))
	if _, err := node.Inspect(t.Context(), ticket); !errors.Is(err, ErrTokenSpent) {
		t.Errorf("a ticket from before the latest join gives %v", err)
	}

	stranger := another(token)
	stranger.AccountID++
	if _, err := node.Inspect(t.Context(), stranger); !errors.Is(err, ErrNoCharacter) {
		t.Errorf("another account's token gives %v", err)
	}
}

func TestAbandonUndoesAClaimInEitherOrder(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	node := addNode(t, pool, "a")
	token := addCharacter(t, pool, "ann")

	character := must(node.Inspect(t.Context(), token))(t)
	must(node.Claim(t.Context(), character, token, loopback))(t)
	if err := node.Abandon(t.Context(), character, token); err != nil {
		t.Fatal(err)
	}
	character = must(node.Inspect(t.Context(), token))(t) // the token is good again
	if character.Owner != 0 {
		t.Errorf("node %d still owns the character", character.Owner)
	}

	if err := node.Abandon(t.Context(), character, token); err != nil {
		t.Fatal(err)
	}
	if _, err := node.Claim(t.Context(), character, token, loopback); !errors.Is(err, ErrContended) {
		t.Errorf("a claim that arrives after its Abandon gives %v", err)
	}
}

func TestRestartedNodeReclaimsAtOnce(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	killed := addNode(t, pool, "a")
	token := addCharacter(t, pool, "ann")
	old := claim(t, killed, token)

	claim(t, addNode(t, pool, "a"), another(token))
	if lost := must(killed.Save(t.Context(), saveAt(old, 1)))(t).Lost; len(lost) != 1 {
		t.Error("the earlier run can still save")
	}
}

func TestHeartbeatsAndSavesNeedNothingOfThePool(t *testing.T) {
	t.Parallel()
	pool := dbtest.Connect(t, dbtest.URL(t)+"&pool_max_conns=1")
	node := addNode(t, pool, "a")
	lease := claim(t, node, addCharacter(t, pool, "ann"))
	zone := must(node.Place(t.Context(), Request{Zone: "island", Capacity: 10}))(t)
	defer must(pool.Acquire(t.Context()))(t).Release()

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	must(node.Renew(ctx, Load{Copies: map[int64]int{zone.ID: 1}}))(t)
	must(node.Save(ctx, saveAt(lease, 1)))(t)
	must(node.SaveAndRelease(ctx, saveAt(lease, 2)))(t)
	if err := errors.Join(node.SaveZone(ctx, zone.ID, []byte("{}")), node.Vacate(ctx, zone.ID), node.Leave(ctx)); err != nil {
		t.Error(err)
	}
}

func TestLockedZonesHoldUpNeitherHeartbeatsNorSaves(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	node := addNode(t, pool, "a")
	zone := must(node.Place(t.Context(), Request{Zone: "island", Capacity: 10}))(t)
	lock := must(pool.Begin(t.Context()))(t)
	defer lock.Rollback(t.Context())
	must(lock.Exec(t.Context(), "LOCK TABLE zone_copies, zone_states"))(t)

	_, renewErr := node.Renew(t.Context(), Load{})
	if !errors.Is(renewErr, ErrOnlyRenewed) {
		t.Errorf("a heartbeat gave %v", renewErr)
	}
	for _, err := range []error{renewErr, node.SaveZone(t.Context(), zone.ID, []byte("{}")), node.Vacate(t.Context(), zone.ID)} {
		if err == nil || !strings.Contains(err.Error(), "lock timeout") {
			t.Errorf("got %v, and not a prompt refusal that keeps the connection", err)
		}
	}
}
