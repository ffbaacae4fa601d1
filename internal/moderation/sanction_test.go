package moderation_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

func TestCase14TimedBanEndsAndMuteHolds(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	must(f.mod.Impose(ctx, moderation.Ban, moderation.Order{Account: "pete", Reason: "speed\nhack", Seconds: new(int64(60))}))
	must(f.mod.Impose(ctx, moderation.Mute, moderation.Order{Account: "Pete", Reason: "spam"}))

	if ban := f.standing(f.player, "").Ban; ban == nil || !strings.HasSuffix(ban.Message(), "UTC: speed hack") {
		t.Fatalf("ban = %+v", ban)
	}
	f.exec("UPDATE sanctions SET ends_at = ends_at - interval '61 seconds'")
	if s := f.standing(f.player, ""); s.Ban != nil || s.Mute == nil || s.Mute.Message() != "You are muted permanently: spam" {
		t.Errorf("after 61 s: ban %+v, mute %+v", s.Ban, s.Mute)
	}

	log := must(moderation.AuditLog(ctx, f.pool, moderation.AuditFilter{
		LogFilter: moderation.LogFilter{Query: directory.Query{Limit: 10}, AccountID: f.player.ID},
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
	forever := must(f.mod.Impose(ctx, moderation.Ban, moderation.Order{Account: "Pete", Reason: "long"}))
	must(f.mod.Impose(ctx, moderation.Ban, moderation.Order{Account: "Pete", Reason: "short", Seconds: new(int64(3600))}))
	if got := f.standing(f.player, "").Ban.Reason; got != "long" {
		t.Errorf("reason = %q", got)
	}
	must(f.mod.Lift(ctx, forever.SanctionID))
	if got := f.standing(f.player, "").Ban.Reason; got != "short" {
		t.Errorf("reason after lifting = %q", got)
	}
	f.refused("lifting twice", refusal.KindConflict, "", failure(f.mod.Lift(ctx, forever.SanctionID)))

	filter := moderation.SanctionFilter{Query: directory.Query{Search: "PETE", Limit: 10}}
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
		must(f.mod.Impose(ctx, moderation.Ban, moderation.Order{Address: address, Reason: "bots"}))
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
	found := must(moderation.Sanctions(ctx, f.pool, moderation.SanctionFilter{Query: directory.Query{Search: "203.0.113.9", Limit: 10}}))
	if len(found) != 1 || found[0].Target() != "203.0.113.0/24" {
		t.Errorf("search by address = %+v", found)
	}
}

func TestRefusedSanctionsLeaveNothing(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	for name, c := range map[string]struct {
		by    moderation.Staff
		order moderation.Order
		kind  refusal.Kind
		field string
	}{
		"by a viewer":    {f.viewer, moderation.Order{Account: "Pete", Reason: "x"}, refusal.KindForbidden, ""},
		"a higher role":  {f.mod, moderation.Order{Account: "Ada", Reason: "x"}, refusal.KindForbidden, "account"},
		"oneself":        {f.admin, moderation.Order{Account: "Ada", Reason: "x"}, refusal.KindForbidden, "account"},
		"nobody":         {f.mod, moderation.Order{Account: "No\x00body", Reason: "x"}, refusal.KindNotFound, "account"},
		"no target":      {f.mod, moderation.Order{Reason: "x"}, refusal.KindInvalid, "account"},
		"two targets":    {f.mod, moderation.Order{Account: "Pete", Address: "192.0.2.1", Reason: "x"}, refusal.KindInvalid, "account"},
		"not an address": {f.mod, moderation.Order{Address: "192.0.2", Reason: "x"}, refusal.KindInvalid, "address"},
		"everybody":      {f.mod, moderation.Order{Address: "0.0.0.0/0", Reason: "x"}, refusal.KindInvalid, "address"},
		"no reason":      {f.mod, moderation.Order{Account: "Pete", Reason: " \u200b"}, refusal.KindInvalid, "reason"},
		"a long reason":  {f.mod, moderation.Order{Account: "Pete", Reason: strings.Repeat("é", moderation.MaxReason+1)}, refusal.KindInvalid, "reason"},
		"no time":        {f.mod, moderation.Order{Account: "Pete", Reason: "x", Seconds: new(int64)}, refusal.KindInvalid, "seconds"},
		"too long":       {f.mod, moderation.Order{Account: "Pete", Reason: "x", Seconds: new(int64(1 << 62))}, refusal.KindInvalid, "seconds"},
	} {
		f.refused(name, c.kind, c.field, failure(c.by.Impose(ctx, moderation.Ban, c.order)))
	}
	f.refused("kicking a higher role", refusal.KindForbidden, "character", failure(f.mod.Kick(ctx, "Ada", "x")))
	f.refused("kicking someone offline", refusal.KindConflict, "character", failure(f.mod.Kick(ctx, "Pete", "x")))
	if n := f.count("sanctions") + f.count("server_commands") + f.count("audit_log"); n != 0 {
		t.Errorf("%d rows were left", n)
	}

	mute := must(f.admin.Impose(ctx, moderation.Mute, moderation.Order{Account: "Mona", Reason: "x"}))
	f.refused("lifting one's own mute", refusal.KindForbidden, "", failure(f.mod.Lift(ctx, mute.SanctionID)))
}

func TestASanctionNeedsItsAuditEntry(t *testing.T) {
	f := setUp(t)
	f.exec("ALTER TABLE audit_log ADD CHECK (action <> 'ban')")
	if _, err := f.mod.Impose(t.Context(), moderation.Ban, moderation.Order{Account: "Pete", Reason: "x"}); err == nil {
		t.Fatal("the ban succeeded without its entry")
	}
	if n := f.count("sanctions") + f.count("server_commands"); n != 0 {
		t.Errorf("%d rows were left", n)
	}
}

func TestAnAdminAlwaysRemains(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.refused("the last admin steps down", refusal.KindConflict, "role", failure(f.admin.SetRole(ctx, f.admin.ID, account.Viewer)))

	admins := [2]moderation.Staff{f.admin, f.add("Abe", account.Admin)}
	var errs [2]error
	var both sync.WaitGroup
	for i, admin := range admins {
		both.Go(func() {
			_, errs[i] = admin.Impose(ctx, moderation.Ban, moderation.Order{Account: admins[1-i].Username, Reason: "coup"})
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
	f.refused("leaving only a banned admin", refusal.KindConflict, "role", failure(winner.SetRole(ctx, winner.ID, account.Player)))
}
