package portal

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

var (
	resetRequests = refusal.RateLimit{Name: "forgot", Count: 20, Window: time.Hour, Message: "Too many reset links were asked for."}

	errNoMail = &refusal.Error{Kind: refusal.KindConflict, Code: "no_mail", Message: pages.NoMail}
)

type resetRequest struct {
	Login string `json:"login"`
}

// requestReset only queues the mail, so that its answer does not tell
// whether there is such an account.
func (p *Portal) requestReset(r *http.Request, in resetRequest) error {
	if p.mailer == nil {
		return errNoMail
	}
	login := strings.TrimSpace(in.Login)
	if login == "" {
		return refusal.Invalid("login", "Enter your username or your email address.")
	}
	defer p.mailer.wake.signal()
	// One transaction, so that a request costs one commit with or without a mail.
	return pgx.BeginFunc(r.Context(), p.site.Pool, func(tx pgx.Tx) error {
		if err := resetRequests.Take(r.Context(), tx, frame.Address(r)); err != nil {
			return err
		}
		return p.mailer.queue(r.Context(), tx, login)
	})
}

func (p *Portal) forgotPage(w http.ResponseWriter, r *http.Request) error {
	return frame.Render(w, r, pages.Forgot(views.NewForm("forgot"), p.mailer != nil))
}

func (p *Portal) forgot(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "forgot")
	if err := p.requestReset(r, resetRequest{form.Get("login")}); err != nil {
		return frame.Refuse(w, r, form, err, pages.Forgot(form, p.mailer != nil))
	}
	return frame.Done(w, r, "/login", "If that account has a verified email address, we will try to mail it a link. It gets at most three an hour. "+
		"Mail can be slow. If none has come within an hour, ask again or ask the staff.")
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
	warning, err := auth.LinkedWarning(r.Context(), p.site.Pool, a.ID)
	if err != nil {
		return err
	}
	if who := frame.Who(r); who.ID != 0 && who.ID != a.ID {
		return frame.Done(w, r, "/account", fmt.Sprintf(
			"The password of %[1]s is changed. You are still logged in as %[2]s, whose password is as it was. To use %[1]s, log out first.", a.Username, who.Username)+warning)
	}
	return frame.Done(w, r, "/login", "Your password is changed. Log in with the new one."+warning)
}

type passwordReset struct {
	Token    string `json:"token"`
	Password string `json:"password"`
}

func (p *Portal) apiReset(r *http.Request, in passwordReset) error {
	return account.Reset(r.Context(), p.site.Pool, in.Token, in.Password)
}
