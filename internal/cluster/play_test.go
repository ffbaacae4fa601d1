package cluster

import (
	"errors"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestRenewNeverTakesACharacterFromAnotherClient(t *testing.T) {
	t.Parallel()
	ctx, pool := t.Context(), dbtest.New(t)
	node, signer := addNode(t, pool, "a"), must(playtoken.New(ctx, pool))(t)
	ann := addCharacter(t, pool, "ann")
	verify := func(signed string) playtoken.Token { return must(signer.Verify(signed))(t) }
	play := func() string {
		return must(Play(ctx, pool, signer, PlayRequest{AccountID: ann.AccountID, CharacterID: ann.CharacterID, Lifetime: time.Minute}))(t).Token
	}
	renew := func(previous string) (string, error) {
		pass, err := Play(ctx, pool, signer, PlayRequest{AccountID: ann.AccountID, CharacterID: ann.CharacterID, Previous: previous, Lifetime: time.Minute})
		return pass.Token, err
	}
	// join returns the ticket that the client gets, as it is after a long sleep.
	join := func(signed string) string {
		token := verify(signed)
		lease := claim(t, node, token)
		if err := node.Release(ctx, lease); err != nil {
			t.Fatal(err)
		}
		token.Fence = lease.Fence
		ticket, _, err := signer.Sign(token.Grant, -time.Hour)
		return must(ticket, err)(t)
	}

	// The laptop renews in the queue, after a sleep, and after a join whose answer it missed.
	queued := play()
	ticket := join(must(renew(queued))(t))
	join(must(renew(ticket))(t))
	unused := must(renew(ticket))(t)

	waiting, phone := play(), play()
	phoneTicket := join(phone)
	for name, previous := range map[string]string{"first token": queued, "ticket": ticket, "renewed token": unused, "queued token": waiting} {
		if _, err := renew(previous); !errors.Is(err, ErrReplaced) {
			t.Errorf("renewing the %s after the phone joined: %v", name, err)
		}
	}
	if _, err := node.Inspect(ctx, verify(unused)); !errors.Is(err, ErrTokenSpent) {
		t.Errorf("joining with a token that was renewed just before the phone joined: %v", err)
	}

	must(pool.Exec(ctx, `UPDATE characters SET kicked = fence`))(t)
	if c := must(node.Inspect(ctx, verify(must(renew(phoneTicket))(t))))(t); !c.Kicked {
		t.Error("a renewal got past a kick")
	}
	if c := must(node.Inspect(ctx, verify(must(renew(play()))(t))))(t); c.Kicked {
		t.Error("a kick still counts after the player has pressed Play again")
	}

	others, _, err := signer.Sign(addCharacter(t, pool, "bob").Grant, time.Minute)
	for _, previous := range []string{"forged", must(others, err)(t)} {
		if _, err := renew(previous); !errors.Is(err, playtoken.ErrInvalid) {
			t.Errorf("renewing %q: %v", previous, err)
		}
	}
}
