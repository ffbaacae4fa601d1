package apptest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/dbtest"
)

// A Site is one installation: the folder and settings that its commands share.
type Site struct {
	// Dir is the commands' working folder.
	Dir string
	// Env holds NAME=value settings. Of two with one name, the later wins.
	Env []string
	// DatabaseURL is set by [NewSite], and DataDir by [NewPrivateSite].
	DatabaseURL, DataDir string
	// Binary is the program to run, and Prefix an optional command to run it
	// under, such as "taskset -c 0". That command must exec it.
	Binary string
	Prefix []string

	t testing.TB
}

// NewSite returns a site with a fresh database on the tests' shared server.
func NewSite(t testing.TB, env ...string) *Site {
	t.Helper()
	url := dbtest.URL(t)
	s := newSite(t, append([]string{"DATABASE_URL=" + url}, env...))
	s.DatabaseURL = url
	return s
}

// NewPrivateSite returns a site with an empty data folder, where the first
// command will create a private PostgreSQL. That takes a few seconds.
func NewPrivateSite(t testing.TB, env ...string) *Site {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	s := newSite(t, append([]string{"WAYSTONE_DATA_DIR=" + dir}, env...))
	s.DataDir = dir
	t.Cleanup(func() {
		// After a kill the server is still running. Any command stops it.
		if _, err := os.Stat(filepath.Join(dir, "postgres", "postmaster.pid")); err == nil {
			s.Run("", "migrate")
		}
	})
	return s
}

// NewDevSite is [NewSite] for the dev command, whose ports must stay the same from one
// server to the next.
func NewDevSite(t testing.TB, env ...string) *Site {
	t.Helper()
	own := []string{"WAYSTONE_DATA_DIR=" + t.TempDir()}
	for _, port := range []string{"PORTAL", "ADMIN", "GAME"} {
		own = append(own, fmt.Sprintf("WAYSTONE_%s_ADDR=127.0.0.1:%d", port, FreePort(t)))
	}
	return NewSite(t, append(own, env...)...)
}

func newSite(t testing.TB, env []string) *Site {
	t.Helper()
	ports := []string{"WAYSTONE_PORTAL_ADDR=127.0.0.1:0", "WAYSTONE_ADMIN_ADDR=127.0.0.1:0", "WAYSTONE_GAME_ADDR=127.0.0.1:0"}
	return &Site{Dir: t.TempDir(), Env: append(ports, env...), Binary: Binary(t), t: t}
}

// With returns a copy of the site with more settings.
func (s *Site) With(env ...string) *Site {
	other := *s
	other.Env = slices.Concat(s.Env, env)
	return &other
}

// Command prepares a run of the binary, with none of the developer's own
// Waystone settings.
func (s *Site) Command(args ...string) *exec.Cmd {
	line := slices.Concat(s.Prefix, []string{s.Binary}, args)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = s.Dir
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "WAYSTONE_") || strings.HasPrefix(entry, "DATABASE_")
	})
	cmd.Env = slices.Concat(inherited, s.Env)
	return cmd
}

// A Result is how a command ended.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Run runs a command to its end, with stdin as its input.
func (s *Site) Run(stdin string, args ...string) Result {
	s.t.Helper()
	cmd := s.Command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	return Launch(s.t, cmd).Wait()
}

// MustRun is like Run, but fails the test unless the command succeeds.
func (s *Site) MustRun(stdin string, args ...string) Result {
	s.t.Helper()
	result := s.Run(stdin, args...)
	if result.Code != 0 {
		s.t.Fatalf("waystone %s: exit code %d\n%s", strings.Join(args, " "), result.Code, result.Stderr)
	}
	return result
}

// Start starts serve, web or game, and returns once it has printed its
// addresses.
func (s *Site) Start(args ...string) *Process {
	s.t.Helper()
	p := Launch(s.t, s.Command(args...))
	p.AwaitAddresses()
	return p
}
