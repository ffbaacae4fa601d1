package action_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

func TestCase14TimedBanEndsAndMuteHolds(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	must(action.Ban.Run(ctx, f.mod, 0, action.Order{Account: "pete", Reason: "speed\nhack", Seconds: new(int64(60))}))
	must(action.Mute.Run(ctx, f.mod, 0, action.Order{Account: "Pete", Reason: "spam"}))

	if ban := f.standing(f.player, "").Ban; ban == nil || !strings.HasSuffix(ban.Message(), "UTC: speed hack") {
		t.Fatalf("ban = %+v", ban)
	}
	f.exec("UPDATE sanctions SET ends_at = ends_at - interval '61 seconds'")
	if s := f.standing(f.player, ""); s.Ban != nil || s.Mute == nil || s.Mute.Message() != "You are muted permanently: spam" {
		t.Errorf("after 61 s: ban %+v, mute %+v", s.Ban, s.Mute)
	}

	log := must(moderation.AuditLog(ctx, f.pool, moderation.AuditFilter{
		LogFilter: moderation.LogFilter{Query: lookup.Query{Reader: f.mod.Role, Limit: 10}, AccountID: f.player.ID},
	}))
	if len(log) != 2 {
		t.Fatalf("audit log = %+v", log)
	}
	if e := log[1]; e.Action != "ban" || e.Actor != "Mona" || e.Target != "Pete" || e.Address != office ||
		e.Detail != "speed hack (1 minute)" || e.Status != "done" {
		t.Errorf("the ban's entry = %+v", e)
	}
}

func TestTheLongestSanctionCountsUntilLifted(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	forever := must(action.Ban.Run(ctx, f.mod, 0, action.Order{Account: "Pete", Reason: "long"}))
	must(action.Ban.Run(ctx, f.mod, 0, action.Order{Account: "Pete", Reason: "short", Seconds: new(int64(3600))}))
	if got := f.standing(f.player, "").Ban.Reason; got != "long" {
		t.Errorf("reason = %q", got)
	}
	must(action.Lift.Run(ctx, f.mod, forever.SanctionID, struct{}{}))
	if got := f.standing(f.player, "").Ban.Reason; got != "short" {
		t.Errorf("reason after lifting = %q", got)
	}
	f.refused("lifting twice", refusal.KindConflict, "", failure(action.Lift.Run(ctx, f.mod, forever.SanctionID, struct{}{})))

	filter := moderation.SanctionFilter{Query: lookup.Query{Reader: f.mod.Role, Search: "PETE", Limit: 10}}
	if all := must(moderation.Sanctions(ctx, f.pool, filter)); len(all) != 2 || all[1].LiftedBy != "Mona" || all[1].InForce {
		t.Errorf("history = %+v", all)
	}
	for _, filter.Search = range []string{"Pete", ""} {
		filter.InForce = true
		if active := must(moderation.Sanctions(ctx, f.pool, filter)); len(active) != 1 || active[0].Reason != "short" {
			t.Errorf("in force for %q = %+v", filter.Search, active)
		}
	}
}

func TestAddressRanges(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	for _, address := range []string{" 203.0.113.77/24", "2001:db8::/48", "::ffff:192.0.2.1"} {
		must(action.Ban.Run(ctx, f.mod, 0, action.Order{Address: address, Reason: "bots"}))
	}
	for from, banned := range map[string]bool{
		"203.0.113.1": true, "::ffff:203.0.113.1": true, "2001:db8::1%eth0": true, "192.0.2.1": true,
		"203.0.114.1": false, "192.0.2.2": false, "": false,
	} {
		if got := f.standing(f.player, from).Ban != nil; got != banned {
			t.Errorf("from %q: banned = %t", from, got)
		}
	}
	if f.standing(f.admin, "203.0.113.1").Ban != nil {
		t.Error("a moderator's range shuts an admin out")
	}
	found := must(moderation.Sanctions(ctx, f.pool, moderation.SanctionFilter{Query: lookup.Query{Reader: f.mod.Role, Search: "203.0.113.9", Limit: 10}}))
	if len(found) != 1 || found[0].Target() != "203.0.113.0/24" {
		t.Errorf("search by address = %+v", found)
	}
}

func TestRefusedSanctionsLeaveNothing(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	for name, c := range map[string]struct {
		by    action.Staff
		order action.Order
		kind  refusal.Kind
		field string
	}{
		"by a viewer":    {f.viewer, action.Order{Account: "Pete", Reason: "x"}, refusal.KindForbidden, ""},
		"a higher role":  {f.mod, action.Order{Account: "Ada", Reason: "x"}, refusal.KindForbidden, "account"},
		"oneself":        {f.admin, action.Order{Account: "Ada", Reason: "x"}, refusal.KindForbidden, "account"},
		"nobody":         {f.mod, action.Order{Account: "No\x00body", Reason: "x"}, refusal.KindNotFound, "account"},
		"no target":      {f.mod, action.Order{Reason: "x"}, refusal.KindInvalid, "account"},
		"two targets":    {f.mod, action.Order{Account: "Pete", Address: "192.0.2.1", Reason: "x"}, refusal.KindInvalid, "account"},
		"not an address": {f.mod, action.Order{Address: "192.0.2", Reason: "x"}, refusal.KindInvalid, "address"},
		"everybody":      {f.mod, action.Order{Address: "0.0.0.0/0", Reason: "x"}, refusal.KindInvalid, "address"},
		"no reason":      {f.mod, action.Order{Account: "Pete", Reason: " \u200b"}, refusal.KindInvalid, "reason"},
		"a long reason":  {f.mod, action.Order{Account: "Pete", Reason: strings.Repeat("é", action.MaxReason+1)}, refusal.KindInvalid, "reason"},
		"no time":        {f.mod, action.Order{Account: "Pete", Reason: "x", Seconds: new(int64)}, refusal.KindInvalid, "seconds"},
		"too long":       {f.mod, action.Order{Account: "Pete", Reason: "x", Seconds: new(int64(1 << 62))}, refusal.KindInvalid, "seconds"},
	} {
		f.refused(name, c.kind, c.field, failure(action.Ban.Run(ctx, c.by, 0, c.order)))
	}
	f.refused("kicking a higher role", refusal.KindForbidden, "character", failure(action.Kick.Run(ctx, f.mod, 0, action.KickInput{Character: "Ada", Reason: "x"})))
	f.refused("kicking someone offline", refusal.KindConflict, "character", failure(action.Kick.Run(ctx, f.mod, 0, action.KickInput{Character: "Pete", Reason: "x"})))
	if n := f.count("sanctions") + f.count("server_commands") + f.count("audit_log"); n != 0 {
		t.Errorf("%d rows were left", n)
	}

	mute := must(action.Mute.Run(ctx, f.admin, 0, action.Order{Account: "Mona", Reason: "x"}))
	f.refused("lifting one's own mute", refusal.KindForbidden, "", failure(action.Lift.Run(ctx, f.mod, mute.SanctionID, struct{}{})))
}

