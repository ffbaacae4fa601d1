package admin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// whisperAuditPeriod is how long one audit entry covers the same search of
// whispers. A live page repeats its search every second.
const whisperAuditPeriod = 10 * time.Minute

func (p logPages) chat(r *http.Request) (views.List[moderation.Line], error) {
	var filter moderation.ChatFilter
	lines, err := list(r, func(l moderation.Line) int64 { return l.ID }, func(q lookup.Query) (_ []moderation.Line, err error) {
		filter.Channel, filter.Speaker = r.URL.Query().Get("channel"), r.URL.Query().Get("speaker")
		if filter.LogFilter, err = logFilter(r, q); err != nil {
			return nil, err
		}
		return moderation.ChatLog(r.Context(), p.db, filter)
	})
	if slices.ContainsFunc(lines.Items, moderation.Line.Private) {
		if err := p.auditWhispers(r, filter.AccountID); err != nil {
			return views.List[moderation.Line]{}, err
		}
	}
	return lines, err
}

// auditWhispers records who is about to be shown whispers or other private lines, and
// by what search.
func (p logPages) auditWhispers(r *http.Request, accountID int64) error {
	var search []string
	for _, name := range []string{"q", "speaker", "channel", "since", "until", "cursor"} {
		if value := text.Clean(r.URL.Query().Get(name)); value != "" {
			search = append(search, fmt.Sprintf("%s=%.100s", name, value))
		}
	}
	entry := moderation.Entry{
		Actor: frame.Who(r).Username, Address: frame.Address(r), Action: moderation.ReadWhispers,
		AccountID: accountID, Detail: cmp.Or(strings.Join(search, ", "), "the newest lines"),
	}
	key := sha256.Sum256(fmt.Append(nil, frame.Who(r).SessionID, accountID, time.Now().Truncate(whisperAuditPeriod).Unix(), " ", entry.Detail))
	entry.IdempotencyKey = key[:]
	if _, found, err := moderation.Audited(r.Context(), p.db, entry.IdempotencyKey); found || err != nil {
		return err
	}
	if accountID != 0 {
		a, err := account.ByID(r.Context(), p.db, accountID)
		if err != nil {
			return err
		}
		entry.Target = a.Username
	}
	return moderation.Audit(r.Context(), p.db, entry)
}

func (p logPages) chatPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	a, err := owner(r, p.db)
	if err != nil {
		return nil, err
	}
	lines, err := p.chat(r)
	return view.Chat(a, lines, p.content), err
}
