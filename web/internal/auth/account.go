package auth

import (
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (h handlers) standing(r *http.Request) (moderation.Standing, error) {
	return moderation.StandingOf(r.Context(), h.Pool, frame.Who(r).ID, frame.Address(r))
}

func (h handlers) accountPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	standing, err := h.standing(r)
	return pages.Account(standing, h.CanMail, sent), err
}

// A confirmation is the part of a request's body that proves who is at the keyboard.
type confirmation struct {
	CurrentPassword string `json:"current_password"`
}

func confirmationIn(form *views.Form) confirmation { return confirmation{form.Get("current_password")} }

type emailChange struct {
	confirmation
	Email string `json:"email"`
}

// setEmail asks for the password, since whoever sets the address can reset it.
func (h handlers) setEmail(r *http.Request, in emailChange) error {
	if frame.Who(r).Guest {
		return account.ErrClaimFirst
	}
	if err := h.confirm(r, in.confirmation); err != nil {
		return err
	}
	return account.SetEmail(r.Context(), h.Pool, frame.Who(r).Account, in.Email)
}

func (h handlers) changeEmail(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "email")
	if err := h.setEmail(r, emailChange{confirmationIn(form), form.Get("email")}); err != nil {
		return frame.Page(h.accountPage).Refuse(w, r, form, err)
	}
	return frame.Done(w, r, "/account", "Your email address is saved.")
}

type passwordChange struct {
	confirmation
	Password string `json:"password"`
}

func (h handlers) setPassword(r *http.Request, in passwordChange) error {
	return account.ChangePassword(r.Context(), h.Pool, frame.Who(r), in.CurrentPassword, in.Password)
}

func (h handlers) changePassword(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "password")
	if err := h.setPassword(r, passwordChange{confirmationIn(form), form.Get("password")}); err != nil {
		return frame.Page(h.accountPage).Refuse(w, r, form, err)
	}
	// A copy of this browser's cookie must stop working too.
	renewed := frame.Who(r).Account
	renewed.Epoch++
	if err := h.LogIn(r, renewed); err != nil {
		return err
	}
	warning, err := LinkedWarning(r.Context(), h.Pool, renewed.ID)
	if err != nil {
		return err
	}
	return frame.Done(w, r, "/account", "Your password is changed, and your other sessions have ended."+warning)
}

type sanctionReply struct {
	Reason string    `json:"reason"`
	Until  time.Time `json:"until,omitzero"`
}

func replyOf(s *moderation.Sanction) *sanctionReply {
	if s == nil {
		return nil
	}
	return &sanctionReply{Reason: s.Reason, Until: s.Until}
}

func (h handlers) apiAccount(w http.ResponseWriter, r *http.Request) error {
	standing, err := h.standing(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, struct {
		account.Account
		Ban  *sanctionReply `json:"ban,omitempty"`
		Mute *sanctionReply `json:"mute,omitempty"`
	}{frame.Who(r).Account, replyOf(standing.Ban), replyOf(standing.Mute)})
}
