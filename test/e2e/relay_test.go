package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// knock opens a WebSocket with headers given as name, value, and offers a token. It returns
// the node's answer, or else the HTTP status.
func knock(t *testing.T, url, token string, headers ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://html.example.com"}}}
	for i := 0; i < len(headers); i += 2 {
		options.HTTPHeader.Set(headers[i], headers[i+1])
	}
	ws, refused, err := websocket.Dial(ctx, url, options)
	if err != nil && refused != nil {
		return refused.Status
	} else if err != nil {
		t.Fatal(err)
	}
	defer ws.CloseNow()
	const auth = "\x07\x00" // Godot's header
	join, _ := json.Marshal(apptest.JSON{"token": token})
	if err := ws.Write(ctx, websocket.MessageBinary, append([]byte(auth), join...)); err != nil {
		t.Fatal(err)
	}
	for {
		_, message, err := ws.Read(ctx)
		if err != nil {
			t.Fatal(err)
		}
		if answer, ok := strings.CutPrefix(string(message), auth+"{"); ok {
			return answer
		}
	}
}

func TestThePortalRelaysToNodesAndVouchesForTheAddress(t *testing.T) {
	t.Parallel()
	// Neither node is at the address that it publishes, as behind a NAT. The second trusts no proxy.
	elsewhere := func() string {
		decoy := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(decoy.Close)
		return "WAYSTONE_PUBLIC_ADDR=" + decoy.Listener.Addr().String()
	}
	site := apptest.NewSite(t, "WAYSTONE_DTLS=required")
	server := site.With("WAYSTONE_TRUSTED_PROXIES=127.0.0.1", elsewhere()).Start("serve")
	east := site.With("WAYSTONE_WORLD=east", elsewhere(), "WAYSTONE_PRIVATE_ADDR=127.0.0.1").Start("game")
	api := apptest.NewAPI(t, server.Portal).Register("alice")
	var easterner struct{ ID string }
	api.Must("POST", "/characters", apptest.JSON{"name": "Hazel", "world": "east"}, &easterner)
	site.Admin(server).Must("POST", "/bans", apptest.JSON{"address": "203.0.113.9", "reason": "flooding"}, nil)
	socket := func(pass cluster.Pass) string {
		return fmt.Sprintf("%s/api/v1/socket?host=%s&port=%d", server.Portal, pass.Host, pass.Port)
	}
	want := func(got, part string) {
		t.Helper()
		if !strings.Contains(got, part) {
			t.Errorf("got %s, want %s", got, part)
		}
	}

	for _, id := range []string{newCharacter(api, "Rowan"), easterner.ID} {
		pass := play(api, id)
		want(knock(t, socket(pass), pass.Token, "X-Forwarded-For", "203.0.113.9"), "flooding")
		want(knock(t, socket(pass), pass.Token, "X-Forwarded-For", "192.0.2.1, 203.0.113.9", clientip.RelayedHeader, "192.0.2.1 00"), "flooding")
		want(knock(t, socket(pass), pass.Token, "X-Forwarded-For", "192.0.2.1"), `"ok":true`)
	}
	apptest.Eventually(t, "the relays end with their clients", func() bool { return server.Metric("waystone_web_relayed_sockets") == 0 })

	// This node would take a plain WebSocket from loopback, which it trusts to have ended TLS.
	pass := play(api, easterner.ID)
	want(knock(t, "ws://"+server.Game, "none", "X-Forwarded-Proto", "https"), "invalid_token")
	for _, forged := range []string{"192.0.2.1", "192.0.2.1 00", pass.Token} {
		want(knock(t, "ws://"+server.Game, "none", "X-Forwarded-Proto", "https", clientip.RelayedHeader, forged), "403")
	}

	// Ports that answer, but that no node has published.
	for _, addr := range []string{east.Game, strings.TrimPrefix(server.Admin, "http://")} {
		want(knock(t, server.Portal+"/api/v1/socket?host="+strings.Replace(addr, ":", "&port=", 1), pass.Token), "404")
	}
	want(fmt.Sprint(api.Do("GET", "/socket", nil, nil)), "must pass on the headers")

	if _, err := dbtest.Connect(t, site.DatabaseURL).Exec(t.Context(), "UPDATE nodes SET certificate = '' WHERE world = 'east'"); err != nil {
		t.Fatal(err)
	}
	want(knock(t, socket(pass), pass.Token), "503")
	apptest.Eventually(t, "the log says why", func() bool { return strings.Contains(server.Log(), "not the node's") })
}
