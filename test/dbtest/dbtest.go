package dbtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// New returns a pool on a migrated database that is dropped when the test ends.
func New(t testing.TB) *pgxpool.Pool {
	t.Helper()
	return Connect(t, URL(t))
}

// Connect returns a pool, set up as the product's, that is closed when the
// test ends.
func Connect(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	if !strings.Contains(url, "pool_max_conns") {
		url += "&pool_max_conns=16" // the test's own locks and queries share it with the product's
	}
	pool, err := postgres.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// URL returns the address of a migrated database that is dropped when the test
// ends. It already has a query string, so add parameters with "&".
func URL(t testing.TB) string {
	t.Helper()
	name, err := template()
	if err != nil {
		t.Fatalf("prepare the test database: %v", err)
	}
	return clone(t, name)
}

// EmptyURL is like [URL], but the database has no tables.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// URLAt is like [URL], but the schema is that of an earlier release.
func URLAt(t testing.TB, version int64) string {
	t.Helper()
	url := EmptyURL(t)
	files, err := fs.Sub(db.Schema, "schema")
	if err != nil {
		t.Fatal(err)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(Connect(t, url)), files)
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Close()
	if _, err := provider.UpTo(t.Context(), version); err != nil {
		t.Fatal(err)
	}
	return url
}

func clone(t testing.TB, template string) string {
	t.Helper()
	s, err := shared()
	if err != nil {
		t.Fatalf("start the test database: %v", err)
	}
	ctx := postgres.WithoutTimeout(context.Background())
	name := fmt.Sprintf("test_%d_%s", time.Now().Unix(), strings.ToLower(rand.Text()))
	if _, err := s.pool.Exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template); err != nil {
		t.Fatalf("create the test database: %v", err)
	}
	t.Cleanup(func() {
		if _, err := s.pool.Exec(ctx, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Errorf("drop the test database: %v", err)
		}
	})
	return s.urlOf(name)
}

// template returns the name of a database with this checkout's schema.
var template = sync.OnceValues(func() (string, error) {
	s, err := shared()
	if err != nil {
		return "", err
	}
	name, err := templateName()
	if err != nil {
		return "", err
	}
	ctx := postgres.WithoutTimeout(context.Background())
	return name, pgx.BeginFunc(ctx, s.pool, func(lock pgx.Tx) error {
		if err := postgres.LockSchema(ctx, lock); err != nil {
			return err
		}
		var exists bool
		err := lock.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
		if err != nil || exists {
			return err
		}
		return s.buildTemplate(ctx, name)
	})
})

func templateName() (string, error) {
	files, err := fs.Glob(db.Schema, "schema/*.sql")
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, file := range files {
		text, err := db.Schema.ReadFile(file)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%s %q\n", file, text)
	}
	return fmt.Sprintf("schema_%x", hash.Sum(nil)[:12]), nil
}

// buildTemplate migrates under another name, so that a run that is interrupted
// leaves no half-made template.
func (s *server) buildTemplate(ctx context.Context, name string) error {
	for _, statement := range []string{"DROP DATABASE IF EXISTS unfinished WITH (FORCE)", "CREATE DATABASE unfinished TEMPLATE template0"} {
		if _, err := s.pool.Exec(ctx, statement); err != nil {
			return err
		}
	}
	pool, err := postgres.Connect(ctx, s.urlOf("unfinished"))
	if err != nil {
		return err
	}
	_, _, err = postgres.Migrate(ctx, pool)
	pool.Close()
	if err != nil {
		return err
	}
	_, err = s.pool.Exec(ctx, "ALTER DATABASE unfinished RENAME TO "+name)
	return err
}
