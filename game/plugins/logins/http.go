package logins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/login"
)

const maxReply = 1 << 20 // bytes

// The timeout is for what outlives a login's context, as a fetch of signing keys does.
// A redirect could take a secret elsewhere.
var client = &http.Client{
	Timeout:       login.DefaultTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// getJSON reads the reply to a GET. Its errors leave out the address, which may hold a key.
func getJSON(ctx context.Context, address, bearer string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("the service's address is not valid")
	}
	if bearer != "" {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	response, err := client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // always a *url.Error
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("status %d: check the key in the settings", response.StatusCode)
	default:
		return fmt.Errorf("status %d", response.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(into); err != nil {
		return fmt.Errorf("read the reply: %w", err)
	}
	return nil
}

// exchange turns the code that a browser has brought back from the service called name
// into a token, as RFC 6749 has it.
func exchange(ctx context.Context, name string, cfg *oauth2.Config, flow login.Flow, query url.Values) (*oauth2.Token, error) {
	switch reason := query.Get("error"); {
	case reason == "access_denied":
		return nil, game.Deny("The login was cancelled at %s.", name)
	case reason != "":
		return nil, fmt.Errorf("the service sent the browser back with the error %.60q", reason)
	case query.Get("code") == "":
		return nil, game.Deny("%s did not confirm the login. Try again.", name)
	}
	token, err := cfg.Exchange(context.WithValue(ctx, oauth2.HTTPClient, client), query.Get("code"), oauth2.VerifierOption(flow.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if refused.ErrorCode == "invalid_grant" {
			return nil, game.Deny("%s did not confirm the login. Try again.", name)
		}
		// The library's text has the whole reply, which may repeat what was sent.
		return nil, fmt.Errorf("exchange the code: status %d, error %.60q", refused.Response.StatusCode, refused.ErrorCode)
	} else if err != nil {
		return nil, fmt.Errorf("exchange the code: %w", err)
	}
	return token, nil
}
