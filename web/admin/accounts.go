package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/plugins"
)

// accountPages are the list of accounts, and each account's own tabs.
type accountPages struct {
	db      store.DBTX
	content *gameinfo.Catalog
	plugins *plugins.Routes
}

func (p accountPages) route(rt router) {
	rt.page(rules.Viewer, "/accounts", frame.AsPage(p.accounts, view.Accounts))
	rt.page(rules.Viewer, "/accounts/{id}", p.accountPage)
	rt.page(lookup.PersonalDataRole, "/accounts/{id}/logins", p.loginsPage)
	rt.page(rules.Viewer, "/accounts/{id}/notes", p.notesPage)
	rt.api(rules.Viewer, "/accounts", frame.AsJSON(p.accounts))
	rt.api(rules.Viewer, "/accounts/{id}", frame.AsJSON(p.account))
	rt.api(lookup.PersonalDataRole, "/accounts/{id}/logins", ofAccount(p.db, frame.AsJSON(p.logins)))
	rt.api(lookup.PersonalDataRole, "/accounts/{id}/linked-logins", frame.AsJSON(p.linkedLogins))
	rt.api(rules.Viewer, "/accounts/{id}/notes", ofAccount(p.db, frame.AsJSON(p.notes)))
}

// shownInForce is how many sanctions an account's first tab lists.
const shownInForce = 20

func (p accountPages) accounts(r *http.Request) (views.List[lookup.Account], error) {
	return list(r, func(a lookup.Account) int64 { return a.ID }, func(q lookup.Query) ([]lookup.Account, error) {
		var filter struct{ Staff bool }
		if err := frame.DecodeForm(r.URL.Query(), &filter); err != nil {
			return nil, err
		} else if filter.Staff {
			return lookup.Staff(r.Context(), p.db, q)
		}
		return lookup.Accounts(r.Context(), p.db, q)
	})
}

func (p accountPages) account(r *http.Request) (lookup.Account, error) {
	return lookup.AccountByID(r.Context(), p.db, frame.ID(r, "id"), roleOf(r))
}

func (p accountPages) accountPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	a, err := p.account(r)
	if err != nil {
		return nil, err
	}
	characters, err := lookup.CharactersOf(r.Context(), p.db, a.ID, roleOf(r))
	if err != nil {
		return nil, err
	}
	inForce, err := moderation.Sanctions(r.Context(), p.db, moderation.SanctionFilter{
		Query: lookup.Query{Limit: shownInForce}, AccountID: a.ID, InForce: true,
	})
	return view.Account(a, characters, inForce, p.content, p.plugins.Sections(r, gameinfo.AccountPath), sent), err
}

func (p accountPages) logins(r *http.Request) (views.List[lookup.Login], error) {
	return list(r, func(l lookup.Login) int64 { return l.ID }, func(q lookup.Query) ([]lookup.Login, error) {
		return lookup.Logins(r.Context(), p.db, frame.ID(r, "id"), q)
	})
}

func (p accountPages) loginsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	a, err := p.account(r)
	if err != nil {
		return nil, err
	}
	linked, err := account.Logins(r.Context(), p.db, a.Account)
	if err != nil {
		return nil, err
	}
	logins, err := p.logins(r)
	return view.Logins(a, linked, logins), err
}

func (p accountPages) linkedLogins(r *http.Request) (list views.List[account.LinkedLogin], err error) {
	a, err := p.account(r)
	if err == nil {
		list.Items, err = account.Logins(r.Context(), p.db, a.Account)
	}
	return list, err
}

func (p accountPages) notes(r *http.Request) (views.List[moderation.Note], error) {
	return list(r, func(n moderation.Note) int64 { return n.ID }, func(q lookup.Query) ([]moderation.Note, error) {
		return moderation.Notes(r.Context(), p.db, frame.ID(r, "id"), q)
	})
}

func (p accountPages) notesPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	a, err := p.account(r)
	if err != nil {
		return nil, err
	}
	notes, err := p.notes(r)
	return view.Notes(a, notes, sent), err
}
