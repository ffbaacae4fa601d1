package soak

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// startPgBouncer returns the address of a database through a pooler.
func startPgBouncer(t *testing.T, direct, mode string) string {
	program := apptest.Need(t, "pgbouncer")
	u, err := url.Parse(direct)
	must(t, err)
	password, _ := u.User.Password()
	port := apptest.FreePort(t)
	settings := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
game = host=%s port=%s dbname=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = %s
default_pool_size = 50
server_round_robin = 1
`, u.Hostname(), u.Port(), u.Path[1:], u.User.Username(), password, port, mode), 0o600))
	cmd := exec.Command(program, settings)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--user", "nobody")
	}
	pooler := apptest.Launch(t, cmd)
	apptest.Eventually(t, "PgBouncer is up", func() bool { return strings.Contains(pooler.Log(), "process up") })
	return fmt.Sprintf("postgres://any@127.0.0.1:%d/game?sslmode=disable", port)
}

// kickLandsOnce kicks a new player, calling first just before.
func kickLandsOnce(t *testing.T, admin apptest.API, pool *pgxpool.Pool, first func()) {
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	player, id := joinAt(t, pool, 256, 256)
	first()
	began := time.Now()
	admin.Must("POST", "/kicks", apptest.JSON{"character": id.Name, "reason": "a test"}, nil)
	refusal, ok := errors.AsType[*bots.Refusal](player.Until(ctx, func() bool { return false }))
	took := time.Since(began)
	if !ok || refusal.Reason != "kicked" || (*full && took > 2*time.Second) {
		t.Fatalf("after %v the player has %v", took, player.Err())
	}
	t.Logf("the kick landed in %v", took.Round(time.Millisecond))

	portal, err := bots.NewPortal(ctx, pool)
	must(t, err)
	player, err = portal.Join(ctx, id, bots.Options{Patient: true})
	must(t, err)
	defer player.Close()
	// Commands run in order, so a second delivery would come before this one.
	admin.Must("POST", "/broadcasts", apptest.JSON{"text": "still here"}, nil)
	for text := ""; !strings.Contains(text, "still here"); {
		_, text, err = player.Hear(ctx, "system")
		must(t, err)
	}
}

func TestCase19PgBouncerInTransactionMode(t *testing.T) {
	share(t)
	direct := dbtest.EmptyURL(t) // so that it migrates through the pooler too
	site := apptest.NewSite(t, "DATABASE_URL="+startPgBouncer(t, direct, "transaction"))
	if alone := site.Run("", "game"); alone.Code != 1 || !strings.Contains(alone.Stderr, "transaction mode") {
		t.Errorf("a node that nothing could reach: %+v", alone)
	}
	server := site.Start("serve")
	if !strings.Contains(server.Log(), "transaction mode") {
		t.Error("start-up did not name the problem")
	}
	kickLandsOnce(t, site.Admin(server), dbtest.Connect(t, direct), func() {})
	site.MustRun("", "backup", "game.backup")
}

func TestCase19ListenConnectionsAreCut(t *testing.T) {
	share(t)
	direct := dbtest.URL(t)
	// Session mode changes nothing, which this shows as well.
	site := apptest.NewSite(t, "DATABASE_URL="+startPgBouncer(t, direct, "session"))
	site.Start("game")
	pool := dbtest.Connect(t, direct)
	kickLandsOnce(t, site.Admin(site.Start("web")), pool, func() {
		cut, err := pool.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'waystone listener'`)
		if err != nil || cut.RowsAffected() == 0 {
			t.Fatalf("cut %d connections: %v", cut.RowsAffected(), err)
		}
	})
}
