package account

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/store"
)

// eraseFromReports removes what an account wrote in reports, and its characters' names from what
// others wrote there and said in clips. Its own rows in clips go with the account's.
func eraseFromReports(ctx context.Context, db store.DBTX, id int64) error {
	q := store.New(db)
	traces, err := q.ListTracesOfAccount(ctx, id)
	if err == nil {
		err = EraseNames(ctx, db, traces.ClipIds, traces.Names)
	}
	if err == nil {
		err = q.EraseFromReports(ctx, store.EraseFromReportsParams{AccountID: id, Pattern: namePattern(traces.Names), ClipIds: traces.ClipIds})
	}
	if err != nil {
		return fmt.Errorf("erase account %d from reports: %w", id, err)
	}
	return nil
}

// EraseNames replaces the names of a deleted account's characters in the texts and lines of clips.
func EraseNames(ctx context.Context, db store.DBTX, clipIDs []int64, names []string) error {
	if len(clipIDs) == 0 || len(names) == 0 {
		return nil
	}
	q, pattern := store.New(db), namePattern(names)
	if err := q.EraseFromClipTexts(ctx, pattern, clipIDs); err != nil {
		return err
	}
	return q.EraseFromClipLines(ctx, pattern, clipIDs)
}

// namePattern matches any of names, in PostgreSQL, except as part of a longer Latin word. Other
// scripts may have no spaces to go by. With no names it matches nothing.
func namePattern(names []string) string {
	const latin = "[0-9A-Za-zÀ-ÖØ-öø-ɏ]"
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	slices.Sort(quoted)
	return "(?<!" + latin + ")(" + cmp.Or(strings.Join(slices.Compact(quoted), "|"), "(?!)") + ")(?!" + latin + ")"
}
