package server

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

func (r *realm) expect(cmd command.Command, status command.Status, result string) {
	r.t.Helper()
	if got := r.order(cmd); got.Status != status || got.Result != result {
		r.t.Errorf("%s is %s, %q; want %s, %q", got.Kind, got.Status, got.Result, status, result)
	}
}

func TestCase14BanAndMuteFollowTheAccount(t *testing.T) {
	r := newRealm(t)
	r.start()
	id, staff := r.enrol(1)[0], r.staff()
	c, spare := r.join(id), r.pass(id, nil)

	must(action.Ban.Run(r.ctx, staff, 0, action.Order{Account: id.Name, Reason: "botting", Seconds: new(int64(60))}))(t)
	if got := r.closing(c); got.Reason != "banned" || !strings.Contains(got.Message, "botting") {
		t.Errorf("the player is told %+v", got)
	}
	if got := r.refusal(spare, bots.Options{}); got.Reason != "banned" || !strings.Contains(got.Message, "botting") {
		t.Errorf("a token from before the ban: %+v", got)
	}
	must(r.pool.Exec(r.ctx, `UPDATE sanctions SET ends_at = ends_at - interval '61 seconds'`))(t)
	r.joinWith(spare, bots.Options{}).Close()

	r.awaitOnline(0)
	must(action.Mute.Run(r.ctx, staff, 0, action.Order{Account: id.Name, Reason: "shouting"}))(t)
	second := must(character.Create(r.ctx, r.pool, character.New{AccountID: id.AccountID, Name: "Second"}))(t)
	c = r.join(bots.Identity{AccountID: id.AccountID, CharacterID: second.ID})
	if r.check(c.Say("zone", "can you hear me")); !strings.Contains(r.hear(c), "shouting") {
		t.Error("the mute does not hold for another character")
	}

	must(action.Lift.Run(r.ctx, staff, query[int64](r, `SELECT id FROM sanctions WHERE kind = 'mute'`), struct{}{}))(t)
	r.hear(c)
	r.check(c.Say("zone", "and now"))
	if _, text, err := c.Hear(r.ctx, "zone"); text != "and now" {
		t.Errorf("after the mute is lifted: %q, %v", text, err)
	}
}

func TestANewPasswordEndsPlayAndItsTokens(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	c, spare := r.join(id), r.pass(id, nil)

	r.check(account.Reset(r.ctx, r.pool, must(account.IssueReset(r.ctx, r.pool, id.AccountID))(t), "a new password"))
	if closed, refused := r.closing(c), r.refusal(spare, bots.Options{}); closed.Reason != "invalid_token" || *refused != closed {
		t.Errorf("the player is told %+v and then %+v", closed, refused)
	}

	c = r.join(id)
	r.order(command.Recheck{AccountID: id.AccountID})
	r.ask(c, "look", "")
}

func TestBanOfAnAddressRangeAndMaintenanceSpareStaff(t *testing.T) {
	r := newRealm(t)
	r.start()
	ids, staff := r.enrol(2), r.staff()
	must(r.pool.Exec(r.ctx, `UPDATE accounts SET role = 'moderator' WHERE id = $1`, ids[1].AccountID))(t)
	player, moderator := r.join(ids[0]), r.join(ids[1])

	must(action.SetMaintenance.Run(r.ctx, staff, 0, action.MaintenanceInput{On: new(true), Message: "Back at noon."}))(t)
	want := bots.Refusal{Reason: "maintenance", Message: "Back at noon."}
	if closed, refused := r.closing(player), r.refusal(r.pass(ids[0], nil), bots.Options{}); closed != want || *refused != want {
		t.Errorf("the player is told %+v and then %+v", closed, refused)
	}
	must(action.SetMaintenance.Run(r.ctx, staff, 0, action.MaintenanceInput{On: new(false), Message: ""}))(t)

	player = r.join(ids[0])
	must(action.Ban.Run(r.ctx, staff, 0, action.Order{Address: "127.0.0.0/24", Reason: "raid"}))(t)
	if got := r.closing(player); got.Reason != "banned" {
		t.Errorf("the player is told %+v", got)
	}
	r.ask(moderator, "look", "")
}

