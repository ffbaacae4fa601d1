package server

import (
	"fmt"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestHiddenBrowserTabTimesOut(t *testing.T) {
	r := newRealm(t)
	r.start(func(cfg *Config) { cfg.Timeout = 2 * time.Second })
	ids := r.enrol(3)
	playing := r.joinWith(r.pass(ids[0], nil), bots.Options{Transport: bots.WebSocket})

	// Like a browser, these connections answer pings although no game sends anything.
	connect := func(id bots.Identity, contract string) {
		pass := r.pass(id, nil)
		conn := must(transport.Dial(r.ctx, net.JoinHostPort(pass.Host, strconv.Itoa(pass.Port)), transport.DialConfig{
			WebSocket: true, Auth: fmt.Appendf(nil, `{"token": %q, "contract": {%s}}`, pass.Token, contract),
		}))(t)
		t.Cleanup(conn.Close)
	}
	connect(ids[1], "") // a chat client has nothing that it must send
	connect(ids[2], fmt.Sprintf(`"World": %q`, rpc.World.Hash()))

	r.awaitOnline(2)
	if query[bool](r, `SELECT node_id IS NOT NULL FROM characters WHERE id = $1`, ids[2].CharacterID) {
		t.Errorf("another client than the hidden tab was dropped; the playing one has the error %v", playing.Err())
	}
}
