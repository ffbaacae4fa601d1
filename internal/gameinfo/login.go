package gameinfo

import (
	"context"
	"net/url"
)

// A LoginProvider is a way to log in that a plugin has added with package game/login,
// which documents it. Its functions end in time, and what the player should be told
// of is a refusal.
type LoginProvider struct {
	ID, Name string
	// Check is nil unless it takes a credential.
	Check func(ctx context.Context, credential string) (LoginIdentity, error)
	// Redirect and Callback are nil unless it works in a browser.
	Redirect func(ctx context.Context, flow LoginFlow) (string, error)
	Callback func(ctx context.Context, flow LoginFlow, query url.Values) (LoginIdentity, error)
}

// A LoginIdentity is a login.Identity.
type LoginIdentity struct{ Subject, Name, Ticket string }

// A LoginFlow is a login.Flow.
type LoginFlow struct{ CallbackURL, State, Nonce, Verifier string }
