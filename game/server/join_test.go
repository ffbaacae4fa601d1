package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/test/porttest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

// dialChatOnly joins as the smallest client does: a token, and the chat group.
func (r *realm) dialChatOnly(s *running, id bots.Identity, peerID uint32, methods ...string) (*transport.Client, error) {
	pass, err := r.portal.Play(r.ctx, id)
	if err != nil {
		return nil, err
	}
	for {
		c, err := transport.Dial(r.ctx, s.Addr().String(), transport.DialConfig{
			Nodes:  []transport.Node{{Path: "Waystone/Chat", Methods: append(methods, "said", "say")}},
			Auth:   fmt.Appendf(nil, `{"token": %q}`, pass.Token),
			PeerID: peerID,
		})
		if refused, ok := errors.AsType[*transport.RefusedError](err); !ok || !strings.Contains(string(refused.Reply), "unavailable") {
			return c, err
		}
	}
}

// nextLine returns the channel, speaker and text of the next line that c hears.
func nextLine(ctx context.Context, c *transport.Client) (line []any, err error) {
	ctx, heard := context.WithCancel(ctx)
	defer heard()
	err = c.Run(ctx, func(_, _ int, args godot.Args) {
		if line == nil {
			line, _ = args.Values()
		}
		heard()
	})
	if line != nil {
		err = nil
	}
	return line, err
}

func TestBadJoinsAreRefusedWithAReason(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	ids := r.enrol(4)
	staff := r.staff()
	with := func(token string) cluster.Pass { return cluster.Pass{Token: token, Endpoint: s.spec.Endpoint} }

	used := r.pass(ids[0], nil)
	playing := r.joinWith(used, bots.Options{})
	expired, _, err := s.signer.Sign(playtoken.Grant{AccountID: ids[1].AccountID, CharacterID: ids[1].CharacterID}, -time.Minute)
	r.check(err)
	banned, deleted, foreign := r.pass(ids[1], nil), r.pass(ids[2], nil), r.pass(ids[3], nil)
	must(action.Ban.Run(r.ctx, staff, 0, action.Order{Account: ids[1].Name, Reason: "cheating"}))(t)
	must(r.pool.Exec(r.ctx, `INSERT INTO worlds VALUES ('other')`))(t)
	must(r.pool.Exec(r.ctx, `UPDATE characters SET deleted_at = now() WHERE id = $1`, ids[2].CharacterID))(t)
	must(r.pool.Exec(r.ctx, `UPDATE characters SET world = 'other' WHERE id = $1`, ids[3].CharacterID))(t)

	for _, tc := range []struct {
		pass            cluster.Pass
		reason, message string
	}{
		{with(""), "bad_request", `no "token"`},
		{with(used.Token[:len(used.Token)-8] + "AAAAAAAA"), "invalid_token", "not valid"},
		{with(expired), "expired_token", "expired"},
		{used, "used_token", "already been used"},
		{banned, "banned", "cheating"},
		{deleted, "no_character", "no longer exists"},
		{foreign, "no_character", "another world"},
	} {
		if got := r.refusal(tc.pass, bots.Options{}); got.Reason != tc.reason || !strings.Contains(got.Message, tc.message) {
			t.Errorf("got %+v, want %s and a message with %q", got, tc.reason, tc.message)
		}
	}
	if name := r.ask(playing, "look", "")["name"]; name != ids[0].Name {
		t.Errorf("the player whose token was replayed is now %v", name)
	}
}

func TestCase01OutdatedClientIsToldSo(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	id := r.enrol(1)[0]
	pass := r.pass(id, nil)

	longer := &game.Group{Name: "Chat", Methods: append([]game.Method{{Name: "emote", FromClient: true}}, rpc.Chat.Methods...)}
	for what, options := range map[string]bots.Options{"RPC group Chat": {Groups: []*game.Group{longer}}, "content": {Content: "older"}} {
		if got := r.refusal(pass, options); got.Reason != "outdated" || !strings.Contains(got.Message, what) {
			t.Errorf("with other %s: %+v", what, got)
		}
	}
	r.joinWith(pass, bots.Options{Content: s.runtime.Catalog().Hash}).Close() // the token was not spent

	// One that sends no contract is found out by Godot's own checksum.
	c := must(r.dialChatOnly(s, id, 0, "emote"))(t)
	defer c.Close()
	_ = c.Call(0, 0, true, "zone", "this would be said under the wrong id") // it may be closed already
	if err := c.Run(r.ctx, func(int, int, godot.Args) {}); !errors.Is(err, transport.ErrDisconnected) {
		t.Errorf("the connection ended with %v", err)
	}
	r.check(s.stop())
	if lines := query[int](r, `SELECT count(*) FROM chat_log`); lines != 0 {
		t.Errorf("%d lines were said", lines)
	}
}

