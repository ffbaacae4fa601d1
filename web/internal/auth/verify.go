package auth

import (
	"net/http"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// VerifyPath is the page that the link in a verification mail opens.
const VerifyPath = "/account/verify"

var errNoMail = &refusal.Error{Kind: refusal.KindConflict, Code: "no_mail", Message: "This server does not send mail."}

func (h handlers) requestVerification(r *http.Request, _ struct{}) error {
	if !h.CanMail {
		return errNoMail
	}
	return account.RequestVerification(r.Context(), h.Pool, frame.Who(r).Account)
}

func (h handlers) resendVerification(w http.ResponseWriter, r *http.Request) error {
	if err := h.requestVerification(r, struct{}{}); err != nil {
		return err
	}
	return frame.Done(w, r, "/account", "A link is on its way to "+frame.Who(r).Email+".")
}

// verifyPage does not spend the link, since mail scanners open links too.
func (h handlers) verifyPage(w http.ResponseWriter, r *http.Request) error {
	return frame.Render(w, r, pages.Verify(r.FormValue("token")))
}

type verification struct {
	Token string `json:"token"`
}

func (h handlers) verifyEmail(r *http.Request, in verification) error {
	return account.Verify(r.Context(), h.Pool, frame.Who(r), in.Token)
}

func (h handlers) verifyForm(w http.ResponseWriter, r *http.Request) error {
	if err := h.verifyEmail(r, verification{r.FormValue("token")}); err != nil {
		return err
	}
	return frame.Done(w, r, "/account", "Your email address is verified.")
}
