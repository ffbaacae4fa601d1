package admin_test

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

var idle = flag.Duration("idle", 0, "how long the tabs behind nginx sit idle; 90s outlasts its timeouts")

// Apart from where its files go, nginx has its defaults and two headers.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	server {
		listen %s;
		location / {
			proxy_pass %s;
			proxy_set_header Host $http_host;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
		}
	}
}`

func behindNginx(t *testing.T, upstream string) string {
	t.Helper()
	nginx, dir := apptest.Need(t, "nginx"), t.TempDir()
	address, config := fmt.Sprintf("127.0.0.1:%d", apptest.FreePort(t)), filepath.Join(dir, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, nginxConfig, address, upstream), 0o600); err != nil {
		t.Fatal(err)
	}
	apptest.Launch(t, exec.Command(nginx, "-p", dir, "-c", config, "-e", "stderr"))
	apptest.Eventually(t, "nginx to answer", func() bool {
		_, err := apptest.Get("http://" + address + "/healthz")
		return err == nil
	})
	return "http://" + address
}

func TestCase17EightTabsBehindNginx(t *testing.T) {
	w := start(t)
	proxy := behindNginx(t, w.AdminURL)
	tabs := []*browsertest.Tab{browsertest.Open(t)}
	defer tabs[0].Close() // before the server stops, which the streams would report
	tabs[0].Go(proxy)
	logIn(tabs[0], "admin")
	for len(tabs) < 8 {
		tabs = append(tabs, tabs[0].NewTab())
	}
	for _, tab := range tabs {
		tab.Go(proxy + "/players")
		// A hidden tab closes its stream. Eight windows side by side do not.
		tab.Eval(`Object.defineProperty(document, "hidden", {value: false})`)
		tab.See("Live")
	}
	quiet := watch(t, webtest.NewClient(t, proxy).LogIn("viewer"), "/players")
	quiet.expect("Pete")

	time.Sleep(*idle)
	w.Exec("UPDATE characters SET name = 'Peter'")
	quiet.expect("Peter")
	for _, tab := range tabs {
		tab.See("Peter")
	}
	w.Exec("UPDATE characters SET name = 'Pete'")
	last := tabs[len(tabs)-1]
	last.See("Pete\t")
	kick(last)
	w.answer(1)
	last.See("Disconnected.")
}

func TestCase17MadeUpForwardedForIsIgnored(t *testing.T) {
	t.Parallel()
	w := start(t)
	// nginx is 127.0.0.1, the one trusted proxy, and sees this client as 127.0.0.9.
	stranger := func(proxy string) *webtest.Client {
		c := webtest.NewClient(t, proxy)
		c.HTTP.Transport.(*http.Transport).DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 9)}}).DialContext
		return c.From("203.0.113.77")
	}
	api := stranger(behindNginx(t, w.AdminURL)).Token("admin")
	portal := stranger(behindNginx(t, w.PortalURL))
	login := webtest.JSON{"username": "pete", "password": webtest.Password}

	api.Call("POST", "/bans", webtest.JSON{"address": "203.0.113.77", "reason": "made up"}).Want(http.StatusAccepted)
	portal.Call("POST", "/sessions", login).Want(http.StatusCreated)
	api.Call("POST", "/bans", webtest.JSON{"address": "127.0.0.9", "reason": "the real one"}).Want(http.StatusAccepted)
	portal.Call("POST", "/sessions", login).Want(http.StatusForbidden, "the real one")
	if n := w.count("audit_log WHERE address = '127.0.0.9'"); n != 2 {
		t.Errorf("%d of 2 audit entries have the address that nginx saw", n)
	}

	for attempt := 0; ; attempt++ {
		guess := webtest.JSON{"username": fmt.Sprint("nobody", attempt), "password": "wrong password"}
		if portal.From(fmt.Sprint("198.51.100.", attempt)).Call("POST", "/sessions", guess).StatusCode == http.StatusTooManyRequests {
			break
		} else if attempt == 250 {
			t.Fatal("made-up addresses get round the limit on logins")
		}
	}
}
