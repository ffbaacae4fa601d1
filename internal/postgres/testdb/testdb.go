// Package testdb gives each test a real PostgreSQL database of its own.
//
// All the test processes of one user share one private server in the temporary
// folder, which is downloaded if none is installed. It starts with the first and
// stops shortly after the last, however that one ends. Databases are copied from a
// migrated template, which takes a few tens of milliseconds.
package testdb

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

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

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
