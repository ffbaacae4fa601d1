package auth

import (
	_ "embed"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// OpenAPI describes this package's calls, and the errors and the token that all
// calls share.
//
//go:embed openapi.yaml
var OpenAPI []byte

// Config is what the routes need beyond their site.
type Config struct {
	// Logins is counted with the labels port and result.
	Logins *prometheus.CounterVec
	// Providers are offered on the portal.
	Providers []gameinfo.LoginProvider
	CanMail   bool
}

type handlers struct {
	*frame.Site
	Config
}

// Mount adds the routes to a site.
func Mount(site *frame.Site, cfg Config) {
	h := handlers{site, cfg}
	for _, result := range []string{"ok", "refused", "limited", "failed"} {
		cfg.Logins.WithLabelValues(string(site.Port), result) // so that a rate can begin at zero
	}

	frame.Get(site.Pages, "/login", h.loginPage)
	frame.Post(site.Pages, "/login", h.login)
	frame.Get(site.Pages, "/login/code", h.codePage)
	frame.Post(site.Pages, "/login/code", h.code)
	frame.Post(site.Pages, "/logout", h.logout)

	own := site.Pages.With(frame.LoggedIn)
	frame.Get(own, "/account", frame.Page(h.accountPage).Show)
	frame.Post(own, "/account/email", h.changeEmail)
	frame.Post(own, "/account/email/verification", h.resendVerification)
	frame.Get(own, VerifyPath, h.verifyPage)
	frame.Post(own, VerifyPath, h.verifyForm)
	frame.Post(own, "/account/password", h.changePassword)
	frame.Get(own, frame.TOTPPath, frame.Page(h.totpPage).Show)
	frame.Post(own, frame.TOTPPath, h.enableTOTP)
	frame.Get(own, frame.TOTPPath+"/key.png", h.totpImage)
	frame.Post(own, frame.TOTPPath+"/disable", h.disableTOTP)
	frame.Post(own, frame.TOTPPath+"/recovery", h.renewRecovery)
	frame.Get(own, "/account/sessions", frame.AsPage(h.sessions, pages.Sessions).Show)
	frame.Post(own, "/account/sessions/others", h.endOtherSessions)
	frame.Post(own, "/account/sessions/{id}", h.endSession)

	frame.Post(site.API, "/sessions", frame.Call(http.StatusCreated, h.apiLogin))
	api := site.API.With(frame.LoggedIn)
	frame.Get(api, "/sessions", frame.AsJSON(h.sessions))
	frame.Delete(api, "/sessions", h.apiEndOtherSessions)
	frame.Delete(api, "/sessions/{id}", h.apiEndSession)
	frame.Get(api, "/account", h.apiAccount)
	frame.Put(api, "/account/email", frame.CallNoContent(h.setEmail))
	frame.Post(api, "/account/email/verification", frame.CallNoContent(h.requestVerification))
	frame.Post(api, "/account/email/verify", frame.CallNoContent(h.verifyEmail))
	frame.Put(api, "/account/password", frame.CallNoContent(h.setPassword))
	frame.Post(api, "/account/totp", h.apiBeginTOTP)
	frame.Put(api, "/account/totp", frame.Call(http.StatusOK, h.turnOn))
	frame.Post(api, "/account/totp/disable", frame.CallNoContent(h.turnOff))
	frame.Post(api, "/account/totp/recovery", frame.Call(http.StatusOK, h.newRecoveryCodes))

	if site.Port == account.PortalPort {
		h.mountPortal()
	}
}

// count adds the outcome of a login to the metrics, and returns err.
func (h handlers) count(err error) error {
	result := "refused"
	switch why, refused := refusal.As(err); {
	case err == nil:
		result = "ok"
	case !refused:
		result = "failed"
	case why.Kind == refusal.KindTooMany || why.Kind == refusal.KindUnavailable:
		result = "limited"
	}
	h.Logins.WithLabelValues(string(h.Port), result).Inc()
	return err
}

func (h handlers) confirm(r *http.Request, in confirmation) error {
	return account.Confirm(r.Context(), h.Pool, frame.Who(r), in.CurrentPassword)
}
