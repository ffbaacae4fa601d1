package auth

import (
	"fmt"
	"image/png"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"
	"github.com/pquerna/otp"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// totpKey names the key after our host, to tell one game from another in the app.
func (h handlers) totpKey(r *http.Request) (*otp.Key, error) {
	issuer := "Waystone"
	if u, err := url.Parse(h.URL); err == nil && u.Host != "" && u.Host[0] != '[' { // a colon would end the issuer
		issuer = u.Hostname()
	}
	return account.BeginTOTP(r.Context(), h.Pool, frame.Who(r).Account, issuer)
}

// totpView returns the page that turns the second factor on, or that manages it.
func (h handlers) totpView(r *http.Request, sent *views.Form) (templ.Component, error) {
	who := frame.Who(r)
	if who.TOTP {
		left, err := account.RecoveryCodesLeft(r.Context(), h.Pool, who.ID)
		return pages.TOTPOn(left, sent), err
	}
	key, err := h.totpKey(r)
	if err != nil {
		return nil, err
	}
	settings, err := moderation.ReadSettings(r.Context(), h.Pool)
	return pages.TOTPOff(key.Secret(), settings.StaffNeedTOTP && who.Role.AtLeast(account.Viewer), sent), err
}

func (h handlers) totpPage(w http.ResponseWriter, r *http.Request) error {
	page, err := h.totpView(r, nil)
	if err != nil {
		return err
	}
	return frame.Render(w, r, page)
}

func (h handlers) refuseOnTOTPPage(w http.ResponseWriter, r *http.Request, form *views.Form, why error) error {
	page, err := h.totpView(r, form)
	if err != nil {
		return err
	}
	return frame.Refuse(w, r, form, why, page)
}

func (h handlers) totpImage(w http.ResponseWriter, r *http.Request) error {
	key, err := h.totpKey(r)
	if err != nil {
		return err
	}
	image, err := key.Image(pages.QRSize, pages.QRSize)
	if err != nil {
		return fmt.Errorf("draw the QR code: %w", err)
	}
	w.Header().Set("Content-Type", "image/png")
	return png.Encode(w, image)
}

func (h handlers) turnOn(r *http.Request, password, code string) ([]string, error) {
	if err := h.confirm(r, password); err != nil {
		return nil, err
	}
	return account.EnableTOTP(r.Context(), h.Pool, frame.Who(r), code)
}

func (h handlers) turnOff(r *http.Request, password string) error {
	if err := h.confirm(r, password); err != nil {
		return err
	}
	return pgx.BeginFunc(r.Context(), h.Pool, func(tx pgx.Tx) error {
		return account.DisableTOTP(r.Context(), tx, frame.Who(r).Account)
	})
}

func (h handlers) newRecoveryCodes(r *http.Request, password string) ([]string, error) {
	if err := h.confirm(r, password); err != nil {
		return nil, err
	}
	return account.NewRecoveryCodes(r.Context(), h.Pool, frame.Who(r).Account)
}

func (h handlers) enableTOTP(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "enable")
	codes, err := h.turnOn(r, form.Get("current_password"), form.Get("code"))
	if err != nil {
		return h.refuseOnTOTPPage(w, r, form, err)
	}
	return frame.Render(w, r, pages.RecoveryCodes(codes))
}

func (h handlers) disableTOTP(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "disable")
	if err := h.turnOff(r, form.Get("current_password")); err != nil {
		return h.refuseOnTOTPPage(w, r, form, err)
	}
	return frame.Done(w, r, frame.TOTPPath, "Two-factor authentication is off.")
}

func (h handlers) renewRecovery(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "recovery")
	codes, err := h.newRecoveryCodes(r, form.Get("current_password"))
	if err != nil {
		return h.refuseOnTOTPPage(w, r, form, err)
	}
	return frame.Render(w, r, pages.RecoveryCodes(codes))
}

type recoveryReply struct {
	Codes []string `json:"recovery_codes"`
}

func (h handlers) apiBeginTOTP(w http.ResponseWriter, r *http.Request) error {
	key, err := h.totpKey(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, map[string]string{"secret": key.Secret(), "url": key.URL()})
}

func (h handlers) apiEnableTOTP(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		confirmation
		Code string `json:"code"`
	}
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	codes, err := h.turnOn(r, body.CurrentPassword, body.Code)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, recoveryReply{codes})
}

func (h handlers) apiDisableTOTP(w http.ResponseWriter, r *http.Request) error {
	var body confirmation
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	if err := h.turnOff(r, body.CurrentPassword); err != nil {
		return err
	}
	return frame.NoContent(w)
}

func (h handlers) apiRenewRecovery(w http.ResponseWriter, r *http.Request) error {
	var body confirmation
	if err := frame.Decode(r, &body); err != nil {
		return err
	}
	codes, err := h.newRecoveryCodes(r, body.CurrentPassword)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, recoveryReply{codes})
}
