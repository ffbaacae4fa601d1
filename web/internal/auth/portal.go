package auth

import (
	_ "embed"
	"net/http"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// PortalOpenAPI describes the calls that this package has only on the portal.
//
//go:embed portal.yaml
var PortalOpenAPI []byte

// mountPortal adds what the admin port has no use for: staff log in there by password.
func (h handlers) mountPortal() {
	anyone := h.Pages
	frame.Get(anyone, "/register", h.registerPage)
	frame.Post(anyone, "/register", h.register)
	frame.Get(anyone, signUpPath, frame.Page(h.signUpPage).Show)
	frame.Post(anyone, signUpPath, h.signUp)
	frame.Post(anyone, "/guest", h.enterAsGuest)
	frame.Get(anyone, "/login/{provider}", h.beginLogin)
	frame.Get(anyone, "/login/{provider}/callback", h.callback)
	frame.Get(anyone, "/connect", h.connectPage)
	frame.Post(anyone, "/connect", h.connect)

	own := anyone.With(frame.LoggedIn)
	frame.Post(own, "/account/claim", h.claimForm)
	frame.Get(own, "/account/confirm", frame.Page(h.confirmPage).Show)
	frame.Get(own, "/account/logins", frame.Page(h.loginsPage).Show)
	frame.Post(own, "/account/logins/link", h.beginLink)
	frame.Post(own, "/account/logins/unlink", h.unlinkForm)

	frame.Get(h.API, "/login-options", frame.AsJSON(h.options))
	frame.Post(h.API, "/accounts", frame.Call(http.StatusCreated, h.createAccount))
	frame.Post(h.API, "/guests", frame.Call(http.StatusCreated, h.apiGuest))
	api := h.API.With(frame.LoggedIn)
	frame.Post(api, "/account/claim", frame.Call(http.StatusOK, h.claim))
	frame.Get(api, "/account/logins", frame.AsJSON(h.apiLogins))
	frame.Post(api, "/account/logins", frame.CallNoContent(h.apiLink))
	frame.Post(api, "/account/logins/{provider}/unlink", frame.CallNoContent(h.apiUnlink))
}

// provider returns the one with this id, or the zero one, which has no functions.
func (h handlers) provider(id string) gameinfo.LoginProvider {
	for _, p := range h.Providers {
		if p.ID == id {
			return p
		}
	}
	return gameinfo.LoginProvider{}
}

// options returns the ways in that a visitor has.
func (h handlers) options(r *http.Request) (pages.Options, error) {
	if h.Port != account.PortalPort {
		return pages.Options{}, nil
	}
	policy, err := account.ReadPolicy(r.Context(), h.Pool)
	options := pages.Options{Registration: policy.Registration, Guests: policy.TakesGuests(), Providers: []pages.Provider{}}
	for _, p := range h.Providers {
		options.Providers = append(options.Providers, pages.Provider{ID: p.ID, Name: p.Name, Browser: p.Redirect != nil, Credential: p.Check != nil})
	}
	return options, err
}
