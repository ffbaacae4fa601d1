package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

func TestCase23QueriesOnSilencedConnectionsTimeOut(t *testing.T) {
	t.Parallel()
	network, url := tcprelay.Before(t, dbtest.URL(t))
	pool := dbtest.Connect(t, url)
	const insert = "INSERT INTO secrets VALUES ('contested', '')"
	tx, err := pool.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tx.Exec(t.Context(), insert); err != nil {
		t.Fatal(err)
	}
	mustExec(t, pool, "SELECT") // leaves an idle connection, too
	network.Silence()

	if err := tx.Commit(t.Context()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a commit with no deadline of its own gave %v", err)
	}
	// The server must also give up the lock of the transaction that it will
	// never hear from again.
	apptest.Eventually(t, "the same row can be written", func() bool {
		_, err := pool.Exec(t.Context(), insert)
		return err == nil
	})
}

func TestAQueryWithoutTimeoutOutlastsIt(t *testing.T) {
	t.Parallel()
	pool := dbtest.Connect(t, dbtest.EmptyURL(t))
	sleep := fmt.Sprintf("SELECT pg_sleep(%f)", postgres.QueryTimeout.Seconds()+0.5)
	if _, err := pool.Exec(postgres.WithoutTimeout(t.Context()), sleep); err != nil {
		t.Error(err)
	}
}

func TestNoWriteFailsAfterAReadOnlySpell(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	operator := dbtest.Connect(t, url+"&default_transaction_read_only=off")
	database := operator.Config().ConnConfig.Database
	mustExec(t, operator, "ALTER DATABASE "+database+" SET default_transaction_read_only = on")
	pool := dbtest.Connect(t, url+"&pool_max_conns=1")
	const write = "DELETE FROM secrets"
	if _, err := pool.Exec(t.Context(), write); err == nil {
		t.Fatal("the database is not read-only")
	}
	mustExec(t, pool, "TABLE secrets") // on a connection that stays read-only for as long as it lives

	mustExec(t, operator, "ALTER DATABASE "+database+" RESET default_transaction_read_only")
	mustExec(t, pool, write)
}

func TestPoolMaxConnsLimitsTheWholeProcess(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	for _, c := range []struct {
		limit     string
		web, game bool
		want      int32 // in the pools
	}{
		{"", true, true, 8}, {"", true, false, 4}, {"", false, true, 4},
		{"&pool_max_conns=25", true, true, 20}, {"&pool_max_conns=25", true, false, 23}, {"&pool_max_conns=25", false, true, 20},
		{"&pool_max_conns=1", true, true, 2},
	} {
		whole, err := postgres.Connect(t.Context(), url+c.limit)
		if err != nil {
			t.Fatal(err)
		}
		web, game := postgres.Divide(whole, c.web, c.game)
		got := web.Stat().MaxConns()
		if game != web {
			got += game.Stat().MaxConns()
		}
		if got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
		whole.Close()
		web.Close()
		game.Close()
	}
}

func mustExec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}
