package soak

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestFullDisk(t *testing.T) {
	share(t)
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=128m"); err != nil {
		t.Skipf("mounting a small disk takes root: %v", err)
	}
	t.Cleanup(func() { syscall.Unmount(disk, syscall.MNT_DETACH) })
	ballast := filepath.Join(disk, "ballast")
	fill := func() {
		file, err := os.OpenFile(ballast, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
		must(t, err)
		defer file.Close()
		for block := make([]byte, 1<<20); err == nil; {
			_, err = file.Write(block)
		}
	}
	refused := func(what string, result apptest.Result, want string) {
		t.Helper()
		lines := strings.Split(strings.TrimSpace(result.Stderr), "\n")
		if result.Code != 1 || !strings.Contains(lines[len(lines)-1], want) {
			t.Errorf("%s: exit code %d, and the last line should have %q:\n%s", what, result.Code, want, result.Stderr)
		}
	}
	dataDir := filepath.Join(disk, "data")
	site := apptest.NewPrivateSite(t, "WAYSTONE_DATA_DIR="+dataDir)

	fill()
	refused("a first start", site.Run("", "serve"), "is full")
	must(t, os.Remove(ballast))

	server := site.Start("serve")
	t.Cleanup(func() {
		server.Kill()
		os.Remove(ballast)
		site.Run("", "migrate") // stops a database that a failure left running
	})
	admin, backup := site.Admin(server), filepath.Join(disk, "game.backup")
	site.MustRun("", "backup", backup)
	good, err := os.ReadFile(backup)
	must(t, err)
	pool := dbtest.Connect(t, privateURL(t, dataDir))
	player, _ := joinAt(t, pool, 256, 256)

	fill()
	refused("a backup", site.Run("", "backup", backup), "no space left")
	if now, _ := os.ReadFile(backup); string(now) != string(good) {
		t.Error("the failed backup damaged the one before")
	}
	notes := 0
	for err == nil && notes < 1000 { // until the pages that PostgreSQL has already are used up
		if err = admin.Do("POST", "/accounts/1/notes", apptest.JSON{"text": fmt.Sprint(notes, strings.Repeat(" note", 80))}, nil); err == nil {
			notes++
		}
	}
	if problem, ok := errors.AsType[*apptest.Problem](err); !ok || problem.Status != http.StatusServiceUnavailable {
		t.Errorf("a write gave %v", err)
	}
	apptest.Eventually(t, "the log names the cause", func() bool {
		return strings.Contains(server.Log(), "No space left") || strings.Contains(server.Log(), "is full")
	})
	snapshots := player.Stats().Snapshots
	apptest.Eventually(t, "play goes on", func() bool { return player.Stats().Snapshots > snapshots+5 })

	// The worst case: everything dies, and the disk is still full at the next start.
	server.Kill()
	signalPostgres(t, dataDir, syscall.SIGKILL)
	fill()
	// PostgreSQL may or may not need room to recover. Either way we must say why.
	server = apptest.Launch(t, site.Command("serve"))
	apptest.Eventually(t, "the start names the cause", func() bool { return strings.Contains(server.Log(), "is full") })
	server.Kill()

	must(t, os.Remove(ballast))
	server = site.Start("serve")
	pool.Reset()
	var stored int
	must(t, pool.QueryRow(t.Context(), "SELECT count(*) FROM notes").Scan(&stored))
	if stored != notes {
		t.Errorf("%d notes were confirmed, and %d are stored", notes, stored)
	}
	apptest.NewAPI(t, server.Portal).Register("alice")
	site.MustRun("", "ledger", "check")
	server.Stop()
}
