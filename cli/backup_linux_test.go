package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestAKilledBackupLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	site := apptest.NewSite(t)
	// As a kill leaves it where a file cannot be without a name.
	if err := os.WriteFile(filepath.Join(site.Dir, "game.backup.123.partial"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	lock, err := dbtest.Connect(t, site.DatabaseURL).Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Rollback(t.Context())
	if _, err := lock.Exec(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE uptime"); err != nil {
		t.Fatal(err)
	}

	backup := apptest.Launch(t, site.Command("backup", "game.backup"))
	apptest.Eventually(t, "the backup is under way", func() bool { return strings.Contains(backup.Log(), "characters") })
	backup.Kill()
	if left, err := os.ReadDir(site.Dir); err != nil || len(left) > 0 {
		t.Errorf("the folder has %v (%v)", left, err)
	}
}

// Debian's cron runs the line with sh, in the user's home, with a bare environment.
func TestTheManualsCronLineWorks(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../docs/backup.md")
	if err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile(`(?m)^\d+ \d+ \* \* \* +(.*)`).FindSubmatch(manual)
	if line == nil || regexp.MustCompile(`[^\\]%`).Match(line[1]) {
		t.Fatalf("no line, or one that cron ends at a %%: %q", line)
	}
	site := apptest.NewSite(t)
	if err := os.WriteFile(filepath.Join(site.Dir, ".env"), []byte("DATABASE_URL="+site.DatabaseURL), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("/bin/sh", "-c", strings.NewReplacer(`\%`, "%", "/usr/local/bin/waystone", site.Binary).Replace(string(line[1])))
	cmd.Dir, cmd.Env = site.Dir, []string{"HOME=" + site.Dir, "PATH=/usr/bin:/bin"}
	result := apptest.Launch(t, cmd).Wait()
	if made, _ := filepath.Glob(filepath.Join(site.Dir, "backups", "???.backup")); result.Code != 0 || len(made) != 1 {
		t.Errorf("it made %v, and ended with %+v", made, result)
	}
}

func TestAfterAMoveNoCommandUsesThePrivateDatabase(t *testing.T) {
	t.Parallel()
	private := apptest.NewPrivateSite(t)
	rented := private.With("DATABASE_URL=" + dbtest.URL(t))

	// A trial restore, while the game runs, is no move.
	server := private.Start("web")
	private.MustRun("", "backup", "game.backup")
	rented.MustRun("", "restore", "game.backup")
	private.MustRun("", "backup", "game.backup")
	server.Stop()

	for _, move := range []func(){
		func() { rented.MustRun("", "restore", "game.backup") },
		func() { rented.Start("web").Stop() },
	} {
		move()
		refused(t, private.Run("", "backup", "stale.backup"), exitFailed, "has moved to the database test_", "set DATABASE_URL")
		refused(t, private.Run("", "ledger", "check"), exitFailed, "out of date")

		server := private.Run("", "serve")
		refused(t, server, exitFailed, "out of date", "moved.txt")

		// The way back is the one that the refusal names.
		if err := os.Remove(regexp.MustCompile(`delete (.*moved\.txt)`).FindStringSubmatch(server.Stderr)[1]); err != nil {
			t.Fatal(err)
		}
		private.MustRun("", "backup", "game.backup")
	}
}
