//go:build linux

package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// refused checks that a command failed with one line of its own, beside any log
// lines, that has each of the wanted parts.
func refused(t *testing.T, result apptest.Result, code int, want ...string) {
	t.Helper()
	var own []string
	for line := range strings.Lines(result.Stderr) {
		if !strings.HasPrefix(line, "time=") {
			own = append(own, line)
		}
	}
	if result.Code != code || len(own) != 1 {
		t.Fatalf("want exit code %d and one line, got %d and:\n%s", code, result.Code, result.Stderr)
	}
	for _, part := range want {
		if !strings.Contains(own[0], part) {
			t.Errorf("%q lacks %q", own[0], part)
		}
	}
}

// processesIn lists the processes that work in dir, as PostgreSQL's all do.
func processesIn(dir string) (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) {
			found = append(found, link)
		}
	}
	return found
}

func TestServeNeedsOnlyADataFolder(t *testing.T) {
	t.Parallel()
	site := apptest.NewPrivateSite(t, "WAYSTONE_MAX_PLAYER=7", "WAYSTONE_DTLS=Optional", "WAYSTONE_LOG_LEVEL=DEBUG")
	first := site.Start("serve")
	if _, err := apptest.Get(first.SetupLink); err != nil || first.Game == "" || !first.Ready() {
		t.Fatalf("game %q, link %q: %v", first.Game, first.SetupLink, err)
	}
	site.With("WAYSTONE_ADMIN_ADDR="+strings.TrimPrefix(first.Admin, "http://")).MustRun("", "health")
	player := apptest.NewAPI(t, first.Portal).Register("alice")
	admin := site.Admin(first)
	refused(t, site.Run("", "serve"), exitFailed, "another serve", site.DataDir)
	if said := site.MustRun("", "backup", "game.backup").Stdout; !strings.Contains(said, "private database in "+site.DataDir) {
		t.Errorf("the backup does not say what it is of: %s", said)
	}
	if info, err := os.Stat(filepath.Join(site.Dir, "game.backup")); err != nil || info.Mode() != 0o600 {
		t.Errorf("the backup: %v, %v", info, err)
	}

	log := first.Log()
	if !strings.Contains(log, "name=WAYSTONE_MAX_PLAYER") || strings.Count(log, "unknown setting") != 1 {
		t.Error("the one misspelt setting was not warned of")
	}
	if !strings.Contains(log, `content="the sample world"`) || !strings.Contains(log, `database="the private database in `) {
		t.Error("the log does not say which content and database are in use")
	}
	var access struct{ Password string }
	data, err := os.ReadFile(filepath.Join(site.DataDir, "database.json"))
	if err := errors.Join(err, json.Unmarshal(data, &access)); err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{access.Password, apptest.Password, player.Token, admin.Token, first.SetupLink[len(first.SetupLink)-20:]} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds the secret %q", secret)
		}
	}

	first.Kill()
	second := site.Start("serve")
	apptest.NewAPI(t, second.Portal).Login("alice")
	if second.SetupLink != "" || !second.Ready() {
		t.Errorf("after kill -9: link %q, ready %t", second.SetupLink, second.Ready())
	}
	second.Stop()
	apptest.Eventually(t, "no process is left", func() bool { return len(processesIn(site.DataDir)) == 0 })
	refused(t, site.With("WAYSTONE_ADMIN_ADDR="+strings.TrimPrefix(second.Admin, "http://")).Run("", "health"), exitFailed, "not ready")

	restored := apptest.NewSite(t)
	restored.MustRun("", "restore", filepath.Join(site.Dir, "game.backup"))
	refused(t, restored.Run("", "restore", filepath.Join(site.Dir, "game.backup")), exitFailed, "--force")
	apptest.NewAPI(t, restored.Start("web").Portal).Login("alice")
}

func TestServeAsAnOrdinaryUserWithNoSettings(t *testing.T) {
	t.Parallel()
	site := apptest.NewPrivateSite(t)
	home := site.Dir
	cmd := site.With("WAYSTONE_DATA_DIR=", "XDG_DATA_HOME=", "HOME="+home).Command("serve")
	if os.Geteuid() == 0 {
		const user = 65534 // nobody
		if err := errors.Join(os.Chmod(filepath.Dir(home), 0o755), os.Chown(home, user, user)); err != nil {
			t.Fatal(err)
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	}
	server := apptest.Launch(t, cmd)
	server.AwaitAddresses()
	folder := filepath.Join(home, ".local", "share", "waystone")
	// Root's commands share the user's database, and leave it the user's.
	site.With("WAYSTONE_DATA_DIR="+folder).MustRun("", "migrate")
	server.Signal(syscall.SIGTERM)
	if result := server.Wait(); result.Code != exitOK || !strings.Contains(result.Stdout, folder) {
		t.Errorf("exit code %d after printing:\n%s", result.Code, result.Stdout)
	}
	apptest.Eventually(t, "no process is left", func() bool { return len(processesIn(folder)) == 0 })
}

func TestStartUpMistakesNameTheCauseAndTheRemedy(t *testing.T) {
	t.Parallel()
	tcp, tcpErr := net.Listen("tcp", "127.0.0.1:0")
	udp, udpErr := net.ListenPacket("udp", "127.0.0.1:0")
	if err := errors.Join(tcpErr, udpErr); err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	defer udp.Close()
	closed := fmt.Sprint("127.0.0.1:", apptest.FreePort(t))
	site := apptest.NewSite(t)
	for _, c := range []struct {
		name, value string
		code        int
		cause       string
	}{
		{"WAYSTONE_PORTAL_ADDR", tcp.Addr().String(), exitFailed, "in use"},
		{"WAYSTONE_ADMIN_ADDR", tcp.Addr().String(), exitFailed, "in use"},
		{"WAYSTONE_GAME_ADDR", udp.LocalAddr().String(), exitFailed, "in use"},
		{"WAYSTONE_GAME_ADDR", "7777", exitUsage, "HOST:PORT"},
		{"DATABASE_URL", "postgres://u:hunter2@" + closed + "/d", exitFailed, "refused"},
		{"WAYSTONE_NATS_URL", "nats://" + closed, exitFailed, "NATS"},
		{"WAYSTONE_MAX_PLAYERS", "lots", exitUsage, "whole number"},
		{"WAYSTONE_DTLS", "yes", exitUsage, "required"},
		{"WAYSTONE_TRUSTED_PROXIES", "nginx", exitUsage, "10.0.0.0/8"},
		{"WAYSTONE_CONTENT_DIR", "missing", exitFailed, "must be a folder"},
		{"WAYSTONE_TLS_CERT", "missing.pem", exitFailed, "PEM"},
	} {
		t.Run(c.name, func(t *testing.T) {
			refused(t, site.With(c.name+"="+c.value).Run("", "serve"), c.code, c.name, c.cause)
		})
	}

	if _, err := dbtest.Connect(t, site.DatabaseURL).Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"); err != nil {
		t.Fatal(err)
	}
	refused(t, site.Run("", "serve"), exitFailed, "newer release")
}