func TestCase02ReusedPeerIDsGetTheirOwnCharacter(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	var clients sync.WaitGroup
	for i := range 2 {
		ids := r.enrol(10) // so that none passes the limit on chat
		clients.Go(func() {
			for round := range 50 {
				id := ids[round/5]
				c, err := r.dialChatOnly(s, id, uint32(2+i+2*(round%2)))
				if err != nil {
					t.Error(err)
					return
				}
				// A whisper to oneself comes back alone, so any other line is a stray.
				text := fmt.Sprint("round ", round)
				err = c.Call(0, 1, true, "whisper", id.Name+" "+text)
				line, heardErr := nextLine(r.ctx, c)
				c.Close()
				if err != nil || heardErr != nil || line[1] != id.Name || !strings.HasSuffix(line[2].(string), text) {
					t.Errorf("%s in %s heard %q (%v, %v)", id.Name, text, line, err, heardErr)
					return
				}
			}
		})
	}
	clients.Wait()
}

func TestChatOnlyClientIsInTheWorld(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	ids := r.enrol(2)
	c := must(r.dialChatOnly(s, ids[0], 0))(t)
	defer c.Close()
	r.check(c.Call(0, 1, true, "local", "hello"))
	if line := must(nextLine(r.ctx, c))(t); !slices.Equal(line, []any{"local", ids[0].Name, "hello"}) {
		t.Errorf("it heard %q", line)
	}

	other := r.join(ids[1])
	r.check(other.Until(r.ctx, func() bool { _, ok := other.Sees(ids[0].Name); return ok }))
	if got := r.order(command.Kick{CharacterID: ids[0].CharacterID, Reason: "too quiet"}); got.Status != command.Done {
		t.Errorf("the kick: %+v", got)
	}
	if line := must(nextLine(r.ctx, c))(t); line[0] != "system" || line[2] != "You were kicked: too quiet" {
		t.Errorf("it heard %q", line)
	}
}

func TestCase08FullServerAnswersWithoutTheDatabase(t *testing.T) {
	r := newRealm(t)
	r.start(func(c *Config) { c.MaxPlayers = 10 })
	var passes []cluster.Pass
	for _, id := range r.enrol(30) {
		passes = append(passes, r.pass(id, nil))
	}

	// Until this ends, no join gets past the database.
	slow := must(r.pool.Begin(r.ctx))(t)
	must(slow.Exec(r.ctx, `LOCK TABLE spent_tokens`))(t)
	type result struct {
		pass cluster.Pass
		err  error
	}
	results := make(chan result, len(passes))
	for _, pass := range passes {
		go func() {
			c, err := bots.Join(r.ctx, pass, bots.Options{})
			if err == nil {
				t.Cleanup(c.Close)
			}
			results <- result{pass, err}
		}()
	}
	queue := make([]cluster.Pass, 20)
	var missed []cluster.Pass // on a slow machine, a holder of a place may time out first
	for queued := 0; queued < 20; {
		got := <-results
		switch refusal, ok := errors.AsType[*bots.Refusal](got.err); {
		case ok && refusal.Reason == "unavailable":
			missed = append(missed, got.pass)
		case !ok || refusal.Reason != "queued" || queue[refusal.Place-1].Token != "":
			t.Fatalf("while the database is stuck: %v", got.err)
		default:
			queue[refusal.Place-1] = got.pass
			queued++
		}
	}
	r.check(slow.Rollback(r.ctx))

	for range 10 - len(missed) {
		if got := <-results; got.err != nil {
			missed = append(missed, got.pass)
		}
	}
	for _, pass := range queue[:len(missed)] {
		r.joinWith(pass, bots.Options{})
	}
	r.awaitOnline(10)
	if got := r.refusal(queue[19], bots.Options{}); got.Place != 20-len(missed) {
		t.Errorf("the last in the queue is now told %+v", got)
	}
}

