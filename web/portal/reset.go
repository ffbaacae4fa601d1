package portal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/throttle"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const (
	// mailQueue is how many requests may wait for the mail server. More are refused.
	mailQueue   = 256
	mailTimeout = 30 * time.Second
)

var (
	resetRequests = throttle.Limit{Name: "forgot", Count: 20, Window: time.Hour, Message: "Too many reset links were asked for."}
	// Over this one nothing is sent and nothing is said, which would give the account away.
	resetMails = throttle.Limit{Name: "reset-mail", Count: 3, Window: time.Hour}

	errNoMail = &refusal.Error{Kind: refusal.KindConflict, Code: "no_mail", Message: pages.NoMail}
)

const resetMail = `Someone, we hope you, asked to reset the password of %s.

Choose a new one here. The link works once, for an hour:

%s/reset?token=%s

If it was not you, ignore this mail and nothing will change.
`

// requestReset only queues the request, so that neither its answer nor its time
// tells whether there is such an account.
func (p *Portal) requestReset(r *http.Request, login string) error {
	if p.mail == nil {
		return errNoMail
	}
	if login = strings.TrimSpace(login); login == "" {
		return refusal.Invalid("login", "Enter your username or your email address.")
	}
	if err := resetRequests.Take(r.Context(), p.site.Pool, frame.Address(r)); err != nil {
		return err
	}
	select {
	case p.forgotten <- login:
		return nil
	default:
		return refusal.Unavailable("Mail is held up just now. Try again in a few minutes.")
	}
}

func (p *Portal) mailResetLinks(ctx context.Context, login string) error {
	ctx, cancel := context.WithTimeout(ctx, mailTimeout)
	defer cancel()
	accounts, err := account.Reachable(ctx, p.site.Pool, login)
	for _, a := range accounts {
		err = errors.Join(err, p.mailResetLink(ctx, a))
	}
	return err
}

func (p *Portal) mailResetLink(ctx context.Context, a account.Account) error {
	if err := resetMails.Take(ctx, p.site.Pool, a.ID); err != nil {
		if _, over := refusal.As(err); over {
			return nil
		}
		return err
	}
	token, err := account.IssueReset(ctx, p.site.Pool, a.ID)
	if err != nil {
		return err
	}
	return p.mail.Send(ctx, a.Email, p.site.Look.Name+": reset your password", fmt.Sprintf(resetMail, a.Username, p.site.URL, token))
}

func (p *Portal) forgotPage(w http.ResponseWriter, r *http.Request) error {
	return frame.Render(w, r, pages.Forgot(views.NewForm("forgot"), p.mail != nil))
}

func (p *Portal) forgot(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "forgot")
	if err := p.requestReset(r, form.Get("login")); err != nil {
		return frame.Refuse(w, r, form, err, pages.Forgot(form, p.mail != nil))
	}
	return frame.Done(w, r, "/login", "If that account has an email address, a link is on its way. It works for an hour.")
}

// resetPage does not spend the link, since mail scanners open links too.
func (p *Portal) resetPage(w http.ResponseWriter, r *http.Request) error {
	token := r.FormValue("token")
	a, err := account.ByReset(r.Context(), p.site.Pool, token)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Reset(views.NewForm("reset"), a.Username, token))
}

func (p *Portal) reset(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "reset")
	token := form.Get("token")
	a, err := account.ByReset(r.Context(), p.site.Pool, token)
	if err != nil {
		return err
	}
	if err := account.Reset(r.Context(), p.site.Pool, token, form.Get("password")); err != nil {
		return frame.Refuse(w, r, form, err, pages.Reset(form, a.Username, token))
	}
	return frame.Done(w, r, "/login", "Your password is changed. Log in with the new one.")
}

func (p *Portal) apiForgot(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Login string `json:"login"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	if err := p.requestReset(r, body.Login); err != nil {
		return err
	}
	return frame.NoContent(w)
}

func (p *Portal) apiReset(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Token    string `json:"token"`
		Password string `json:"password"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	if err := account.Reset(r.Context(), p.site.Pool, body.Token, body.Password); err != nil {
		return err
	}
	return frame.NoContent(w)
}
