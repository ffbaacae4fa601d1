package chat

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestTheLastLinesAreLoggedAtAStop(t *testing.T) {
	tasks, pool := task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), dbtest.New(t)
	c := NewRelay(Config{Tasks: tasks, DB: pool, Bus: bus.NewLocal(), World: "main"})
	tasks.Go(c.WriteLog)
	c.Publish("meadow", game.ChatLine{Channel: "zone", Text: "goodbye"})
	tasks.Stop()

	var got string
	if err := pool.QueryRow(t.Context(), `SELECT zone || ': ' || text FROM chat_log`).Scan(&got); err != nil || got != "meadow: goodbye" {
		t.Errorf("the log has %q (%v)", got, err)
	}
}

func TestALineSpokenDuringADeletionDoesNotOutliveIt(t *testing.T) {
	ctx, pool := t.Context(), dbtest.New(t)
	c := NewRelay(Config{DB: pool, World: "main"})
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := pool.Exec(ctx, `INSERT INTO accounts (id, username, username_key, password_hash) SELECT n, n, n, '' FROM generate_series(1, 3) n`)
	check(err)
	deleting := func(id int64) pgx.Tx {
		tx, err := pool.Begin(ctx)
		check(err)
		t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
		check(account.Delete(ctx, tx, gameinfo.DataHooks{}, id))
		return tx
	}
	deleted, spared := deleting(1), deleting(2)

	left, err := c.log(ctx, []logLine{{ChatLine: game.ChatLine{AccountID: 1, Text: "deleted"}}, {ChatLine: game.ChatLine{AccountID: 2, Text: "spared"}}, {ChatLine: game.ChatLine{AccountID: 3, Text: "bystander"}}})
	check(errors.Join(err, deleted.Commit(ctx), spared.Rollback(ctx)))
	left, err = c.log(ctx, left)
	check(err)

	var got string
	check(pool.QueryRow(ctx, `SELECT string_agg(text, ' ' ORDER BY id) FROM chat_log`).Scan(&got))
	if got != "bystander spared" || len(left) > 0 {
		t.Errorf("the log has %q, and %v is left", got, left)
	}
}
