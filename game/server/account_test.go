package server

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

func TestAnAccountHasFourPlaces(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	for _, name := range []string{"Second", "Third", "Fourth", "Fifth"} {
		r.join(id)
		id.CharacterID = must(character.Create(r.ctx, r.pool, character.New{AccountID: id.AccountID, Name: name}))(t).ID
	}
	if got := r.refusal(r.pass(id, nil), bots.Options{}); got.Reason != "account_limit" {
		t.Errorf("the fifth is told %+v", got)
	}
	r.join(r.enrol(1)[0])
}

func TestStaffJoinThePlayersOfAFullWorld(t *testing.T) {
	r := newRealm(t)
	r.start(func(c *Config) { c.MaxPlayers = 1 })
	ids := r.enrol(3)
	must(r.pool.Exec(r.ctx, `UPDATE accounts SET role = 'moderator' WHERE id = $1`, ids[2].AccountID))(t)
	r.join(ids[0])
	if got := r.refusal(r.pass(ids[1], nil), bots.Options{}); got.Reason != "queued" {
		t.Errorf("a player is told %+v", got)
	}
	c := r.join(ids[2])
	r.check(c.Until(r.ctx, func() bool { _, ok := c.Sees(ids[0].Name); return ok }))
}

func TestEndingALoginEndsOnlyItsPlay(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	id := r.enrol(1)[0]
	second := must(character.Create(r.ctx, r.pool, character.New{AccountID: id.AccountID, Name: "Second"}))(t)
	play := func(characterID int64) (login int64, c *bots.Client) {
		login = must(account.StartSession(r.ctx, r.pool, account.Account{ID: id.AccountID}, account.Origin{Port: account.PortalPort, Address: netip.IPv6Loopback()}))(t)
		request := cluster.PlayRequest{AccountID: id.AccountID, CharacterID: characterID, SessionID: login, Lifetime: time.Minute}
		c = r.joinWith(must(cluster.Play(r.ctx, r.pool, s.signer, request))(t), bots.Options{})
		r.check(c.Until(r.ctx, func() bool { return c.State().Ticket != "" }))
		return login, c
	}
	login, ended := play(id.CharacterID)
	_, other := play(second.ID)

	r.check(account.EndSession(r.ctx, r.pool, id.AccountID, login))
	closed := r.closing(ended)
	if refused := r.refusal(cluster.Pass{Token: ended.State().Ticket, Endpoint: s.spec.Endpoint}, bots.Options{}); closed.Reason != "invalid_token" || *refused != closed {
		t.Errorf("the player is told %+v and then %+v", closed, refused)
	}
	r.ask(other, "look", "")
}

func TestStaffCommandsInTheGameAreAudited(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	ids := r.enrol(2)
	must(r.pool.Exec(r.ctx, `UPDATE accounts SET role = 'moderator' WHERE id = $1`, ids[0].AccountID))(t)
	for _, id := range ids {
		c := r.join(id)
		r.check(c.Say("zone", "/help"))
		r.check(c.Say("zone", "/smite the wolf"))
		r.ask(c, "look", "")
	}
	r.check(s.stop())
	got := query[[]string](r, `SELECT array_agg(concat_ws(' ', actor, host(address), action, target, detail)) FROM audit_log`)
	if want := ids[0].Name + " 127.0.0.1 game.command " + ids[0].Name + " /smite the wolf"; !slices.Equal(got, []string{want}) {
		t.Errorf("the audit log has %q, want %q", got, want)
	}
}
