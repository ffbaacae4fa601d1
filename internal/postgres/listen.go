package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// listenQuiet is how long a listening connection may say nothing before it
	// is pinged, and how long it then has to answer.
	listenQuiet = 3 * time.Second
	listenRetry = 250 * time.Millisecond
)

// Listen calls deliver, in order, with the payload of each NOTIFY on channel
// until ctx ends. It has a connection of its own, which it replaces when that
// breaks or goes silent. What is sent meanwhile is missed.
func Listen(ctx context.Context, pool *pgxpool.Pool, channel string, deliver func(payload string)) {
	for complained := false; ; {
		conn, err := subscribe(ctx, pool, channel, deliver)
		if err == nil {
			complained = false
			err = receive(ctx, conn)
			conn.Close(ctx)
		}
		if ctx.Err() == nil && !complained {
			complained = true
			slog.Warn("not listening to the database; retrying", "channel", channel, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(listenRetry):
		}
	}
}

func subscribe(ctx context.Context, pool *pgxpool.Pool, channel string, deliver func(string)) (*pgconn.PgConn, error) {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	config := pool.Config().ConnConfig.Config
	config.RuntimeParams["application_name"] += " listener"
	config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) {
		if n.Channel == channel {
			deliver(n.Payload)
		}
	}
	conn, err := pgconn.ConnectConfig(ctx, &config)
	if err != nil {
		return nil, explainConnect(&config, err)
	}
	if err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{channel}.Sanitize()).Close(); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

func receive(ctx context.Context, conn *pgconn.PgConn) error {
	within := func(step func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, listenQuiet)
		defer cancel()
		return step(ctx)
	}
	for {
		err := within(conn.WaitForNotification)
		if pgconn.Timeout(err) && ctx.Err() == nil {
			err = within(conn.Ping)
		}
		if err != nil {
			return err
		}
	}
}

// ErrNoListen means that notifications do not reach us.
var ErrNoListen = errors.New("LISTEN does not work through DATABASE_URL, which leads to a pooler such as PgBouncer in transaction mode")

// CheckListen returns [ErrNoListen] if [Listen] would never hear anything.
func CheckListen(ctx context.Context, pool *pgxpool.Pool) error {
	if pool.Config().ConnConfig.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		return nil // Connect found no pooler
	}
	channel := "probe_" + rand.Text()
	heard := false
	conn, err := subscribe(ctx, pool, channel, func(string) { heard = true })
	if err != nil {
		return fmt.Errorf("try LISTEN: %w", err)
	}
	defer conn.Close(ctx)
	if err := store.New(pool).Notify(ctx, channel, []string{""}); err != nil {
		return fmt.Errorf("try NOTIFY: %w", err)
	}
	wait, cancel := context.WithTimeout(ctx, listenQuiet)
	defer cancel()
	if err := conn.WaitForNotification(wait); !heard {
		if ctx.Err() != nil || !pgconn.Timeout(err) {
			return fmt.Errorf("try LISTEN: %w", errors.Join(ctx.Err(), err))
		}
		return ErrNoListen
	}
	return nil
}
