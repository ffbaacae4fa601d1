package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
)

func logFilter(r *http.Request, q directory.Query) (moderation.LogFilter, error) {
	query := fields{values: r.URL.Query()}
	filter := moderation.LogFilter{
		Query: q, AccountID: ownerID(r, &query),
		Since: query.time("since", 0), Until: query.time("until", 1), // the last day counts whole
	}
	return filter, query.err
}

func (p *Panel) chat(r *http.Request) (views.List[moderation.Line], error) {
	return list(r, func(l moderation.Line) int64 { return l.ID }, func(q directory.Query) ([]moderation.Line, error) {
		filter, err := logFilter(r, q)
		if err != nil {
			return nil, err
		}
		return moderation.ChatLog(r.Context(), p.site.Pool, moderation.ChatFilter{
			LogFilter: filter, Channel: r.URL.Query().Get("channel"), Speaker: r.URL.Query().Get("speaker"),
		})
	})
}

func (p *Panel) chatPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	owner, err := p.owner(r)
	if err != nil {
		return nil, err
	}
	lines, err := p.chat(r)
	return view.Chat(owner, lines, p.content), err
}

func entryID(e moderation.Entry) int64 { return e.ID }

func (p *Panel) auditEntries(r *http.Request, q directory.Query) ([]moderation.Entry, error) {
	filter, err := logFilter(r, q)
	if err != nil {
		return nil, err
	}
	return moderation.AuditLog(r.Context(), p.site.Pool, moderation.AuditFilter{
		LogFilter: filter, Actor: r.URL.Query().Get("actor"), Action: r.URL.Query().Get("action"),
	})
}

func (p *Panel) audit(r *http.Request) (views.List[moderation.Entry], error) {
	return list(r, entryID, func(q directory.Query) ([]moderation.Entry, error) { return p.auditEntries(r, q) })
}

func (p *Panel) auditPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	owner, err := p.owner(r)
	if err != nil {
		return nil, err
	}
	entries, err := p.audit(r)
	return view.Audit(owner, entries), err
}