func TestCase09LeavingWhileLoadingLeavesNothing(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	id := r.enrol(1)[0]
	// The first holds up the claim, and the second the loading after it.
	for _, table := range []string{"spent_tokens IN SHARE MODE", "holdings"} {
		pass := r.pass(id, nil)
		slow := must(r.pool.Begin(r.ctx))(t)
		must(slow.Exec(r.ctx, `LOCK TABLE `+table))(t)
		ctx, hangUp := context.WithCancel(r.ctx)
		gone := make(chan struct{})
		go func() {
			defer close(gone)
			if c, err := bots.Join(ctx, pass, bots.Options{Patient: true}); err == nil {
				<-ctx.Done()
				c.Close()
			}
		}()
		apptest.Eventually(t, "the join waits for the database", func() bool {
			return query[bool](r, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation')`)
		})
		hangUp()
		<-gone
		apptest.Eventually(t, "the server sees the client go", func() bool {
			return !slices.ContainsFunc(s.current.Load().sessions.All(), (*session.Session).Open)
		})
		r.check(slow.Rollback(r.ctx))

		apptest.Eventually(t, "the session ends", func() bool { return len(s.current.Load().sessions.All()) == 0 })
		r.awaitOnline(0)
		if joined, left := r.probe.joined.Load(), r.probe.left.Load(); joined != left {
			t.Errorf("%d joined and %d left", joined, left)
		}
	}
	if c := r.join(id); len(c.Others()) != 0 {
		t.Errorf("the next join sees %+v", c.Others())
	}
}

func TestJoinReplacesTheOlderOneEvenWhenFull(t *testing.T) {
	r := newRealm(t)
	r.start(func(c *Config) { c.MaxPlayers = 1 })
	id := r.enrol(1)[0]
	older := r.join(id)
	at := r.wander(older)

	newer := r.join(id)
	if got := r.closing(older); got.Reason != "replaced" {
		t.Errorf("the older one is told %+v", got)
	}
	if got := newer.State().Position; got != at {
		t.Errorf("the newer one stands at %v, want %v", got, at)
	}
	// The older client must not be able to take the character back by itself.
	stale := r.pass(id, nil)
	stale.Token = older.State().Ticket
	if got := r.refusal(stale, bots.Options{}); got.Reason != "used_token" {
		t.Errorf("the older ticket: %+v", got)
	}
}

func TestCase07TicketResumesFromAnotherPortOnce(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	first := r.join(id)
	at := r.wander(first)
	pass := must(r.portal.Resume(r.ctx, first.State().Ticket))(t)
	first.Drop()

	if got := r.joinWith(pass, bots.Options{}).State(); got.Character != id.Name || got.Position != at {
		t.Errorf("resumed as %+v, want %s at %v", got, id.Name, at)
	}
	if got := r.refusal(pass, bots.Options{}); got.Reason != "used_token" {
		t.Errorf("the ticket a second time: %+v", got)
	}
}

func TestJoinWaitsForAnOlderOneToBeUndone(t *testing.T) {
	r := newRealm(t)
	n := r.start().current.Load()
	id := r.enrol(1)[0]
	pass := r.pass(id, nil)
	// Its claim timed out, and it is still trying to abandon that.
	older := n.sessions.New(porttest.Conn(t))
	older.Token = must(n.signer.Verify(pass.Token))(t)
	seen := must(n.member.Inspect(r.ctx, older.Token))(t)
	undone := make(chan struct{})
	n.sessions.Start(older, func() { <-undone })

	_, err := joinOnce(r, pass)
	close(undone)
	<-older.Done()
	r.check(n.member.Abandon(r.ctx, seen, older.Token))
	if err == nil {
		t.Fatal("the client got in, under a lease that was then undone")
	}
	if got := r.ask(r.joinWith(pass, bots.Options{}), "earn", ""); got["gold"] != int64(5) {
		t.Errorf("afterwards a transfer gives %v", got)
	}
}
