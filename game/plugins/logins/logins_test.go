package logins

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/login"
	"github.com/waystone-mmo/waystone/test/logintest"
)

// The logins themselves are tested through the portal, in package web.

func TestAProviderThatHangsOrFailsGivesUpAndLeaksNoSecret(t *testing.T) {
	steam, discord, google := logintest.NewSteam(t), logintest.NewDiscord(t), logintest.NewOIDC(t)
	browse := func(p login.Provider) func(context.Context) error {
		return func(ctx context.Context) error {
			flow := login.Flow{CallbackURL: "http://127.0.0.1/back", State: "s", Nonce: "n", Verifier: strings.Repeat("v", 43)}
			to, err := p.Redirect(ctx, flow)
			if err != nil {
				return err
			}
			response, err := client.Get(to)
			if err != nil {
				t.Fatal(err)
			}
			back, _ := url.Parse(response.Header.Get("Location"))
			_, err = p.Callback(ctx, flow, back.Query())
			return err
		}
	}
	bySteam := func(ctx context.Context) error {
		_, err := Steam{AppID: 480, Key: logintest.SteamKey, URL: steam.URL}.check(ctx, steam.Issue(logintest.SteamTicket{SteamID: "7"}))
		return err
	}
	byDiscord := browse(Discord{logintest.ClientID, logintest.ClientSecret, discord.URL}.Provider())
	byGoogle := func(ctx context.Context) error {
		return browse(OIDC{"google", "Google", google.URL, logintest.ClientID, logintest.ClientSecret}.Provider())(ctx)
	}
	discord.As(logintest.User{ID: "7"})
	google.As(logintest.User{ID: "7"})

	for _, step := range []struct {
		server *logintest.Server
		path   string
		logIn  func(context.Context) error
	}{
		{&steam.Server, logintest.SteamPath, bySteam},
		{&discord.Server, "/api/oauth2/token", byDiscord}, {&discord.Server, "/api/v10/users/@me", byDiscord},
		{&google.Server, "/.well-known/openid-configuration", byGoogle}, {&google.Server, "/token", byGoogle}, {&google.Server, "/keys", byGoogle},
	} {
		ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
		hang := func(w http.ResponseWriter, r *http.Request) { giveUp(); logintest.Hang(w, r) }
		for _, fault := range []http.HandlerFunc{logintest.Answer(403, "no"), logintest.Answer(429, "{}"), logintest.Answer(200, "<html>"), hang} {
			step.server.Break(step.path, fault)
			err := step.logIn(ctx)
			if _, denied := err.(game.Denial); err == nil || denied { //nolint:errorlint // A denial is never wrapped here.
				t.Errorf("%s: a fault gave %v", step.path, err)
			} else if text := err.Error(); strings.Contains(text, logintest.SteamKey) || strings.Contains(text, logintest.ClientSecret) {
				t.Errorf("%s: the error has a secret: %v", step.path, err)
			}
		}
		giveUp()
		if step.server.Break("", nil); step.logIn(t.Context()) != nil {
			t.Errorf("%s: the login does not work again", step.path)
		}
	}
}

// setup has only settings, and notes nothing.
type setup struct {
	game.Setup
	values map[string]string
}

func (s setup) Setting(name string) string { return s.values[name] }

func TestSettingsThatAreMissingOrUnsafeAreNamed(t *testing.T) {
	if err := Plugin().Setup(setup{}); err != nil {
		t.Errorf("with no settings: %v", err)
	}
	for want, values := range map[string]map[string]string{
		"WAYSTONE_STEAM_APP_ID must be set":      {"WAYSTONE_STEAM_KEY": "k"},
		"WAYSTONE_STEAM_APP_ID must be a number": {"WAYSTONE_STEAM_KEY": "k", "WAYSTONE_STEAM_APP_ID": "my game"},
		"WAYSTONE_DISCORD_CLIENT_SECRET must":    {"WAYSTONE_DISCORD_CLIENT_ID": "1"},
		"WAYSTONE_DISCORD_URL must":              {"WAYSTONE_DISCORD_URL": "http://discord.example"},
		"WAYSTONE_OIDC_GOOGLE_CLIENT_ID must":    {"WAYSTONE_OIDC": "Google"},
		"WAYSTONE_OIDC_CORP_ISSUER must":         {"WAYSTONE_OIDC": "google, corp"},
	} {
		if err := Plugin().Setup(setup{values: values}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", values, err, want)
		}
	}
}
