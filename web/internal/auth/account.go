package auth

import (
	"net/http"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (h handlers) standing(r *http.Request) (moderation.Standing, error) {
	return moderation.StandingOf(r.Context(), h.Pool, frame.Who(r).ID, frame.Address(r))
}

func (h handlers) accountPage(w http.ResponseWriter, r *http.Request) error {
	standing, err := h.standing(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Account(standing, nil))
}

func (h handlers) refuseOnAccountPage(w http.ResponseWriter, r *http.Request, form *views.Form, why error) error {
	standing, err := h.standing(r)
	if err != nil {
		return err
	}
	return frame.Refuse(w, r, form, why, pages.Account(standing, form))
}

// setEmail asks for the password, since whoever sets the address can reset it.
func (h handlers) setEmail(r *http.Request, password, email string) error {
	if err := h.confirm(r, password); err != nil {
		return err
	}
	return account.SetEmail(r.Context(), h.Pool, frame.Who(r).ID, email)
}

func (h handlers) changeEmail(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "email")
	if err := h.setEmail(r, form.Get("current_password"), form.Get("email")); err != nil {
		return h.refuseOnAccountPage(w, r, form, err)
	}
	return frame.Done(w, r, "/account", "Your email address is saved.")
}

func (h handlers) changePassword(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "password")
	if err := account.ChangePassword(r.Context(), h.Pool, frame.Who(r), form.Get("current_password"), form.Get("password")); err != nil {
		return h.refuseOnAccountPage(w, r, form, err)
	}
	// A copy of this browser's cookie must stop working too.
	renewed := frame.Who(r).Account
	renewed.Epoch++
	if err := h.LogIn(r, renewed); err != nil {
		return err
	}
	return frame.Done(w, r, "/account", "Your password is changed, and your other sessions have ended.")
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

// A confirmation is the part of a request's body that proves who is at the keyboard.
type confirmation struct {
	CurrentPassword string `json:"current_password"`
}

func (h handlers) apiChangeEmail(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		confirmation
		Email string `json:"email"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	if err := h.setEmail(r, body.CurrentPassword, body.Email); err != nil {
		return err
	}
	return frame.NoContent(w)
}

func (h handlers) apiChangePassword(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		confirmation
		Password string `json:"password"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	if err := account.ChangePassword(r.Context(), h.Pool, frame.Who(r), body.CurrentPassword, body.Password); err != nil {
		return err
	}
	return frame.NoContent(w)
}
