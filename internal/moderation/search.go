package moderation

import (
	"context"
	"math"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// A LogFilter is what searches of the chat log and of the audit log share. Its
// search is whole words, all of which must occur, in any order and case.
type LogFilter struct {
	lookup.Query
	AccountID int64
	// Since is inclusive and Until is not. Either may be zero.
	Since, Until time.Time
}

// runShifts are the sizes, as powers of two, of the runs of ids under which the
// schema's search_runs indexes each row. The long ones come twice, since a
// search may begin just after the start of the first.
var runShifts = []int{9, 12, 15, 15, 18, 18, wholeLog}

const wholeLog = 63

type span struct{ First, Last, Newest int64 }

type searchParams struct {
	RowLimit            int32
	Words, Tags         []string
	Before, Oldest, Run int64
}

// logQueries are the queries that each log has.
type logQueries[Row any] struct {
	span   func(since, until time.Time) (span, error)
	newest func(searchParams) ([]Row, error)
	search func(searchParams) ([]Row, error)
}

// find returns the newest rows that pass f and have every tag with a value.
func (l logQueries[Row]) find(ctx context.Context, q *store.Queries, f LogFilter, tags map[string]string) ([]Row, error) {
	p := searchParams{Words: []string{}, Before: f.Before(), RowLimit: f.Limit}
	if search := text.Clean(f.Search); search != "" {
		words, err := q.SearchWords(ctx, search)
		if err != nil || len(words) == 0 {
			return nil, err
		}
		p.Words = words
	}
	if f.AccountID != 0 {
		tags["account"] = strconv.FormatInt(f.AccountID, 10)
	}
	for name, value := range tags {
		if value = text.Clean(value); value != "" {
			p.Tags = append(p.Tags, name+":"+value)
		}
	}

	// Ids rise with time, so a span of time is a span of ids.
	ids, err := l.span(f.Since, f.Until)
	if err != nil {
		return nil, err
	}
	p.Before = min(p.Before, ids.Newest+1)
	if !f.Until.IsZero() {
		p.Before = min(p.Before, ids.Last+1)
	}
	if !f.Since.IsZero() {
		if p.Oldest = ids.First; ids.First == 0 {
			p.Oldest = math.MaxInt64
		}
	}
	if len(p.Words) == 0 && p.Tags == nil {
		return l.newest(p)
	}

	// Look back through ever longer runs. A common word fills the page from a short
	// one, and a rare word has few matches in a long one, so neither reads many rows.
	var rows []Row
	for _, shift := range runShifts {
		if p.RowLimit == 0 || p.Before <= max(p.Oldest, 1) {
			break
		}
		run := (p.Before - 1) >> shift
		if p.Run = 0; shift != wholeLog {
			p.Run = run*64 + int64(shift)
		}
		found, err := l.search(p)
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
		p.Before, p.RowLimit = run<<shift, p.RowLimit-int32(len(found))
	}
	return rows, nil
}
