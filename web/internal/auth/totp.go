package auth

import (
	"fmt"
	"image/png"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"
	"github.com/pquerna/otp"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// totpKey names the key after our host, to tell one game from another in the app.
func (h handlers) totpKey(r *http.Request) (*otp.Key, error) {
	issuer := strings.ReplaceAll(h.Look.Name, ":", "")
	if u, err := url.Parse(h.URL); err == nil && u.Host != "" && u.Host[0] != '[' { // a colon would end the issuer
		issuer = u.Hostname()
	}
	return account.BeginTOTP(r.Context(), h.Pool, frame.Who(r).Account, issuer)
}

// totpPage returns the page that turns the second factor on, or that manages it.
func (h handlers) totpPage(r *http.Request, sent *views.Form) (templ.Component, error) {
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
	return pages.TOTPOff(key.Secret(), settings.StaffNeedTOTP && who.Role.AtLeast(rules.Viewer), sent), err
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

type totpEnrolment struct {
	confirmation
	Code string `json:"code"`
}

type recoveryReply struct {
	Codes []string `json:"recovery_codes"`
}

func (h handlers) turnOn(r *http.Request, in totpEnrolment) (recoveryReply, error) {
	if err := h.confirm(r, in.confirmation); err != nil {
		return recoveryReply{}, err
	}
	codes, err := account.EnableTOTP(r.Context(), h.Pool, frame.Who(r), in.Code)
	return recoveryReply{codes}, err
}

func (h handlers) turnOff(r *http.Request, in confirmation) error {
	if err := h.confirm(r, in); err != nil {
		return err
	}
	return pgx.BeginFunc(r.Context(), h.Pool, func(tx pgx.Tx) error {
		return account.DisableTOTP(r.Context(), tx, frame.Who(r).Account)
	})
}

func (h handlers) newRecoveryCodes(r *http.Request, in confirmation) (recoveryReply, error) {
	if err := h.confirm(r, in); err != nil {
		return recoveryReply{}, err
	}
	codes, err := account.NewRecoveryCodes(r.Context(), h.Pool, frame.Who(r).Account)
	return recoveryReply{codes}, err
}

func (h handlers) enableTOTP(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "enable")
	recovery, err := h.turnOn(r, totpEnrolment{confirmationIn(form), form.Get("code")})
	if err != nil {
		return frame.Page(h.totpPage).Refuse(w, r, form, err)
	}
	return frame.Render(w, r, pages.RecoveryCodes(recovery.Codes))
}

func (h handlers) disableTOTP(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "disable")
	if err := h.turnOff(r, confirmationIn(form)); err != nil {
		return frame.Page(h.totpPage).Refuse(w, r, form, err)
	}
	return frame.Done(w, r, frame.TOTPPath, "Two-factor authentication is off.")
}

func (h handlers) renewRecovery(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "recovery")
	recovery, err := h.newRecoveryCodes(r, confirmationIn(form))
	if err != nil {
		return frame.Page(h.totpPage).Refuse(w, r, form, err)
	}
	return frame.Render(w, r, pages.RecoveryCodes(recovery.Codes))
}

func (h handlers) apiBeginTOTP(w http.ResponseWriter, r *http.Request) error {
	key, err := h.totpKey(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, map[string]string{"secret": key.Secret(), "url": key.URL()})
}
