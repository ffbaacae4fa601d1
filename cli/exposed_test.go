package cli_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestMetricsNeedATokenOffLoopback(t *testing.T) {
	site := apptest.NewSite(t)
	want := func(p *apptest.Process, header, value string, status int) {
		t.Helper()
		request, _ := http.NewRequest(http.MethodGet, p.Admin+"/metrics", nil)
		request.Header.Set(header, value)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != status {
			t.Errorf("with %s: %s, got %s, want %d", header, value, response.Status, status)
		}
	}
	local := site.Start("web")
	want(local, "Accept", "*/*", http.StatusOK)
	want(local, "X-Forwarded-For", "203.0.113.1", http.StatusUnauthorized)

	exposed := site.With("WAYSTONE_ADMIN_ADDR=:0")
	unset := exposed.Start("web")
	want(unset, "Authorization", "Bearer ", http.StatusUnauthorized)
	want(unset, "Authorization", "Bearer "+site.Admin(unset).Token, http.StatusOK)

	game := exposed.With("WAYSTONE_METRICS_TOKEN=for prometheus").Start("game")
	want(game, "Accept", "*/*", http.StatusUnauthorized)
	want(game, "Authorization", "Bearer for someone", http.StatusUnauthorized)
	want(game, "Authorization", "Bearer for prometheus", http.StatusOK)
}

func TestTheGamePortRequiresEncryptionOffLoopback(t *testing.T) {
	site := apptest.NewSite(t, "WAYSTONE_GAME_ADDR=:0")
	server := site.Start("serve")
	portal, err := bots.NewPortal(t.Context(), dbtest.Connect(t, site.DatabaseURL))
	if err != nil {
		t.Fatal(err)
	}
	ids, err := portal.Enrol(t.Context(), "main", 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	join := func(transport bots.Transport) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		client, err := portal.Join(ctx, ids[0], bots.Options{Transport: transport})
		if err == nil {
			client.Close()
		}
		return err
	}
	if err := join(bots.WebSocket); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("a plain WebSocket gave %v, want 403", err)
	}
	if err := join(bots.WebSocketTLS); err != nil {
		t.Errorf("over wss: %v", err)
	}
	site.MustRun("", "bots", "--count", "2", "--duration", "100ms")

	server.Stop()
	site.With("WAYSTONE_DTLS=optional").Start("serve")
	if err := join(bots.ENet); err != nil {
		t.Errorf("with encryption optional: %v", err)
	}
}
