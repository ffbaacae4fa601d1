package account

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestAtLeast(t *testing.T) {
	for _, c := range []struct {
		has, needs rules.Role
		want       bool
	}{
		{rules.Admin, rules.Viewer, true}, {rules.Moderator, rules.Moderator, true}, {rules.Viewer, rules.Moderator, false}, {rules.Player, rules.Viewer, false},
		{"", rules.Player, false}, {rules.Admin, "admn", false},
	} {
		if got := c.has.AtLeast(c.needs); got != c.want {
			t.Errorf("%q.AtLeast(%q) = %t", c.has, c.needs, got)
		}
	}
}

func TestTwoAdminsCannotBothLeaveAtOnce(t *testing.T) {
	ctx, pool := t.Context(), dbtest.New(t)
	first, err1 := Create(ctx, pool, New{Username: "first", NoPassword: true, Role: rules.Admin})
	second, err2 := Create(ctx, pool, New{Username: "second", NoPassword: true, Role: rules.Admin})
	tx, err3 := pool.Begin(ctx)
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	defer tx.Rollback(ctx)
	if err := SetRole(ctx, tx, first.ID, rules.Player); err != nil {
		t.Fatal(err)
	}

	deleted := make(chan error, 1)
	go func() {
		deleted <- pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return Delete(ctx, tx, gameinfo.DataHooks{}, second.ID) })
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
