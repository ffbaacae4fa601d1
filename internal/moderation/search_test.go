package moderation_test

import (
	"slices"
	"testing"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// The ids are far apart, so that matches lie in runs of every size.
func TestPagedSearchFindsWhatAScanFinds(t *testing.T) {
	t.Parallel()
	pool, ctx := dbtest.New(t), t.Context()
	must(pool.Exec(ctx, `INSERT INTO chat_log (id, at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT n * n * 3, '2030-01-01Z'::timestamptz + n * interval '1 hour', 'main', 'isle',
		       (ARRAY['local', 'zone', 'world'])[n % 3 + 1], n % 7 + 1, 1, 'Name' || n % 5,
		       'Hello, ' || CASE WHEN n % 97 = 1 THEN 'RARE!' WHEN n % 11 = 0 THEN '金を売ります' ELSE 'rarely' END
		FROM generate_series(1, 600) n`))
	day := time.Date(2030, 1, 10, 0, 0, 0, 0, time.UTC)
	words := func(search string) moderation.LogFilter {
		return moderation.LogFilter{Query: lookup.Query{Search: search}}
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
		want := must(pgx.CollectRows(must(pool.Query(ctx, "SELECT id FROM chat_log WHERE "+where+" ORDER BY id DESC")), pgx.RowTo[int64]))
		var got []int64
		for filter.Limit = 25; ; filter.After = got[len(got)-1] {
			page := must(moderation.ChatLog(ctx, pool, filter))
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

func TestCase33AWordIsFoundWhateverTouchesIt(t *testing.T) {
	t.Parallel()
	pool, ctx := dbtest.New(t), t.Context()
	found := map[string][]string{
		"scammer": {
			"you scammer😡", "😡scammer", "❤\ufe0fscammer1\ufe0f\u20e3", "_scammer_", "scammer's", "gold-SCAMMER…", "scammer™", "~scammer~",
			"¡scammer‼", "scammer123", "ｓｃａｍｍｅｒ！", "scammerです", "scammer는", "тыscammer", "\u200fscammer؟", "scammer\u030d",
		},
		"мошенник":  {"ты МОШЕННИК😡", "мошенник—да", "мошенникxd"},
		"απατεώνας": {"ΑΠΑΤΕΏΝΑΣ·"},
		"محتال":     {"يا محتال،", "مُحْتـال😡"},
		"धोखेबाज":   {"तुम धोखेबाज।"},
		"사기꾼":       {"너 사기꾼이야ㅋㅋ"},
		"サギ":        {"ｻｷﾞだ😡"},
		"ขี้โกง":    {"คนขี้โกง😡"},
		"zoë":       {"Zoë😡"},
		"bot1":      {"bot1!"},
		"scam":      nil, "zo": nil, "😡": nil,
	}
	lines := []string{"scammers", "bot2 1", "bot12"}
	for _, some := range found {
		lines = append(lines, some...)
	}
	must(pool.Exec(ctx, `INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT now(), 'main', 'isle', 'zone', 1, 1, 'Pete', unnest($1::text[])`, lines))
	must(pool.Exec(ctx, `INSERT INTO audit_log (actor, action, detail) SELECT 'Ada', 'ban', unnest($1::text[])`, lines))
	for word, want := range found {
		filter := moderation.LogFilter{Query: lookup.Query{Reader: rules.Admin, Search: word, Limit: 100}}
		var got []string
		for _, line := range slices.Backward(must(moderation.ChatLog(ctx, pool, moderation.ChatFilter{LogFilter: filter}))) {
			got = append(got, line.Text)
		}
		if entries := must(moderation.AuditLog(ctx, pool, moderation.AuditFilter{LogFilter: filter})); !slices.Equal(got, want) || len(entries) != len(want) {
			t.Errorf("%s finds %d audit entries and the lines %q, want %q", word, len(entries), got, want)
		}
	}

	var signs []string
	for r := range rune(unicode.MaxRune) {
		if unicode.In(r, unicode.P, unicode.S, unicode.Z) {
			signs = append(signs, string(r))
		}
	}
	const joining = `SELECT s FROM unnest($1::text[]) s WHERE search_words('é' || s || 'ж') <> '{é,ж}'`
	if wrong := must(pgx.CollectRows(must(pool.Query(ctx, joining, signs)), pgx.RowTo[string])); len(wrong) > 0 {
		t.Errorf("these signs do not end a word: %+q", wrong)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
