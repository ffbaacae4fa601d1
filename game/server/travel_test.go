package server

import (
	"errors"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func on(c *bots.Client, s *running) bool {
	return c.State().Node == s.Addr().String() && c.State().Seeing
}

func TestFullZonesGetCopiesAndInstancesArePrivate(t *testing.T) {
	r := newRealm(t)
	r.start()
	var clients []*bots.Client
	for _, id := range r.enrol(3) {
		c := r.join(id)
		r.travel(c, "hut") // which holds one
		clients = append(clients, c)
	}
	if copies := query[int](r, `SELECT count(*) FROM zone_copies WHERE zone = 'hut'`); copies != 3 {
		t.Errorf("three players are in %d huts", copies)
	}

	for i, key := range []string{"ours", "ours", "theirs"} {
		c := clients[i]
		r.ask(c, "hide", key)
		r.check(c.Until(r.ctx, func() bool { return c.State().Zone == "cave" }))
		if got := r.ask(c, "look", ""); got["instance"] != key || got["visits"] != []int64{1, 2, 1}[i] {
			t.Errorf("player %d finds %v", i, got)
		}
	}
}

func TestHandOverAndWhatSpansTheCluster(t *testing.T) {
	r := newRealm(t)
	a := r.start(saveEvery(time.Hour))
	ids := r.enrol(2)
	stays, goes := r.join(ids[0]), r.join(ids[1])
	b := r.start(saveEvery(time.Hour)) // the less loaded, so it gets the cave
	r.ask(goes, "earn", "quest")
	r.ask(goes, "hurt", "")

	r.travel(goes, "cave")
	got := r.ask(goes, "look", "")
	if !on(goes, b) || goes.State().Position.X != 30 || got["gold"] != int64(5) || got["health"] != int64(70) || got["note"] != "quest" {
		t.Errorf("after the hand-over: %+v with %v", goes.State(), got)
	}

	for channel, text := range map[string]string{"world": "hello all", "whisper": ids[1].Name + " psst"} {
		r.check(stays.Say(channel, text))
		if speaker, _, err := goes.Hear(r.ctx, channel); speaker != ids[0].Name {
			t.Errorf("%s from another node: %q, %v", channel, speaker, err)
		}
	}
	r.expect(command.Broadcast{Text: "hello"}, command.Done, "Shown to 2 players.")
	r.expect(command.Kick{CharacterID: ids[1].CharacterID}, command.Done, "Disconnected.")

	// A client that dials the wrong node is sent on, with its token unspent.
	r.awaitOnline(1)
	if c := r.joinWith(r.pass(ids[1], a), bots.Options{}); !on(c, b) {
		t.Errorf("it ended up on %s", c.State().Node)
	}
}

func TestFailedHandOverLeavesThePlayerWhereTheyWere(t *testing.T) {
	r := newRealm(t)
	a := r.start()
	c := r.joinWith(r.pass(r.enrol(1)[0], nil), bots.Options{Via: func(addr string) (string, error) {
		if addr != a.Addr().String() {
			return "", errors.New("a firewall is in the way")
		}
		return addr, nil
	}})
	at := r.wander(c)
	r.start()

	if r.ask(c, "go", "cave"); r.hear(c) != string(session.ErrUnreachable) {
		t.Error("the player is not told")
	}
	if got := c.State(); !on(c, a) || got.Zone != "meadow" || got.Position != at {
		t.Errorf("the player is at %+v", got)
	}
	if got := r.ask(c, "earn", ""); got["gold"] != int64(5) {
		t.Errorf("afterwards a transfer gives %v", got)
	}
	c.Close() // so that the last server need not wait for it
}

// stall begins a hand-over that c does not follow, and returns where it should go.
func (r *realm) stall(id bots.Identity, adjust ...func(*Config)) (c *bots.Client, from *running, pass cluster.Pass) {
	r.t.Helper()
	from = r.start(adjust...)
	c = r.joinWith(r.pass(id, nil), bots.Options{Via: func(addr string) (string, error) {
		if addr != from.Addr().String() {
			return "", errors.New("a firewall is in the way")
		}
		return addr, nil
	}})
	to := r.start(adjust...)
	r.check(c.Call(probeGroup, "ask", "go", "cave"))
	order := must(c.Next(r.ctx, rpc.Session, "moved"))(r.t)
	return c, from, cluster.Pass{Token: order.String(2), Endpoint: to.spec.Endpoint}
}

// void checks that a hand-over's ticket is spent, or on a slow machine expired.
func (r *realm) void(pass cluster.Pass) {
	r.t.Helper()
	if got := r.refusal(pass, bots.Options{}); got.Reason != "used_token" && got.Reason != "expired_token" {
		r.t.Errorf("the hand-over's ticket gives %+v", got)
	}
}

func TestTheTicketOfAFailedHandOverIsVoid(t *testing.T) {
	r := newRealm(t)
	c, from, pass := r.stall(r.enrol(1)[0])
	n := from.current.Load()
	ticket := must(n.signer.Verify(pass.Token))(t)
	r.hear(c) // that it has failed
	r.void(pass)
	// The other node may have seen the ticket just before, and ask for the character now.
	n.sessions.Of(ticket.CharacterID)[0].Yield(ticket.ID)
	r.ask(c, "look", "")
	c.Close()
}

func TestAKickReachesAClientBetweenNodes(t *testing.T) {
	r := newRealm(t)
	id := r.enrol(1)[0]
	c, _, pass := r.stall(id)
	r.expect(command.Kick{CharacterID: id.CharacterID, Reason: "spam"}, command.Done, "Disconnected.")
	r.awaitOnline(0)

	r.void(pass)
	pass.Token = c.State().Ticket
	if got := r.refusal(pass, bots.Options{}); *got != (bots.Refusal{Reason: "kicked", Message: "You were kicked: spam"}) {
		t.Errorf("the resume ticket gives %+v", got)
	}

	// The player may come back, and the kick does not touch the new tickets.
	c = r.join(id)
	r.check(c.Until(r.ctx, func() bool { return c.State().Ticket != "" }))
	pass.Token = c.State().Ticket
	r.joinWith(pass, bots.Options{}).Close()
}

func TestAPluginsKickEndsAHandOverToo(t *testing.T) {
	r := newRealm(t)
	id := r.enrol(1)[0]
	_, from, pass := r.stall(id)
	from.current.Load().sessions.Of(id.CharacterID)[0].Disconnect("Too fast.")
	r.awaitOnline(0)
	r.void(pass)
}

func TestCase10OneLiveCopyAcrossNodes(t *testing.T) {
	r := newRealm(t)
	// Each node has a meadow of its own, and neither sends a client to the other.
	a := r.start(saveEvery(time.Hour))
	ids := r.enrol(2)
	fighting := r.join(ids[0])
	r.check(a.current.Load().member.Vacate(r.ctx, a.current.Load().rooms.All()[0].Copy.ID))
	apptest.Eventually(t, "the first node reports its load", func() bool { return query[int](r, `SELECT players FROM nodes`) == 1 })
	b := r.start()
	r.joinWith(r.pass(ids[1], b), bots.Options{})
	r.ask(fighting, "earn", "")
	r.ask(fighting, "hurt", "")
	old := a.current.Load().sessions.Of(ids[0].CharacterID)[0].Lease()

	second := r.joinWith(r.pass(ids[0], b), bots.Options{})
	if got := r.closing(fighting); got.Reason != "replaced" {
		t.Errorf("the first is told %+v", got)
	}
	if got := r.ask(second, "look", ""); !on(second, b) || got["gold"] != int64(5) || got["health"] != int64(70) {
		t.Errorf("the second is on %s with %v", second.State().Node, got)
	}
	if lost := must(a.current.Load().member.Save(r.ctx, []cluster.Save{{Lease: old}}))(t).Lost; len(lost) != 1 {
		t.Error("the first node's late save was accepted")
	}
	r.awaitOnline(2)
}

func TestDrainMovesPlayersIntact(t *testing.T) {
	r := newRealm(t)
	a := r.start(saveEvery(time.Hour))
	ids := r.enrol(2)
	walker, idler := r.join(ids[0]), r.join(ids[1])
	r.ask(walker, "earn", "quest")
	r.ask(walker, "hurt", "")
	at := r.wander(walker)
	intact := func(how string, s *running, visits int64) {
		t.Helper()
		r.check(walker.Until(r.ctx, func() bool { return on(walker, s) && on(idler, s) }))
		got := r.ask(walker, "look", "")
		if walker.State().Position != at || got["gold"] != int64(5) || got["health"] != int64(70) || got["visits"] != visits {
			t.Errorf("after a drain by %s: %+v with %v", how, walker.State(), got)
		}
	}
	drain := command.Drain{NodeID: a.current.Load().member.ID}
	r.expect(drain, command.Failed, "No other node of this world has room.")

	b := r.start(saveEvery(time.Hour))
	r.expect(drain, command.Done, "Moved 2 players to other nodes.")
	intact("button", b, 4)
	if a.Ready() {
		t.Error("a drained node is still ready")
	}

	c := r.start()
	r.check(b.stop())
	intact("signal", c, 6)
}