func TestStaffWhoOweASecondFactorPlayAsPlayers(t *testing.T) {
	r := newRealm(t)
	r.start()
	id, staff := r.enrol(1)[0], r.staff()
	must(action.SetRole.Run(r.ctx, staff, id.AccountID, action.RoleInput{Role: rules.Moderator}))(t)
	c := r.join(id)
	becomes := func(role string) {
		t.Helper()
		apptest.Eventually(t, "the role is "+role, func() bool { return r.ask(c, "look", "")["role"] == role })
	}

	becomes("moderator")
	must(action.SetPolicy.Run(r.ctx, staff, 0, action.Policy{StaffNeedTOTP: new(true)}))(t)
	becomes("player")

	must(r.pool.Exec(r.ctx, `INSERT INTO authenticators (account_id, secret, confirmed) VALUES ($1, '', true)`, id.AccountID))(t)
	c = r.join(id)
	becomes("moderator")
	must(action.DisableTOTP.Run(r.ctx, staff, id.AccountID, struct{}{}))(t)
	becomes("player")
	must(action.SetPolicy.Run(r.ctx, staff, 0, action.Policy{StaffNeedTOTP: new(false)}))(t)
	becomes("moderator")
}

func TestRecheckDuringAJoinDoesNotLetItPastMaintenance(t *testing.T) {
	r := newRealm(t)
	n := r.start().current.Load()
	id := r.enrol(1)[0]
	pass := r.pass(id, nil)
	must(action.SetMaintenance.Run(r.ctx, r.staff(), 0, action.MaintenanceInput{On: new(true), Message: "Back at noon."}))(t)
	r.order(command.Save{}) // by now the node has sent everyone away

	for range maxJoining {
		n.joins.Slots <- struct{}{}
	}
	go func() {
		for len(n.sessions.All()) == 0 && r.ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		for _, s := range n.sessions.All() {
			if err := s.Check(r.ctx, false); err != nil { // as a recheck does
				t.Error(err)
			}
		}
		for range maxJoining {
			<-n.joins.Slots
		}
	}()
	if got := r.refusal(pass, bots.Options{}); got.Reason != "maintenance" {
		t.Errorf("the player is told %+v", got)
	}
}

func TestCase19CommandLandsOnceWhenListenIsCut(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	c := r.join(id)
	const cut = `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = current_database() AND query ILIKE 'listen%'`
	apptest.Eventually(t, "the LISTEN connection is cut", func() bool { return query[int](r, cut) > 0 })

	r.expect(command.Broadcast{Text: "once"}, command.Done, "Shown to 1 player.")
	r.expect(command.Kick{CharacterID: id.CharacterID, Reason: "spam"}, command.Done, "Disconnected.")
	if first, second := r.hear(c), r.hear(c); first != "once" || second != "You were kicked: spam" {
		t.Errorf("the player heard %q and %q", first, second)
	}
	r.awaitOnline(0)
	if _, err := r.queue(command.Kick{CharacterID: id.CharacterID}); !errors.Is(err, command.ErrNotOnline) {
		t.Errorf("a second kick: %v", err)
	}
	r.ask(r.join(id), "look", "") // neither kick comes again
}

