package deploy

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/apptest"
)

type service struct {
	Command     []string
	Environment map[string]string
	Networks    map[string]any
	Ports       []struct {
		HostIP   string `json:"host_ip"`
		Protocol string
	}
	Volumes []struct{ Type, Source string }
}

func TestCompose(t *testing.T) {
	t.Parallel()
	compose := apptest.Need(t, "docker-compose")
	config := func(envFile string, args ...string) *exec.Cmd {
		cmd := exec.Command(compose, slices.Concat([]string{"-f", "compose/compose.yaml", "--env-file", envFile}, args, []string{"config", "--format", "json"})...)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		return cmd
	}
	if result := apptest.Launch(t, config("compose/.env.example")).Wait(); result.Code == 0 || !strings.Contains(result.Stderr, "DATABASE_PASSWORD") {
		t.Errorf("with no password: %+v", result)
	}

	env := write(t, t.TempDir(), ".env", strings.Replace(read(t, "compose/.env.example"), "PASSWORD=''", "PASSWORD='ab$KJ#x=y'", 1))
	var basic, full struct {
		Services map[string]service
		Networks map[string]struct{ Internal bool }
	}
	decode(t, run(t, config(env)), &basic)
	decode(t, run(t, config(env, "--profile", "game", "--profile", "monitoring")), &full)
	if len(basic.Services) != 2 || len(full.Services) != 5 {
		t.Fatalf("%d services with no profile, and %d with both", len(basic.Services), len(full.Services))
	}
	if postgres := full.Services["postgres"]; len(postgres.Ports) > 0 || len(postgres.Networks) != 1 || !full.Networks["database"].Internal {
		t.Errorf("PostgreSQL is not private: %+v", postgres)
	}
	for name, s := range full.Services {
		for _, port := range s.Ports {
			if public := port.HostIP != "127.0.0.1"; public != (name == "game") {
				t.Errorf("%s publishes a port on %q", name, port.HostIP)
			}
		}
		for _, volume := range s.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s mounts what is not there: %v", name, err)
			}
		}
	}
	for _, name := range []string{"web", "game"} {
		s := full.Services[name]
		if got := s.Environment["DATABASE_PASSWORD"]; got != "ab$$KJ#x=y" { // config doubles each $
			t.Errorf("%s gets the password %q", name, got)
		}
		startsWith(t, s.Environment, s.Command)
	}
}

// startsWith checks that the real binary runs, and knows every name, given a
// container's command and Waystone settings.
func startsWith(t *testing.T, settings map[string]string, command []string) {
	t.Helper()
	var env []string
	for name, value := range settings {
		if strings.HasPrefix(name, "WAYSTONE_") {
			env = append(env, name+"="+value)
		}
	}
	if log := apptest.NewSite(t, env...).Start(command...).Log(); strings.Contains(log, "unknown setting") {
		t.Errorf("%v does not know all of its settings:\n%s", command, log)
	}
}
