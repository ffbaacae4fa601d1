package server

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestHandOversAndDrainsWorkWhileNATSIsDown(t *testing.T) {
	r := newRealm(t)
	nats, url := apptest.NATSProcess(t)
	var relays sync.WaitGroup
	t.Cleanup(relays.Wait)
	overNATS := func(c *Config) {
		relay, disconnect, err := bus.NewNATS(url, "test", c.Log)
		r.check(err)
		t.Cleanup(disconnect)
		relays.Go(func() { _ = relay.Serve(r.ctx) })
		c.Bus = relay
	}
	a := r.start(overNATS)
	ids := r.enrol(2)
	stays, goes := r.join(ids[0]), r.join(ids[1])
	b := r.start(overNATS)
	nats.Kill()

	r.travel(goes, "cave")
	r.ask(stays, "hurt", "")
	r.check(a.stop())
	r.check(stays.Until(r.ctx, func() bool { return on(stays, b) && on(goes, b) }))
	if health := r.ask(stays, "look", "")["health"]; health != int64(70) {
		t.Errorf("after the drain, health is %v", health)
	}
	if !b.Ready() {
		t.Error("a node that takes players is not ready")
	}
}

func TestARollingUpdateSendsEachClientToItsContent(t *testing.T) {
	r := newRealm(t)
	old := r.start()
	ids := r.enrol(4)
	oldContent := bots.Options{Content: old.cfg.Game.Hash()}
	first := r.joinWith(r.pass(ids[0], nil), oldContent)
	updated := r.start(func(c *Config) {
		content := fstest.MapFS{"zones.toml": {Data: []byte(strings.Replace(string(testContent["zones.toml"].Data), "Meadow", "Lawn", 1))}}
		c.Game = must(Load(Source{Plugins: []game.Plugin{r.probe.plugin()}, Content: content, Log: c.Log}))(t)
	})
	newContent := bots.Options{Content: updated.cfg.Game.Hash()}
	r.check(errors.Join(old.current.Load().lease.Renew(), updated.current.Load().lease.Renew()))

	request := cluster.PlayRequest{AccountID: ids[1].AccountID, CharacterID: ids[1].CharacterID, Content: newContent.Content, Lifetime: time.Minute}
	if pass := must(cluster.Play(r.ctx, r.pool, old.signer, request))(t); pass.Endpoint != updated.spec.Endpoint {
		t.Errorf("an updated portal names port %d", pass.Port)
	}
	if c := r.joinWith(r.pass(ids[1], old), newContent); !on(c, updated) {
		t.Error("a current client plays on the old node")
	}
	second := r.joinWith(r.pass(ids[2], updated), oldContent)
	if !on(second, old) {
		t.Error("an old client plays on the new node")
	}

	// The old node had the zone's state, which the next player must find again.
	first.Close()
	second.Close()
	r.awaitOnline(1)
	r.check(old.stop())
	if visits := r.ask(r.joinWith(r.pass(ids[3], nil), newContent), "look", "")["visits"]; visits != int64(3) {
		t.Errorf("the zone remembers %v visits", visits)
	}
}
