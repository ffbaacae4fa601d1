package server

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// anotherCharacter gives the account of id one more.
func (r *realm) anotherCharacter(id bots.Identity, name string) bots.Identity {
	r.t.Helper()
	id.CharacterID, id.Name = must(character.Create(r.ctx, r.pool, character.New{AccountID: id.AccountID, Name: name}))(r.t).ID, name
	return id
}

// nextLine returns the text of the next line that c hears on a channel.
func (r *realm) nextLine(c *bots.Client, channel string) string {
	r.t.Helper()
	_, text, err := c.Hear(r.ctx, channel)
	r.check(err)
	return text
}

// Forty accounts each say their burst of the longest lines, 1.2 MB in all.
func TestAFloodOfChatDisconnectsNobody(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	ids := r.enrol(44)
	var bystanders, flooders []*bots.Client
	for _, id := range ids[:4] {
		relay := must(netsim.NewRelay(s.Addr().String(), netsim.Conditions{Delay: 30 * time.Millisecond}, 1))(t)
		t.Cleanup(relay.Close)
		via := func(string) (string, error) { return relay.Addr().String(), nil }
		bystanders = append(bystanders, r.joinWith(r.pass(id, nil), bots.Options{Via: via}))
	}
	for _, id := range ids[4:] {
		flooders = append(flooders, r.join(id))
	}
	var frozen sync.WaitGroup
	frozen.Go(func() { bystanders[0].Freeze(3 * time.Second) }) // it is loading a scene
	for _, c := range flooders {
		for i := range 15 {
			r.check(c.Say([]string{"local", "zone", "world"}[i%3], strings.Repeat("😡", 500)))
		}
	}
	apptest.Eventually(t, "the flood is over", func() bool { return query[int](r, `SELECT count(*) FROM chat_log`) == 15*len(flooders) })
	frozen.Wait()

	for i, c := range bystanders {
		r.check(flooders[i].Say("whisper", ids[i].Name+" still there?"))
		if got := r.nextLine(c, "whisper"); got != "still there?" {
			t.Errorf("a bystander heard %q", got)
		}
	}
}

func TestARateLimitFollowsTheAccountToAnotherNode(t *testing.T) {
	r := newRealm(t)
	first, second := r.start().current.Load().limits, r.start().current.Load().limits
	limit := game.RateLimit{Name: "test", Burst: 2, Interval: time.Hour}
	marker := game.RateLimit{Name: "marker", Burst: 1, Interval: time.Hour}
	if got := [...]bool{first.Spend(1, limit), first.Spend(1, limit), first.Spend(1, limit)}; got != [...]bool{true, true, false} {
		t.Error("the burst is not two")
	}
	// The bus keeps order, so once a later use has arrived, those two have.
	other := int64(1)
	apptest.Eventually(t, "the second node has heard", func() bool {
		other++
		first.Spend(other, marker)
		time.Sleep(10 * time.Millisecond)
		return !second.Spend(other, marker)
	})
	if second.Spend(1, limit) || !second.Spend(2, limit) {
		t.Error("the second node does not hold that account, and only that one, to the limit")
	}
}

func TestCase31AnIgnoreFollowsBothPeople(t *testing.T) {
	r := newRealm(t)
	r.start()
	ids := r.enrol(3)
	troll := r.anotherCharacter(ids[1], "Troll")
	alice, alicesOther, witness := r.join(ids[0]), r.join(r.anotherCharacter(ids[0], "Other")), r.join(ids[2])
	unheard := func(id bots.Identity) {
		t.Helper()
		apptest.Eventually(t, "the lists are reloaded", func() bool {
			return query[int](r, `SELECT count(*) FROM server_commands WHERE status = 'queued'`) == 0
		})
		c := r.join(id)
		defer c.Close()
		r.check(c.Say("zone", "boo"))
		for r.nextLine(witness, "zone") != "boo" {
		}
		r.check(witness.Say("zone", "marker"))
		for _, listener := range []*bots.Client{alice, alicesOther} {
			if got := r.nextLine(listener, "zone"); got != "marker" {
				t.Errorf("%s was heard: %s", id.Name, got)
			}
		}
	}
	r.check(alice.Say("local", "/ignore troll"))
	if told := r.hear(alice); told != "You now ignore Troll." {
		t.Fatal(told)
	}
	unheard(r.anotherCharacter(troll, "Disguise"))

	r.awaitOnline(3)
	r.check(pgx.BeginFunc(r.ctx, r.pool, func(tx pgx.Tx) error { return account.Delete(r.ctx, tx, gameinfo.DataHooks{}, troll.AccountID) }))
	troll.AccountID = must(account.Create(r.ctx, r.pool, account.New{Username: "fresh", NoPassword: true}))(t).ID
	unheard(r.anotherCharacter(troll, "Troll"))

	r.check(alicesOther.Say("local", "/unignore TROLL"))
	if got := fmt.Sprint(r.hear(alicesOther), query[int](r, `SELECT count(*) FROM ignores`)); got != "You no longer ignore Troll.0" {
		t.Error(got)
	}
}
