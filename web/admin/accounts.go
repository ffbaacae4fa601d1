package admin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// shownInForce is how many sanctions an account's first tab lists.
const shownInForce = 20

func (p *Panel) accounts(r *http.Request) (views.List[directory.Account], error) {
	return list(r, func(a directory.Account) int64 { return a.ID }, func(q directory.Query) ([]directory.Account, error) {
		query := fields{values: r.URL.Query()}
		if staff := query.bool("staff"); query.err != nil {
			return nil, query.err
		} else if staff {
			return directory.Staff(r.Context(), p.site.Pool, q)
		}
		return directory.Accounts(r.Context(), p.site.Pool, q)
	})
}

func (p *Panel) accountsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	accounts, err := p.accounts(r)
	return view.Accounts(accounts), err
}

func (p *Panel) account(r *http.Request) (directory.Account, error) {
	return directory.AccountByID(r.Context(), p.site.Pool, frame.ID(r, "id"))
}

// ofAccount serves a list of the path's account, and refuses an id that is no
// account's, for which the list would merely be empty.
func (p *Panel) ofAccount(serve frame.Handler) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if _, err := p.account(r); err != nil {
			return err
		}
		return serve(w, r)
	}
}

// owner returns the account whose tab r asks for, or nil if r is for everybody's list.
func (p *Panel) owner(r *http.Request) (*directory.Account, error) {
	if chi.URLParam(r, "id") == "" {
		return nil, nil //nolint:nilnil // No owner is an answer.
	}
	owner, err := p.account(r)
	return &owner, err
}

// ownerID returns the account that a list is limited to, by its path or its query, or 0.
func ownerID(r *http.Request, query *fields) int64 {
	if id := frame.ID(r, "id"); id != 0 {
		return id
	}
	return orZero(query.int64("account_id"))
}

func (p *Panel) describeAccount(r *http.Request) (a view.AccountPage, err error) {
	if a.Account, err = p.account(r); err != nil {
		return a, err
	}
	if a.Characters, err = directory.CharactersOf(r.Context(), p.site.Pool, a.ID); err != nil {
		return a, err
	}
	a.InForce, err = moderation.Sanctions(r.Context(), p.site.Pool, moderation.SanctionFilter{
		Query: directory.Query{Limit: shownInForce}, AccountID: a.ID, InForce: true,
	})
	return a, err
}

func (p *Panel) accountPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	a, err := p.describeAccount(r)
	return view.Account(a, p.content, sent), err
}

func (p *Panel) logins(r *http.Request) (views.List[directory.Login], error) {
	return list(r, func(l directory.Login) int64 { return l.ID }, func(q directory.Query) ([]directory.Login, error) {
		return directory.Logins(r.Context(), p.site.Pool, frame.ID(r, "id"), q)
	})
}

func (p *Panel) loginsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	owner, err := p.account(r)
	if err != nil {
		return nil, err
	}
	logins, err := p.logins(r)
	return view.Logins(owner, logins), err
}

func (p *Panel) notes(r *http.Request) (views.List[moderation.Note], error) {
	return list(r, func(n moderation.Note) int64 { return n.ID }, func(q directory.Query) ([]moderation.Note, error) {
		return moderation.Notes(r.Context(), p.site.Pool, frame.ID(r, "id"), q)
	})
}

func (p *Panel) notesPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	owner, err := p.account(r)
	if err != nil {
		return nil, err
	}
	notes, err := p.notes(r)
	return view.Notes(owner, notes, sent), err
}

func (p *Panel) writeNote(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "note")
	if _, err := p.staff(r).AddNote(r.Context(), frame.ID(r, "id"), form.Get("text")); err != nil {
		return refuse(w, r, form, err, p.notesPage)
	}
	return frame.Done(w, r, r.URL.Path, "The note is added.")
}

func (p *Panel) addNote(w http.ResponseWriter, r *http.Request) error {
	var body struct{ Text string }
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	note, err := p.staff(r).AddNote(r.Context(), frame.ID(r, "id"), body.Text)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusCreated, note)
}

func roleForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	return staff.SetRole(r.Context(), frame.ID(r, "id"), account.Role(form.Get("role")))
}

func roleCall(r *http.Request, staff moderation.Staff, body struct{ Role account.Role }) (moderation.Receipt, error) {
	return staff.SetRole(r.Context(), frame.ID(r, "id"), body.Role)
}

func endSessions(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return none(staff.EndSessions(r.Context(), frame.ID(r, "id")))
}

func disableTOTP(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return none(staff.DisableTOTP(r.Context(), frame.ID(r, "id")))
}

type resetLink struct {
	URL string `json:"url"`
}

func (p *Panel) resetLink(r *http.Request) (resetLink, error) {
	token, err := p.staff(r).IssueReset(r.Context(), frame.ID(r, "id"))
	return resetLink{URL: p.portalURL + "/reset?token=" + token}, err
}

// showResetLink answers with the link itself: a redirect would have to store it.
func (p *Panel) showResetLink(w http.ResponseWriter, r *http.Request) error {
	a, err := p.describeAccount(r)
	if err != nil {
		return err
	}
	link, err := p.resetLink(r)
	if err != nil {
		return err
	}
	a.ResetLink = link.URL
	return frame.Render(w, r, view.Account(a, p.content, nil))
}
