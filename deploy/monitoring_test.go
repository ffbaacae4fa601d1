package deploy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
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
	run(t, exec.Command(promtool, "check", "rules", "monitoring/alerts.yml"))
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

func TestPrometheusScrapesWithTheShippedFiles(t *testing.T) {
	t.Parallel()
	prometheus := apptest.Need(t, "prometheus")
	certificate := writeCertificate(t)
	for file, settings := range map[string][]string{
		"prometheus.yml":       nil,
		"prometheus-https.yml": {"WAYSTONE_TLS_CERT=" + certificate, "WAYSTONE_TLS_KEY=" + certificate},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			server := apptest.NewSite(t, append(settings, "WAYSTONE_ADMIN_ADDR=:0", "WAYSTONE_METRICS_TOKEN=secret")...).Start("game")
			_, target, _ := strings.Cut(server.Admin, "://")
			dir, addr := t.TempDir(), fmt.Sprint("127.0.0.1:", apptest.FreePort(t))
			write(t, dir, "alerts.yml", read(t, "monitoring/alerts.yml"))
			config := write(t, dir, file, strings.NewReplacer(
				`"web:8081", "game:8081"`, strconv.Quote(target),
				"/run/secrets/metrics_token", write(t, dir, "token", "secret"),
				"scrape_interval: 10s", "scrape_interval: 1s",
			).Replace(read(t, "monitoring/"+file)))
			apptest.Launch(t, exec.Command(prometheus, "--config.file", config, "--storage.tsdb.path", filepath.Join(dir, "data"), "--web.listen-address", addr))
			apptest.Eventually(t, "Prometheus has a metric", func() bool {
				time.Sleep(100 * time.Millisecond)
				reply, _ := apptest.Get("http://" + addr + "/api/v1/query?query=waystone_build_info")
				return strings.Contains(reply, target)
			})
		})
	}
}

// writeCertificate returns a file with a certificate for a public name, and its key.
func writeCertificate(t *testing.T) string {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: []string{"play.example.com"}, NotAfter: time.Now().Add(time.Hour)}
	public, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalECPrivateKey(key)
	return write(t, t.TempDir(), "both.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private})))
}
