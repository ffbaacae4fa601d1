package logins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/waystone-mmo/waystone/game/login"
)

// OIDC logs players in through a browser, at Google or any other OpenID Connect service.
// It asks for their profile, and not for their email address.
type OIDC struct {
	// ID and Name are the [login.Provider]'s.
	ID, Name string
	// Issuer is the address below which /.well-known/openid-configuration is.
	Issuer                 string
	ClientID, ClientSecret string
}

// Provider returns the provider. It first contacts the service at the first login, so
// a server starts while the service is down.
func (o OIDC) Provider() login.Provider {
	p := &oidcProvider{OIDC: o}
	return login.Provider{ID: o.ID, Name: o.Name, Redirect: p.redirect, Callback: p.callback}
}

type oidcProvider struct {
	OIDC
	discovered atomic.Pointer[discovery]
}

// A discovery is what a service says of itself.
type discovery struct {
	endpoint oauth2.Endpoint
	verifier *oidc.IDTokenVerifier
}

func (p *oidcProvider) discover(ctx context.Context) (*discovery, error) {
	if d := p.discovered.Load(); d != nil {
		return d, nil
	}
	service, err := oidc.NewProvider(oidc.ClientContext(ctx, client), p.Issuer)
	var metadata struct {
		Keys    string   `json:"jwks_uri"`
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err == nil {
		err = service.Claims(&metadata)
	}
	if err != nil {
		return nil, fmt.Errorf("read the service's configuration: %.300w", err)
	}
	d := &discovery{endpoint: service.Endpoint(), verifier: service.Verifier(&oidc.Config{ClientID: p.ClientID})}
	if !private(d.endpoint.AuthURL) || !private(d.endpoint.TokenURL) || !private(metadata.Keys) {
		return nil, errors.New("the service's configuration has an address without https")
	}
	// Left to guess, the library would send a refused code a second time.
	d.endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if slices.Contains(metadata.Methods, "client_secret_post") && !slices.Contains(metadata.Methods, "client_secret_basic") {
		d.endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	p.discovered.Store(d)
	return d, nil
}

func (p *oidcProvider) config(d *discovery, flow login.Flow) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: d.endpoint,
		RedirectURL: flow.CallbackURL, Scopes: []string{oidc.ScopeOpenID, "profile"},
	}
}

func (p *oidcProvider) redirect(ctx context.Context, flow login.Flow) (string, error) {
	d, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return p.config(d, flow).AuthCodeURL(flow.State, oidc.Nonce(flow.Nonce), oauth2.S256ChallengeOption(flow.Verifier)), nil
}

func (p *oidcProvider) callback(ctx context.Context, flow login.Flow, query url.Values) (login.Identity, error) {
	d, err := p.discover(ctx)
	if err != nil {
		return login.Identity{}, err
	}
	token, err := exchange(ctx, p.Name, p.config(d, flow), flow, query)
	if err != nil {
		return login.Identity{}, err
	}
	signed, _ := token.Extra("id_token").(string)
	id, err := d.verifier.Verify(ctx, signed)
	var claims struct {
		Party    string `json:"azp"`
		Username string `json:"preferred_username"`
		Name     string `json:"name"`
	}
	if err == nil {
		err = id.Claims(&claims)
	}
	switch {
	case err != nil:
		return login.Identity{}, fmt.Errorf("verify the ID token: %w", err)
	case id.Nonce != flow.Nonce:
		return login.Identity{}, errors.New("the ID token is from another login")
	case claims.Party != "" && claims.Party != p.ClientID:
		return login.Identity{}, errors.New("the ID token was issued to another client")
	case id.Subject == "":
		return login.Identity{}, errors.New("the ID token has no subject")
	}
	// A subject is unique only at its issuer, which a setting could change.
	return login.Identity{Subject: p.Issuer + "#" + id.Subject, Name: cmp.Or(claims.Username, claims.Name)}, nil
}
