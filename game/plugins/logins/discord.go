package logins

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/waystone-mmo/waystone/game/login"
)

const discordURL = "https://discord.com"

// Discord logs players in through a browser, by OAuth 2. It asks only who they are.
type Discord struct {
	ClientID, ClientSecret string
	// URL is empty for Discord's own.
	URL string
}

// Provider returns the provider "discord".
func (d Discord) Provider() login.Provider {
	d.URL = strings.TrimSuffix(cmp.Or(d.URL, discordURL), "/")
	return login.Provider{ID: "discord", Name: "Discord", Redirect: d.redirect, Callback: d.callback}
}

func (d Discord) config(flow login.Flow) *oauth2.Config {
	return &oauth2.Config{
		ClientID: d.ClientID, ClientSecret: d.ClientSecret, RedirectURL: flow.CallbackURL, Scopes: []string{"identify"},
		Endpoint: oauth2.Endpoint{AuthURL: d.URL + "/oauth2/authorize", TokenURL: d.URL + "/api/oauth2/token", AuthStyle: oauth2.AuthStyleInHeader},
	}
}

func (d Discord) redirect(_ context.Context, flow login.Flow) (string, error) {
	return d.config(flow).AuthCodeURL(flow.State, oauth2.S256ChallengeOption(flow.Verifier)), nil
}

func (d Discord) callback(ctx context.Context, flow login.Flow, query url.Values) (login.Identity, error) {
	token, err := exchange(ctx, "Discord", d.config(flow), flow, query)
	if err != nil {
		return login.Identity{}, err
	}
	var user struct{ ID, Username string }
	if err := getJSON(ctx, d.URL+"/api/v10/users/@me", token.AccessToken, &user); err != nil {
		return login.Identity{}, fmt.Errorf("read the user: %w", err)
	}
	return login.Identity{Subject: user.ID, Name: user.Username}, nil
}
