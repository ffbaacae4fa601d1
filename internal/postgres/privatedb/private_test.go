//go:build linux

package privatedb

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

func options(t *testing.T) Options {
	return Options{Dir: filepath.Join(t.TempDir(), "a folder's näme"), Throwaway: true, Log: slog.New(slog.DiscardHandler)}
}

func open(t *testing.T, o Options) *Server {
	t.Helper()
	s, err := Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func query(s *Server, sql string) error {
	conn, err := pgx.Connect(context.Background(), s.URL())
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), sql)
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serverPID(t *testing.T, s *Server) int {
	t.Helper()
	data, err := os.ReadFile(s.cluster.pidFile())
	must(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(data))[0])
	must(t, err)
	return pid
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// The steps share one cluster, since initdb is the slow part.
func TestLifeOfADataFolder(t *testing.T) {
	t.Parallel()
	o := options(t)
	parent := filepath.Dir(o.Dir)
	must(t, os.Chmod(parent, 0o700))

	t.Run("the first starts it and the last stops it", func(t *testing.T) {
		var shares [3]*Server
		var opening sync.WaitGroup
		for i := range shares {
			opening.Go(func() { shares[i] = open(t, o) })
		}
		opening.Wait()
		must(t, query(shares[0], "CREATE TABLE kept ()"))
		must(t, shares[0].Close())
		must(t, shares[2].Close())
		must(t, query(shares[1], "TABLE kept"))
		must(t, shares[1].Close())
		if shares[1].cluster.running() || shares[1].access.listening(t.Context()) {
			t.Error("the server is still running")
		}
	})

	t.Run("modes are private and the parent's is untouched", func(t *testing.T) {
		for path, want := range map[string]os.FileMode{parent: 0o700, filepath.Join(o.Dir, accessFile): 0o600} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
				t.Errorf("%s: %v, %v", path, info.Mode(), err)
			}
		}
	})

	t.Run("a server whose user was killed is adopted", func(t *testing.T) {
		killed := open(t, o)
		pid := serverPID(t, killed)
		must(t, killed.users.Unlock()) // all that kill -9 does
		if next := open(t, o); serverPID(t, next) != pid {
			t.Error("the server was started again")
		}
	})

	t.Run("a server that is killed comes back", func(t *testing.T) {
		s := open(t, o)
		var watching sync.WaitGroup
		watching.Go(func() { s.Serve(t.Context()) })
		t.Cleanup(watching.Wait)
		pid := serverPID(t, s)
		must(t, syscall.Kill(pid, syscall.SIGKILL))
		eventually(t, "the data is back", func() bool { return query(s, "TABLE kept") == nil && serverPID(t, s) != pid })
	})

	t.Run("after a reboot others have its process id and port", func(t *testing.T) {
		a, err := loadAccess(o.Dir, true)
		must(t, err)
		squatter, err := net.Listen("tcp", a.addr())
		must(t, err)
		defer squatter.Close()
		must(t, os.WriteFile(filepath.Join(o.Dir, clusterDir, "postmaster.pid"), fmt.Appendln(nil, os.Getpid()), 0o600))
		must(t, query(open(t, o), "TABLE kept"))
	})

	t.Run("a server in another container is not started a second time", func(t *testing.T) {
		s := open(t, o)
		pid := serverPID(t, s)
		// A process that cannot see the server's id comes to this.
		if err := s.cluster.launch(t.Context(), s.access); err == nil || !strings.Contains(err.Error(), "another container") {
			t.Errorf("got %v", err)
		}
		if serverPID(t, s) != pid {
			t.Error("the running server lost its lock file")
		}
	})

	t.Run("an interrupt while it starts leaves no process", func(t *testing.T) {
		dir := filepath.Join(o.Dir, clusterDir)
		must(t, os.Remove(filepath.Join(dir, logFile)))
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		go func() { // the log is made just before the server runs
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				if _, err := os.Stat(filepath.Join(dir, logFile)); err == nil {
					interrupt()
				}
			}
		}()
		if s, err := Open(ctx, o); err == nil {
			must(t, s.Close())
		}
		eventually(t, "every process has let go of the cluster", func() bool {
			claim, err := claimCluster(dir)
			return err == nil && claim.Close() == nil
		})
	})

	t.Run("data of another version is left alone", func(t *testing.T) {
		path := filepath.Join(o.Dir, clusterDir, "PG_VERSION")
		version, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte("99\n"), 0o600))
		if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), "needs PostgreSQL 99") {
			t.Errorf("got %v", err)
		}
		must(t, os.WriteFile(path, version, 0o600))
		must(t, query(open(t, o), "TABLE kept"))
	})

	t.Run("root runs it unprivileged once the folder can be reached", func(t *testing.T) {
		must(t, os.Chmod(parent, 0o755))
		must(t, os.Chmod(filepath.Dir(parent), 0o755))
		s := open(t, o)
		must(t, query(s, "TABLE kept"))
		if owner := credentialOf("/proc/" + strconv.Itoa(serverPID(t, s))); owner.Uid == 0 {
			t.Error("PostgreSQL runs as root")
		}
	})

	t.Run("what root does in a user's folder stays that user's", func(t *testing.T) {
		user := uint32(os.Geteuid())
		if user == 0 {
			user = credentialOf(filepath.Join(o.Dir, clusterDir)).Uid
			must(t, os.Chown(o.Dir, int(user), -1))
		}
		open(t, o)
		entries, err := os.ReadDir(o.Dir)
		must(t, err)
		for _, entry := range entries {
			if owner := credentialOf(filepath.Join(o.Dir, entry.Name())); owner.Uid != user {
				t.Errorf("%s belongs to user %d", entry.Name(), owner.Uid)
			}
		}
	})
}
