package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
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
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	config := func(env string, args ...string) *exec.Cmd {
		write(t, dir, "compose/.env", env)
		cmd := exec.Command(compose, slices.Concat(args, []string{"config", "--format", "json"})...)
		cmd.Dir, cmd.Env = filepath.Join(dir, "compose"), []string{"HOME=" + t.TempDir()}
		return cmd
	}
	if result := apptest.Launch(t, config(read(t, "compose/.env.example"))).Wait(); result.Code == 0 || !strings.Contains(result.Stderr, "DATABASE_PASSWORD") {
		t.Errorf("with no password: %+v", result)
	}

	env := strings.Replace(read(t, "compose/.env.example"), "PASSWORD=''", "PASSWORD='ab$KJ#x=y'", 1)
	var basic, full, custom struct {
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

	settings := map[string]string{
		"WAYSTONE_STORY_KEY": "key", "MY_PLUGINS_SETTING": "1", "DATABASE_URL": "postgres://elsewhere/game",
		"WAYSTONE_PUBLIC_ADDR": "play.example.com", "WAYSTONE_ACME_DOMAINS": "play.example.com", "WAYSTONE_METRICS_TOKEN": "token",
	}
	for name, value := range settings {
		env += name + "=" + value + "\n"
	}
	decode(t, run(t, config(env, "--profile", "game", "--profile", "monitoring")), &custom)
	for name, want := range settings {
		if web, game := custom.Services["web"].Environment[name], custom.Services["game"].Environment[name]; web != want || game != want {
			t.Errorf("of %s=%s in .env, web gets %q and game %q", name, want, web, game)
		}
	}
	if plain, https := full.Services["prometheus"].Volumes[0].Source, custom.Services["prometheus"].Volumes[0].Source; filepath.Base(plain) != "prometheus.yml" || filepath.Base(https) != "prometheus-https.yml" {
		t.Errorf("Prometheus reads %s, and under HTTPS %s", plain, https)
	}
}

// startsWith checks that the real binary runs, and knows every name, given a
// container's command and Waystone settings.
func startsWith(t *testing.T, settings map[string]string, command []string) *apptest.Site {
	t.Helper()
	var env []string
	for name, value := range settings {
		// The ports stay the test's own.
		if isPort := strings.HasPrefix(value, ":"); !isPort && (strings.HasPrefix(name, "WAYSTONE_") || strings.HasPrefix(name, "KUBERNETES_")) {
			env = append(env, name+"="+value)
		}
	}
	site := apptest.NewSite(t, env...)
	if log := site.Start(command...).Log(); strings.Contains(log, "unknown setting") {
		t.Errorf("%v does not know all of its settings:\n%s", command, log)
	}
	return site
}
