package moderation_test

import (
	"net/netip"
	"testing"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestWhatSchema11StoredFollowsTodaysRules(t *testing.T) {
	t.Parallel()
	pool, ctx := dbtest.Connect(t, dbtest.URLAt(t, 11)), t.Context()
	// So many lines that the search uses the index, and does not compute their words afresh.
	must(pool.Exec(ctx, `
		INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT now(), 'main', 'isle', 'zone', 1, 1, 'Pete', CASE n WHEN 7 THEN 'you scammer😡' ELSE 'hello' END FROM generate_series(1, 2000) n;
		ANALYZE chat_log;
		INSERT INTO sanctions (kind, addresses, reason, issued_by) VALUES ('ban', '2001:db8::5', 'x', 'Ada'), ('ban', '192.0.2.1', 'x', 'Ada');
		INSERT INTO server_commands (id, kind, arguments, status, result) VALUES (1, 'recheck', '{}', 'done', 'In force. Nobody it concerns was online.');
		INSERT INTO audit_log (actor, action, command_id) VALUES ('Ada', 'lift', 1)`))
	if _, _, err := postgres.Migrate(ctx, pool); err != nil {
		t.Fatal(err)
	}

	search := moderation.LogFilter{Query: lookup.Query{Search: "scammer", Limit: 10}}
	if lines := must(moderation.ChatLog(ctx, pool, moderation.ChatFilter{LogFilter: search})); len(lines) != 1 {
		t.Errorf("the search finds %+v", lines)
	}
	for address, banned := range map[string]bool{"2001:db8::6": true, "2001:db8:0:1::5": false, "192.0.2.1": true, "192.0.2.2": false} {
		if got := must(moderation.StandingOf(ctx, pool, 0, netip.MustParseAddr(address))).Ban != nil; got != banned {
			t.Errorf("%s: banned = %t", address, got)
		}
	}
	search.Search = ""
	if log := must(moderation.AuditLog(ctx, pool, moderation.AuditFilter{LogFilter: search})); log[0].Result != "Lifted. Nobody it concerns was online." {
		t.Errorf("the lift says %q", log[0].Result)
	}
}
