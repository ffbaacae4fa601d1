package moderation_test

import (
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
)

// The ids are far apart, so that matches lie in runs of every size.
func TestPagedSearchFindsWhatAScanFinds(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.exec(`INSERT INTO chat_log (id, at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT n * n * 3, '2030-01-01Z'::timestamptz + n * interval '1 hour', 'main', 'isle',
		       (ARRAY['local', 'zone', 'world'])[n % 3 + 1], n % 7 + 1, 1, 'Name' || n % 5,
		       'Hello, ' || CASE WHEN n % 97 = 1 THEN 'RARE!' WHEN n % 11 = 0 THEN '金を売ります' ELSE 'rarely' END
		FROM generate_series(1, 600) n`)
	day := time.Date(2030, 1, 10, 0, 0, 0, 0, time.UTC)
	words := func(search string) moderation.LogFilter {
		return moderation.LogFilter{Query: directory.Query{Search: search}}
	}

	for where, filter := range map[string]moderation.ChatFilter{
		"true":                                   {},
		"text LIKE '%RARE!'":                     {LogFilter: words("rare HELLO\x00")},
		"text LIKE '%売%'":                        {LogFilter: words("売り")},
		"false":                                  {LogFilter: words("?!")},
		"channel = 'zone' AND speaker = 'Name2'": {Channel: "zone", Speaker: "name2"},
		"account_id = 3":                         {LogFilter: moderation.LogFilter{AccountID: 3}},
		"at >= '2030-01-10Z' AND channel = 'zone'": {LogFilter: moderation.LogFilter{Since: day}, Channel: "zone"},
		"at < '2030-01-10Z'":                       {LogFilter: moderation.LogFilter{Until: day}},
		"at >= '2031-01-10Z'":                      {LogFilter: moderation.LogFilter{Since: day.AddDate(1, 0, 0)}},
	} {
		want := must(pgx.CollectRows(must(f.pool.Query(ctx, "SELECT id FROM chat_log WHERE "+where+" ORDER BY id DESC")), pgx.RowTo[int64]))
		var got []int64
		for filter.Limit = 25; ; filter.After = got[len(got)-1] {
			page := must(moderation.ChatLog(ctx, f.pool, filter))
			for _, line := range page {
				got = append(got, line.ID)
			}
			if len(page) < 25 {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", where, got, want)
		}
	}
}

func TestChatRetention(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	f.exec(`INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT now() - days * interval '1 day', 'main', 'isle', 'zone', 1, 1, 'Pete', 'hi' FROM unnest('{0, 6, 8, 400}'::int[]) days`)
	for _, step := range []struct {
		days int32
		left int
	}{{0, 4}, {7, 2}} {
		if err := f.admin.SetPolicy(ctx, moderation.Policy{ChatRetentionDays: &step.days}); err != nil {
			t.Fatal(err)
		}
		if err := moderation.Sweep(ctx, f.pool); err != nil || f.count("chat_log") != step.left {
			t.Errorf("keeping %d days left %d lines (%v), want %d", step.days, f.count("chat_log"), err, step.left)
		}
	}
}

func TestTheAuditLogIsAppendOnly(t *testing.T) {
	f := setUp(t)
	must(f.mod.Broadcast(t.Context(), "hello"))
	for _, sql := range []string{"UPDATE audit_log SET actor = ''", "DELETE FROM audit_log", "TRUNCATE audit_log"} {
		if _, err := f.pool.Exec(t.Context(), sql); err == nil {
			t.Errorf("%s succeeded", sql)
		}
	}
}
