package admin

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/admin/action"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// logPages are the chat log, the audit log and the sanctions: everybody's, or as
// tabs of one account.
type logPages struct {
	db      store.DBTX
	content *gameinfo.Catalog
	log     *slog.Logger
	// actions are the names that the audit log may have.
	actions []string
}

func (p logPages) route(rt router) {
	for _, prefix := range []string{"", "/accounts/{id}"} {
		rt.page(rules.Viewer, prefix+"/chat", p.chatPage)
		rt.get(rules.Viewer, view.LivePrefix+prefix+"/chat", rt.streams.serve(p.chatPage, bySession))
		rt.page(rules.Viewer, prefix+"/sanctions", p.sanctionsPage)
		rt.page(rules.Viewer, prefix+"/audit", p.auditPage)
		rt.get(rules.Viewer, prefix+"/audit.csv", p.exportAudit)
	}
	rt.livePage(rules.Moderator, "/console", p.consolePage)
	rt.api(rules.Viewer, "/chat", frame.AsJSON(p.chat))
	rt.api(rules.Viewer, "/sanctions", frame.AsJSON(p.sanctions))
	rt.api(rules.Viewer, "/audit", frame.AsJSON(p.audit))
	rt.api(rules.Viewer, "/audit.csv", p.exportAudit)
}

type filters struct {
	AccountID int64 `json:"account_id"`
	InForce   bool  `json:"in_force"`
}

// readFilters takes the account from the path if it is there, and else from the query.
func readFilters(r *http.Request) (f filters, err error) {
	err = frame.DecodeForm(r.URL.Query(), &f)
	f.AccountID = cmp.Or(frame.ID(r, "id"), f.AccountID)
	return f, err
}

func logFilter(r *http.Request, q lookup.Query) (moderation.LogFilter, error) {
	f, err := readFilters(r)
	since, badSince := readTime(r, "since", 0)
	until, badUntil := readTime(r, "until", 1) // the last day counts whole
	return moderation.LogFilter{Query: q, AccountID: f.AccountID, Since: since, Until: until}, cmp.Or(err, badSince, badUntil)
}

// readTime reads a moment from the query, or a UTC day, to whose start it adds days.
func readTime(r *http.Request, name string, days int) (time.Time, error) {
	s := strings.TrimSpace(r.URL.Query().Get(name))
	if day, err := time.Parse(time.DateOnly, s); err == nil {
		return day.AddDate(0, 0, days), nil
	}
	moment, err := time.Parse(time.RFC3339, s)
	if err != nil && s != "" {
		return moment, refusal.Invalid(name, "Give "+name+" as a day such as 2030-01-31, or an RFC 3339 time.")
	}
	return moment, nil
}

func entryID(e moderation.Entry) int64 { return e.ID }

func (p logPages) auditEntries(r *http.Request, q lookup.Query) ([]moderation.Entry, error) {
	filter, err := logFilter(r, q)
	if err != nil {
		return nil, err
	}
	return moderation.AuditLog(r.Context(), p.db, moderation.AuditFilter{
		LogFilter: filter, Actor: r.URL.Query().Get("actor"), Action: r.URL.Query().Get("action"), Recused: recused(r),
	})
}

func (p logPages) audit(r *http.Request) (views.List[moderation.Entry], error) {
	return list(r, entryID, func(q lookup.Query) ([]moderation.Entry, error) { return p.auditEntries(r, q) })
}

func (p logPages) auditPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	a, err := owner(r, p.db)
	if err != nil {
		return nil, err
	}
	entries, err := p.audit(r)
	return view.Audit(a, entries, p.actions), err
}

// consolePage takes the console's history from the audit log.
func (p logPages) consolePage(r *http.Request, sent *views.Form) (templ.Component, error) {
	runs, err := list(r, entryID, func(q lookup.Query) ([]moderation.Entry, error) {
		return moderation.AuditLog(r.Context(), p.db, moderation.AuditFilter{
			LogFilter: moderation.LogFilter{Query: q}, Action: action.Console.Name,
		})
	})
	return view.Console(runs, sent), err
}

func (p logPages) sanctions(r *http.Request) (views.List[moderation.Record], error) {
	return list(r, func(s moderation.Record) int64 { return s.ID }, func(q lookup.Query) ([]moderation.Record, error) {
		f, err := readFilters(r)
		if err != nil {
			return nil, err
		}
		return moderation.Sanctions(r.Context(), p.db, moderation.SanctionFilter{Query: q, AccountID: f.AccountID, InForce: f.InForce})
	})
}

func (p logPages) sanctionsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	a, err := owner(r, p.db)
	if err != nil {
		return nil, err
	}
	sanctions, err := p.sanctions(r)
	return view.Sanctions(a, sanctions), err
}