func TestASanctionNeedsItsAuditEntry(t *testing.T) {
	f := setUp(t)
	f.exec("ALTER TABLE audit_log ADD CHECK (action <> 'ban')")
	if _, err := action.Ban.Run(t.Context(), f.mod, 0, action.Order{Account: "Pete", Reason: "x"}); err == nil {
		t.Fatal("the ban succeeded without its entry")
	}
	if n := f.count("sanctions") + f.count("server_commands"); n != 0 {
		t.Errorf("%d rows were left", n)
	}
}

func TestAnAdminAlwaysRemains(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.refused("the last admin steps down", refusal.KindConflict, "role", failure(action.SetRole.Run(ctx, f.admin, f.admin.ID, action.RoleInput{Role: rules.Viewer})))

	admins := [2]action.Staff{f.admin, f.add("Abe", rules.Admin)}
	var errs [2]error
	var both sync.WaitGroup
	for i, admin := range admins {
		both.Go(func() {
			_, errs[i] = action.Ban.Run(ctx, admin, 0, action.Order{Account: admins[1-i].Username, Reason: "coup"})
		})
	}
	both.Wait()
	if (errs[0] == nil) == (errs[1] == nil) {
		t.Fatalf("two admins ban each other: %v", errs)
	}
	winner := admins[0]
	if errs[0] != nil {
		winner = admins[1]
	}
	f.refused("leaving only a banned admin", refusal.KindConflict, "role", failure(action.SetRole.Run(ctx, winner, winner.ID, action.RoleInput{Role: rules.Player})))
}

func TestChatRetention(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.exec(`INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT now() - days * interval '1 day', 'main', 'isle', 'zone', 1, 1, 'Pete', 'hi' FROM unnest('{0, 6, 8, 400}'::int[]) days`)
	for _, step := range []struct {
		days int32
		left int
	}{{0, 4}, {7, 2}} {
		if _, err := action.SetPolicy.Run(ctx, f.admin, 0, action.Policy{ChatRetentionDays: &step.days}); err != nil {
			t.Fatal(err)
		}
		if err := moderation.Sweep(ctx, f.pool); err != nil || f.count("chat_log") != step.left {
			t.Errorf("keeping %d days left %d lines (%v), want %d", step.days, f.count("chat_log"), err, step.left)
		}
	}
}

func TestTheAuditLogIsAppendOnly(t *testing.T) {
	f := setUp(t)
	must(action.Broadcast.Run(t.Context(), f.mod, 0, struct{ Text string }{"hello"}))
	for _, sql := range []string{"UPDATE audit_log SET actor = ''", "DELETE FROM audit_log", "TRUNCATE audit_log"} {
		if _, err := f.pool.Exec(t.Context(), sql); err == nil {
			t.Errorf("%s succeeded", sql)
		}
	}
}

func TestCase29NobodyIsTakenForALookAlike(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.add("Arnie", rules.Player)
	f.refused("ban", refusal.KindNotFound, "account", failure(action.Ban.Run(ctx, f.mod, 0, action.Order{Account: "Amie", Reason: "x"})))
	f.refused("kick", refusal.KindNotFound, "character", failure(action.Kick.Run(ctx, f.mod, 0, action.KickInput{Character: "Amie", Reason: "x"})))
	must(action.Ban.Run(ctx, f.mod, 0, action.Order{Account: "ARNIE", Reason: "x"}))
	if found := must(moderation.Sanctions(ctx, f.pool, moderation.SanctionFilter{Query: lookup.Query{Search: "Amie", Limit: 10}})); len(found) != 0 {
		t.Errorf("Amie has the sanctions %+v", found)
	}
}

func TestCase32ABanOnAnIPv6AddressHoldsForItsHousehold(t *testing.T) {
	f := setUp(t)
	must(action.Ban.Run(t.Context(), f.mod, 0, action.Order{Address: "2001:db8:1:2::5", Reason: "x"}))
	if f.standing(f.player, "2001:db8:1:2:a:b:c:d").Ban == nil || f.standing(f.player, "2001:db8:1:3::5").Ban != nil {
		t.Error("the ban is not on exactly the /64")
	}
	if f.count("audit_log WHERE target = '2001:db8:1:2::/64'") != 1 {
		t.Error("the audit log does not name the range")
	}
}
