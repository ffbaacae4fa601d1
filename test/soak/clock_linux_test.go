package soak

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/postgres/privatedb"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// startWithFakeClock starts a PostgreSQL under libfaketime. It returns the URL of an
// empty database there, and a function that sets how far the server's clock is ahead.
func startWithFakeClock(t *testing.T) (url string, setOffset func(time.Duration)) {
	libraries, _ := filepath.Glob("/usr/lib/*/faketime/libfaketime.so.1")
	if len(libraries) == 0 {
		t.Skip("libfaketime is not installed")
	}
	dir := t.TempDir()
	offsetFile := filepath.Join(dir, "offset")
	setOffset = func(offset time.Duration) {
		must(t, os.WriteFile(offsetFile+".new", fmt.Appendf(nil, "%+.0f\n", offset.Seconds()), 0o644))
		must(t, os.Rename(offsetFile+".new", offsetFile))
	}
	setOffset(0)

	var installed string
	must(t, dbtest.Connect(t, dbtest.EmptyURL(t)).QueryRow(t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&installed))
	for _, program := range []string{"postgres", "initdb"} {
		must(t, os.Symlink(filepath.Join(installed, program), filepath.Join(dir, program)))
	}
	wrapper := fmt.Sprintf("#!/bin/sh\nLD_PRELOAD=%q FAKETIME_TIMESTAMP_FILE=%q FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 exec %q \"$@\"\n",
		libraries[0], offsetFile, filepath.Join(installed, "pg_ctl"))
	// Under the lock, no process that another test forks holds the script open for writing.
	syscall.ForkLock.RLock()
	err := os.WriteFile(filepath.Join(dir, "pg_ctl"), []byte(wrapper), 0o755)
	syscall.ForkLock.RUnlock()
	must(t, err)

	server, err := privatedb.Open(t.Context(), privatedb.Options{
		Dir: filepath.Join(dir, "data"), BinDir: dir, Throwaway: !*full, Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { server.Close() })
	_, err = dbtest.Connect(t, server.URL()).Exec(t.Context(), "CREATE DATABASE game")
	must(t, err)
	return strings.Replace(server.URL(), "/postgres?", "/game?", 1), setOffset
}
