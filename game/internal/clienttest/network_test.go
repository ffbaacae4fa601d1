package clienttest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotPlaysBehindAProxyThatRequiresContentLength(t *testing.T) {
	r := serve(t)
	portal, err := url.Parse(r.server.Portal)
	r.check(err)
	forward := httputil.NewSingleHostReverseProxy(portal)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodPost && req.Header.Get("Content-Length") == "" {
			w.WriteHeader(http.StatusLengthRequired)
			return
		}
		forward.ServeHTTP(w, req)
	}))
	t.Cleanup(proxy.Close)

	c := r.client()
	c.fill("server", proxy.URL)
	c.choose(r.hero("Alice"))
	c.Until(`not events.is_empty()`)
	c.never("disconnected")
}

// withHostsFile makes cmd look names up in a file of the test's, which it alone
// sees as /etc/hosts.
func withHostsFile(t *testing.T, cmd *exec.Cmd, hosts string) {
	t.Helper()
	prefix := []string{apptest.Need(t, "unshare"), "--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /etc/hosts && exec "$@"`, hosts}
	if output, err := exec.Command(prefix[0], slices.Concat(prefix[1:], []string{"true"})...).CombinedOutput(); err != nil {
		t.Skipf("this needs a mount namespace: %v: %s", err, output)
	}
	cmd.Path, cmd.Args = prefix[0], slices.Concat(prefix, cmd.Args)
}

func TestGodotResumesWhenNamesLeadToAnotherMachine(t *testing.T) {
	for _, transport := range []string{"DTLS", "WEBSOCKET"} {
		t.Run(transport, func(t *testing.T) {
			r := serve(t, "WAYSTONE_PUBLIC_ADDR=game.waystone.test")
			port := r.server.Portal[strings.LastIndex(r.server.Portal, ":"):]
			hosts := filepath.Join(t.TempDir(), "hosts")
			pointNamesAt := func(address string) {
				r.write(hosts, fmt.Sprintln(address, "portal.waystone.test game.waystone.test"))
			}
			pointNamesAt("127.0.0.1")
			cmd := godottest.Command(t, godottest.Project())
			withHostsFile(t, cmd, hosts)
			c := r.adopt(godottest.StartWith(t, cmd))
			c.expectDTLSFailures()
			c.use(transport)
			c.fill("server", "http://portal.waystone.test"+port)
			c.paste(r.hero("Alice").pass())
			stopped := c.walk("S", 1)

			// The game port's number changes too, so the client needs both names.
			c.Freeze(func() {
				r.server.Stop()
				r.site.With("WAYSTONE_PORTAL_ADDR=127.0.0.2"+port, "WAYSTONE_GAME_ADDR=127.0.0.2:0").Start("serve")
				pointNamesAt("127.0.0.2")
			})
			c.await("zone_entered island", 2)
			r.samePlace("after the failover", c.stand(), stopped)
		})
	}
}
