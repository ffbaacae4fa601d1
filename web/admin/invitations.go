package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/admin/action"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

type invitationPages struct{ db store.DBTX }

// Reading a code is as good as making one, so it takes the same role.
func (p invitationPages) route(rt router) {
	rt.page(action.Invite.Role, "/invitations", p.page)
	rt.api(action.Invite.Role, "/invitations", frame.AsJSON(p.invitations))
}

func (p invitationPages) invitations(r *http.Request) (views.List[account.Invitation], error) {
	return list(r, func(i account.Invitation) int64 { return i.ID }, func(q lookup.Query) ([]account.Invitation, error) {
		return account.Invitations(r.Context(), p.db, q.Search, q.Before(), q.Limit)
	})
}

func (p invitationPages) page(r *http.Request, sent *views.Form) (templ.Component, error) {
	policy, err := account.ReadPolicy(r.Context(), p.db)
	if err != nil {
		return nil, err
	}
	invitations, err := p.invitations(r)
	return view.Invitations(invitations, policy.Registration, sent.For("invite")), err
}
