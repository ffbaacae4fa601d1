package deploy

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/apptest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, dir, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// run returns the output of a command that must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	result := apptest.Launch(t, cmd).Wait()
	if result.Code != 0 {
		t.Fatalf("%v: exit code %d", cmd.Args, result.Code)
	}
	return result.Stdout
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	decode(t, read(t, "monitoring/grafana/waystone.json"), &dashboard)
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	if len(queries) == 0 {
		t.Fatal("the dashboard has no queries")
	}
	return queries
}

func TestPrometheusAcceptsTheRulesAndTheDashboardsQueries(t *testing.T) {
	t.Parallel()
	promtool := apptest.Need(t, "promtool")
	run(t, exec.Command(promtool, "check", "config", "monitoring/prometheus.yml"))
	run(t, exec.Command(promtool, "test", "rules", "monitoring/alerts_test.yml"))

	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, query := range dashboardQueries(t) {
		rules += "  - record: panel\n    expr: '" + query + "'\n"
	}
	run(t, exec.Command(promtool, "check", "rules", write(t, t.TempDir(), "rules.yml", rules)))
}

func TestEveryMetricAndLabelThatMonitoringUsesExists(t *testing.T) {
	t.Parallel()
	page, err := apptest.Get(apptest.NewSite(t).Start("serve").Admin + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	queries := dashboardQueries(t)
	for _, match := range regexp.MustCompile(`expr: (.*)`).FindAllStringSubmatch(read(t, "monitoring/alerts.yml"), -1) {
		queries = append(queries, match[1])
	}
	for _, query := range queries {
		label := ""
		if by := regexp.MustCompile(`by \((?:instance, )?(\w+)\)`).FindStringSubmatch(query); by != nil {
			label = `.*\b` + by[1] + `=`
		}
		for _, metric := range regexp.MustCompile(`\b(waystone|process|go)_\w+`).FindAllString(query, -1) {
			if !regexp.MustCompile(`(?m)^` + metric + `\b` + label).MatchString(page) {
				t.Errorf("/metrics has nothing for %s in %s", metric, query)
			}
		}
	}
}
