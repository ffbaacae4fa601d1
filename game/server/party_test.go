package server

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/friends"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// awaitCall waits for a call whose arguments, as printed, contain want.
func (r *realm) awaitCall(c *bots.Client, group *game.Group, method, want string) {
	r.t.Helper()
	for last := ""; !strings.Contains(last, want); {
		call, err := c.Next(r.ctx, group, method)
		if err != nil {
			r.t.Fatalf("no %s.%s with %s, and the last had %s: %v", group.Name, method, want, last, err)
		}
		last = fmt.Sprint(call.Args)
	}
}

func TestAPartyOfFriendsHoldsTogetherAcrossNodes(t *testing.T) {
	r := newRealm(t)
	must(postgres.MigratePlugins(r.ctx, r.pool, must(Migrations([]game.Plugin{chat.Plugin(), party.Plugin(), friends.Plugin()}))(t)))(t)
	social, often := r.with(party.Plugin(), friends.Plugin()), saveEvery(200*time.Millisecond)
	r.start(social, often)
	ids := r.enrol(2)
	var clients []*bots.Client
	for _, id := range ids {
		c := must(bots.Join(r.ctx, r.pass(id, nil), bots.Options{Patient: true, Groups: append([]*game.Group{rpc.Party, rpc.Friends}, testGroups...)}))(t)
		t.Cleanup(c.Close)
		r.awaitCall(c, rpc.Party, "state", "[]")
		clients = append(clients, c)
	}
	ann, bob := clients[0], clients[1]
	small := r.start(social, often, holds(1))
	r.ask(ann, "hide", game.OwnInstance(ids[0].CharacterID))
	r.check(ann.Until(r.ctx, func() bool { return on(ann, small) }))
	r.awaitCall(ann, rpc.Party, "state", "[]")

	r.check(ann.Say("local", "/party invite "+ids[1].Name))
	r.check(ann.Say("local", "/friend add "+ids[1].Name))
	r.awaitCall(bob, rpc.Party, "state", ids[0].Name)
	r.awaitCall(bob, rpc.Friends, "state", ids[0].Name)
	r.check(bob.Say("local", "/party accept"))
	r.check(bob.Say("local", "/friend add "+ids[0].Name))
	r.awaitCall(ann, rpc.Party, "state", "[cave meadow]")
	r.awaitCall(bob, rpc.Friends, "state", "[cave]")
	r.ask(ann, "hurt", "")
	r.awaitCall(bob, rpc.Party, "vitals", "[[70 100]")
	r.check(ann.Say("local", "/p help"))
	r.awaitCall(bob, rpc.Chat, "said", "[party "+ids[0].Name+" help]")

	apptest.Eventually(t, "the node is known to be full", func() bool { return query[bool](r, `SELECT bool_or(saturated) FROM nodes`) })
	r.ask(bob, "hide", game.OwnInstance(ids[1].CharacterID)) // as a private portal does
	r.check(bob.Until(r.ctx, func() bool { return on(bob, small) }))
	r.check(small.stop())
	for _, c := range clients {
		r.check(c.Until(r.ctx, func() bool { return c.State().Seeing && !on(c, small) }))
		if got := r.ask(c, "look", ""); got["instance"] != game.OwnInstance(ids[0].CharacterID) || got["visits"] != int64(2) {
			t.Errorf("after the drain, a member finds %v", got)
		}
	}
	bob.Close()
	r.awaitCall(ann, rpc.Party, "state", "[cave ]")
	r.awaitCall(ann, rpc.Chat, "said", ids[1].Name+" has gone offline.")
}
