package login

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// setup is as much of a game.Setup as Add uses.
type setup struct {
	game.Setup
	web gameinfo.Web
	err error
}

func (s *setup) Web() *gameinfo.Web { return &s.web }
func (s *setup) Fail(err error)     { s.err = err }
func (*setup) Log() *slog.Logger    { return slog.New(slog.DiscardHandler) }
func (*setup) Protect(string) func(func() error) error {
	return func(fn func() error) error { return fn() }
}

func codeOf(err error) string {
	if why, ok := refusal.As(err); ok {
		return why.Code
	}
	return ""
}

func TestAProviderThatIgnoresItsContextIsLeftBehindAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, release, began := &setup{}, make(chan struct{}), make(chan struct{}, 2*maxRunning)
		Add(s, Provider{ID: "slow", Name: "Slow", Check: func(context.Context, string) (Identity, error) {
			began <- struct{}{}
			<-release
			return Identity{Subject: "7"}, nil
		}})
		check := s.web.Logins[0].Check
		for range maxRunning + 10 {
			if _, err := check(t.Context(), "x"); codeOf(err) != "provider_unavailable" {
				t.Fatalf("a hang gave %v", err)
			}
		}
		if len(began) != maxRunning {
			t.Errorf("%d calls were begun", len(began))
		}
		close(release)
		synctest.Wait()
		if id, err := check(t.Context(), "x"); id.Subject != "7" {
			t.Errorf("afterwards: %v", err)
		}
	})
}

func TestOnlyADenialIsShownAndOnlyAPlainSubjectIsTaken(t *testing.T) {
	s := &setup{}
	Add(s, Provider{ID: "echo", Name: "Echo", Check: func(_ context.Context, credential string) (Identity, error) {
		return Identity{Subject: credential, Name: "a\x00b" + strings.Repeat("c", 500)},
			map[string]error{"deny": game.Deny("No."), "fail": errors.New("secret")}[credential]
	}})
	const down = "provider_unavailable"
	for credential, want := range map[string]string{"7": "", "deny": "login_refused", "fail": down, "": down, "7\x00": down, strings.Repeat("7", 513): down} {
		id, err := s.web.Logins[0].Check(t.Context(), credential)
		if codeOf(err) != want || (err != nil && strings.Contains(err.Error(), "secret")) || len(id.Name) > maxName || strings.Contains(id.Name, "\x00") {
			t.Errorf("%.20q gave %+v and %v, want the code %q", credential, id, err, want)
		}
	}
}

func TestMistakesStopStartUp(t *testing.T) {
	check := func(context.Context, string) (Identity, error) { return Identity{}, nil }
	callback := func(context.Context, Flow, url.Values) (Identity, error) { return Identity{}, nil }
	for _, p := range []Provider{
		{ID: "first", Name: "Again", Check: check}, {ID: "guest", Name: "Guest", Check: check}, {ID: "A/b", Name: "Path", Check: check},
		{ID: "nameless", Check: check}, {ID: "idle", Name: "Idle"}, {ID: "half", Name: "Half", Check: check, Callback: callback},
	} {
		s := &setup{}
		Add(s, Provider{ID: "first", Name: "First", Check: check})
		if Add(s, p); s.err == nil || len(s.web.Logins) != 1 {
			t.Errorf("%q was accepted", p.ID)
		}
	}
}
