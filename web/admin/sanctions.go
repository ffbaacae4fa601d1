package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Panel) sanctions(r *http.Request) (views.List[moderation.Record], error) {
	return list(r, func(s moderation.Record) int64 { return s.ID }, func(q directory.Query) ([]moderation.Record, error) {
		query := fields{values: r.URL.Query()}
		filter := moderation.SanctionFilter{Query: q, AccountID: ownerID(r, &query), InForce: query.bool("in_force")}
		if query.err != nil {
			return nil, query.err
		}
		return moderation.Sanctions(r.Context(), p.site.Pool, filter)
	})
}

func (p *Panel) sanctionsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	owner, err := p.owner(r)
	if err != nil {
		return nil, err
	}
	sanctions, err := p.sanctions(r)
	return view.Sanctions(owner, sanctions), err
}

// dialogPage is a page that is only a form.
func dialogPage(component func(*views.Form) templ.Component) page {
	return func(_ *http.Request, sent *views.Form) (templ.Component, error) { return component(sent), nil }
}

func sanctionDialog(kind moderation.Kind) page {
	return dialogPage(func(sent *views.Form) templ.Component { return view.SanctionDialog(kind, sent) })
}

func kickForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	return staff.Kick(r.Context(), form.Get("character"), form.Get("reason"))
}

func kickCall(r *http.Request, staff moderation.Staff, body struct{ Character, Reason string }) (moderation.Receipt, error) {
	return staff.Kick(r.Context(), body.Character, body.Reason)
}

func sanctionForm(kind moderation.Kind) formAction {
	return func(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
		f := fields{values: form.Values}
		order := moderation.Order{
			Account: form.Get("account"), Address: form.Get("address"), Reason: form.Get("reason"), Seconds: f.int64("seconds"),
		}
		if f.err != nil {
			return none(f.err)
		}
		return staff.Impose(r.Context(), kind, order)
	}
}

func sanctionCall(kind moderation.Kind) func(*http.Request, moderation.Staff, moderation.Order) (moderation.Receipt, error) {
	return func(r *http.Request, staff moderation.Staff, order moderation.Order) (moderation.Receipt, error) {
		return staff.Impose(r.Context(), kind, order)
	}
}

func lift(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return staff.Lift(r.Context(), frame.ID(r, "id"))
}
