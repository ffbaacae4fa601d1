package dbtest

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/postgres/testdb"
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
	separator := "?"
	if strings.Contains(url, "?") {
		separator = "&"
	}
	if !strings.Contains(url, "pool_max_conns") {
		url += separator + "pool_max_conns=16" // the test's own locks and queries share it with the product's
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
	return testdb.URL(t)
}

// EmptyURL is like [URL], but the database has no tables.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return testdb.EmptyURL(t)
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
