package account

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/apptest"
	"github.com/waystone-mmo/waystone/internal/dbtest"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

func TestAtLeast(t *testing.T) {
	for _, c := range []struct {
		has, needs Role
		want       bool
	}{
		{Admin, Viewer, true}, {Moderator, Moderator, true}, {Viewer, Moderator, false}, {Player, Viewer, false},
		{"", Player, false}, {Admin, "admn", false},
	} {
		if got := c.has.AtLeast(c.needs); got != c.want {
			t.Errorf("%q.AtLeast(%q) = %t", c.has, c.needs, got)
		}
	}
}

func TestTwoAdminsCannotBothLeaveAtOnce(t *testing.T) {
	ctx, pool := t.Context(), dbtest.New(t)
	first, err1 := Create(ctx, pool, New{Username: "first", NoPassword: true, Role: Admin})
	second, err2 := Create(ctx, pool, New{Username: "second", NoPassword: true, Role: Admin})
	tx, err3 := pool.Begin(ctx)
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	defer tx.Rollback(ctx)
	if err := SetRole(ctx, tx, first.ID, Player); err != nil {
		t.Fatal(err)
	}

	deleted := make(chan error, 1)
	go func() {
		deleted <- pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return Delete(ctx, tx, second.ID) })
	}()
	apptest.Eventually(t, "the second admin waits for the first, or is done", func() (waiting bool) {
		pool.QueryRow(ctx, `SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waiting)
		return waiting || len(deleted) > 0
	})
	if err := tx.Commit(ctx); err != nil {
		t.Fatal(err)
	}
	if why, ok := refusal.As(<-deleted); !ok || why.Kind != refusal.KindConflict {
		t.Errorf("deleting the last admin gave %v", why)
	}
}
