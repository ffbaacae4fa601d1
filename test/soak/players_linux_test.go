package soak

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// joinAt makes a player with a purse, who does not come back once dropped.
func joinAt(t *testing.T, pool *pgxpool.Pool, x, z float64) (*bots.Client, bots.Identity) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	portal, err := bots.NewPortal(ctx, pool)
	must(t, err)
	ids, err := portal.Enrol(ctx, "main", 1, func(int) (float64, float64) { return x, z })
	must(t, err)
	must(t, pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		_, err := command.Queue(ctx, tx, command.Edit{CharacterID: ids[0].CharacterID, Grant: map[string]int64{game.Gold: purse}})
		return err
	}))
	apptest.Eventually(t, "the purse is granted", func() bool {
		held, err := ledger.Holdings(ctx, pool, ids[0].CharacterID)
		return err == nil && held[game.Gold] == purse
	})
	c, err := portal.Join(ctx, ids[0], bots.Options{Patient: true})
	must(t, err)
	t.Cleanup(c.Drop)
	must(t, c.Until(ctx, func() bool { return c.State().Seeing }))
	return c, ids[0]
}

// A walker goes east across the market for about 100 s, so its x is a clock.
type walker struct {
	*bots.Client
	t    *testing.T
	pool *pgxpool.Pool
	id   int64
}

func newWalker(t *testing.T, pool *pgxpool.Pool) *walker {
	c, id := joinAt(t, pool, 2, 50)
	c.Walk(1, 0)
	return &walker{Client: c, t: t, pool: pool, id: id.CharacterID}
}

func (w *walker) x() float64 { return w.State().Position.X }

func (w *walker) savedX() (x float64, err error) {
	err = w.pool.QueryRow(w.t.Context(), "SELECT x FROM characters WHERE id = $1", w.id).Scan(&x)
	return x, err
}

// awaitSaveBeyond waits for a save made after the walker was at x.
func (w *walker) awaitSaveBeyond(x float64) {
	w.t.Helper()
	apptest.Eventually(w.t, "the walker is saved", func() bool {
		must(w.t, w.Err())
		saved, err := w.savedX()
		return err == nil && saved > x+1
	})
}

// A deal is an open trade, which its two players accept when the test says.
type deal struct {
	t        *testing.T
	pair     [2]*bots.Client
	revision int64
}

func newDeal(t *testing.T, pool *pgxpool.Pool) *deal {
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	d := &deal{t: t}
	for i := range d.pair {
		d.pair[i], _ = joinAt(t, pool, 500, 10) // out of the crowd's sight
	}
	for i, c := range d.pair {
		must(t, c.Call(rpc.Trade, "invite", d.pair[1-i].State().Entity))
	}
	_, err := d.pair[0].Next(ctx, rpc.Trade, "state")
	must(t, err)
	must(t, d.pair[0].Call(rpc.Trade, "offer", game.Gold, 1))
	state, err := d.pair[0].Next(ctx, rpc.Trade, "state")
	must(t, err)
	d.revision = state.Int(1)
	return d
}

// accept returns "" if the trade completed, and else what the players were told.
func (d *deal) accept() (message string) {
	ctx, cancel := context.WithTimeout(d.t.Context(), apptest.Patience)
	defer cancel()
	d.pair[0].Calls()
	for _, c := range d.pair {
		must(d.t, c.Call(rpc.Trade, "accept", d.revision))
	}
	for done := false; !done; time.Sleep(20 * time.Millisecond) {
		must(d.t, errors.Join(ctx.Err(), d.pair[0].Err()))
		for _, call := range d.pair[0].Calls() {
			switch {
			case call.Method == "said":
				message = call.String(2)
			case call.Method == "ended" && call.Args[0] == true:
				return ""
			case call.Method == "state" && call.Int(1) != d.revision:
				d.revision, done = call.Int(1), true
			}
		}
	}
	return cmp.Or(message, "nothing")
}

// walkSpeed is that of content which sets none, in metres a second.
const walkSpeed = 5.0