func TestCase20AWindowsDotenvOpensTheDatabase(t *testing.T) {
	t.Parallel()
	const password = "ab$7KJ#x=y"
	database := dbtest.EmptyURL(t)
	u, _ := url.Parse(database)
	owner, pool := u.Path[1:], dbtest.Connect(t, database)
	if _, err := pool.Exec(t.Context(), fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'; GRANT ALL ON SCHEMA public TO %[1]s", owner, password)); err != nil {
		t.Fatal(err)
	}
	defer pool.Exec(t.Context(), fmt.Sprintf("DROP OWNED BY %s; DROP ROLE %[1]s", owner))
	site := apptest.NewPrivateSite(t)
	dotenv := func(password string) {
		text := fmt.Sprintf("\ufeff# settings\r\nDATABASE_URL=postgres://%s:%s@%s/%[1]s\r\n", owner, password, u.Host)
		if err := os.WriteFile(filepath.Join(site.Dir, ".env"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	dotenv(password)
	site.MustRun("", "migrate")
	if _, err := pool.Exec(t.Context(), "TABLE accounts"); err != nil {
		t.Errorf("the database in .env was not the one migrated: %v", err)
	}

	dotenv("x@" + password)
	result := site.Run("", "migrate")
	refused(t, result, exitFailed, ".env line 2")
	if strings.Contains(result.Stderr, "7KJ") {
		t.Errorf("the error gives the password away: %s", result.Stderr)
	}
	site.MustRun("", "migrate", "--database-url", database) // a flag wins
}

func TestWebAndGameMeetThroughASharedDataFolderAndNATS(t *testing.T) {
	t.Parallel()
	site := apptest.NewPrivateSite(t, "WAYSTONE_NATS_URL="+apptest.NATS(t))
	// Started together, so they race to create and to migrate the database.
	web, node := apptest.Launch(t, site.Command("web")), apptest.Launch(t, site.Command("game"))
	web.AwaitAddresses()
	node.AwaitAddresses()

	player := apptest.NewAPI(t, web.Portal).Register("alice")
	var character struct{ ID string }
	player.Must("POST", "/characters", apptest.JSON{"name": "Alice"}, &character)
	var pass struct{ Port int }
	player.Must("POST", "/characters/"+character.ID+"/play", nil, &pass)
	if !strings.HasSuffix(node.Game, fmt.Sprint(":", pass.Port)) {
		t.Errorf("sent to port %d, but the node is at %s", pass.Port, node.Game)
	}
	if _, err := apptest.Get(node.Admin + "/login"); err == nil || web.Game != "" || node.Portal != "" {
		t.Error("a process serves more than its part")
	}

	admin := site.Admin(web)
	apptest.Eventually(t, "the node's report comes over the bus", func() bool {
		var overview struct{ Plugins []any }
		admin.Must("GET", "/overview", nil, &overview)
		return len(overview.Plugins) > 0
	})

	web.Stop() // whichever started the database, it stays for the other
	apptest.Eventually(t, "the node is still ready", node.Ready)
	node.Stop()
	apptest.Eventually(t, "no process is left", func() bool { return len(processesIn(site.DataDir)) == 0 })
}

func TestAFailedGameServerRestartsWhileThePortalServes(t *testing.T) {
	t.Parallel()
	site := apptest.NewSite(t)
	server := site.Start("serve")
	if _, err := dbtest.Connect(t, site.DatabaseURL).Exec(t.Context(), "DELETE FROM nodes"); err != nil {
		t.Fatal(err)
	}
	apptest.Eventually(t, "the game server is back", func() bool {
		if _, err := apptest.Get(server.Portal + "/healthz"); err != nil {
			t.Fatal(err)
		}
		return server.Metric(`waystone_restarts_total{part="game"}`) == 1 && server.Ready()
	})
	server.Stop()
}