func TestEditsReachAnOnlineCharacter(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	c := r.join(id)

	r.expect(command.Edit{CharacterID: id.CharacterID, Health: new(int32(7)), Grant: map[string]int64{"gold": -1}},
		command.Failed, "Nothing was changed. "+id.Name+" has only 0 gold.")
	r.expect(command.Edit{
		CharacterID: id.CharacterID, Health: new(int32(42)), Grant: map[string]int64{"gold": 9},
		Place: &command.Place{Zone: "cave", X: 28, Z: 33},
	}, command.Done, "Applied in the game.")

	r.check(c.Until(r.ctx, func() bool { return c.State().Zone == "cave" && c.State().Seeing }))
	if at, got := c.State().Position, r.ask(c, "look", ""); at.X != 28 || at.Z != 33 || got["health"] != int64(42) || got["gold"] != int64(9) {
		t.Errorf("at %v with %v", at, got)
	}

	r.expect(command.Edit{CharacterID: id.CharacterID, Grant: map[string]int64{"gold": 1}, Place: &command.Place{Zone: "moon"}},
		command.Failed, `Everything but the move was applied. There is no zone "moon".`)

	must(action.Rename.Run(r.ctx, r.staff(), id.CharacterID, struct{ Name string }{"Renamed"}))(t)
	apptest.Eventually(t, "the game has the new name", func() bool { return r.ask(c, "look", "")["name"] == "Renamed" })
}

func TestRestartCountsDownAndCanBeCancelled(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	id := r.enrol(1)[0]
	c := r.join(id)

	r.expect(command.Restart{After: 10 * time.Minute, Reason: "New sheep."}, command.Done, "Counting down on 1 game server.")
	r.expect(command.CancelRestart{}, command.Done, "The restart is cancelled.")
	r.expect(command.CancelRestart{}, command.Failed, "No restart was counting down.")
	if first, second := r.hear(c), r.hear(c); first != "The server restarts in 10 minutes. New sheep." || second != "The restart is cancelled." {
		t.Errorf("the player heard %q and %q", first, second)
	}

	at := r.wander(c)
	r.expect(command.Restart{}, command.Done, "Counting down on 1 game server.")
	if got := r.closing(c); got.Reason != "restarting" {
		t.Errorf("the player is told %+v", got)
	}
	apptest.Eventually(t, "the server is back", s.Ready)
	if got := r.join(id).State().Position; got != at || len(s.failures) != 0 {
		t.Errorf("back at %v, want %v, after %d failures", got, at, len(s.failures))
	}
}

// first returns the first message on topic that match accepts.
func first[T any](r *realm, topic gameinfo.Topic[T], match func(T) bool) (message T) {
	r.t.Helper()
	found := make(chan T, 1)
	defer topic.Subscribe(r.bus, func(m T) {
		if match(m) && len(found) == 0 {
			found <- m
		}
	})()
	select {
	case message = <-found:
	case <-r.ctx.Done():
		r.t.Fatalf("no such message on %s", topic)
	}
	return message
}

func TestDashboardsGetReportsMapsAndTheChatLog(t *testing.T) {
	r := newRealm(t)
	r.start()
	id := r.enrol(1)[0]
	c := r.join(id)
	r.check(c.Say("local", "for the record"))

	report := first(r, gameinfo.Reports, func(m gameinfo.Report) bool { return m.Players == 1 && m.BytesOut > 0 && m.Tick > 0 })
	if len(report.Zones) != 1 || report.Zones[0].Zone != "meadow" || report.Zones[0].Players != 1 || len(report.Plugins) != 2 {
		t.Fatalf("the report is %+v", report)
	}
	gameinfo.MapRequests.Publish(r.bus, report.Zones[0].CopyID)
	want := gameinfo.Dot{CharacterID: id.CharacterID, Name: id.Name, X: 32, Y: math.Round(100*c.State().Position.Y) / 100, Z: 32}
	if got := first(r, gameinfo.Maps, func(gameinfo.Map) bool { return true }); len(got.Dots) != 1 || got.Dots[0] != want {
		t.Errorf("the map is %+v", got)
	}
	apptest.Eventually(t, "the line is logged", func() bool {
		return query[bool](r, `SELECT EXISTS (SELECT FROM chat_log WHERE (zone, speaker, text) = ('meadow', $1, 'for the record'))`, id.Name)
	})
}
